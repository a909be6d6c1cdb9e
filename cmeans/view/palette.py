"""Colors and marker shapes. The first six colors are Okabe and Ito's, for color-blind readers.

There are ten colors and seven shapes, so seventy clusters pass before a pair repeats.
"""

from typing import TypedDict


class ThemeColors(TypedDict):
    clusters: list[str]
    runs: list[str]  # of runs that are compared
    ink: str  # text
    soft: str  # lesser text
    muted: str  # what belongs to no cluster
    rule: str  # borders
    grid: str
    paper: str  # the background
    accent: str
    alert: str
    edge: str  # between areas of color


class Palette(TypedDict):
    light: ThemeColors
    dark: ThemeColors
    print: ThemeColors  # black and white, for a saved picture
    shapes: list[str]  # by Plotly's names
    shapes3d: list[str]
    shapesInPrint: list[str]  # with no color to help, every other one is hollow
    glyphs: dict[str, str]  # each shape as a character, for legends


# fmt: off
PALETTE: Palette = {
    "light": {
        "clusters": ["#0072b2", "#e08e00", "#009e73", "#c4609a", "#3fa7e0",
                     "#c84b00", "#5d45b0", "#8a8a1e", "#882255", "#4d5b66"],
        "runs": ["#3558d4", "#c84b00", "#00836a"],
        "ink": "#1c2230", "soft": "#596173", "muted": "#98a0b0", "rule": "#d0d4dc",
        "grid": "#eceef3", "paper": "#ffffff", "accent": "#3558d4", "alert": "#d1242f",
        "edge": "#ffffff",
    },
    "dark": {
        "clusters": ["#3d9be0", "#f0ab2b", "#22bd91", "#dd8ab9", "#9bd7fb",
                     "#f0702e", "#a08cf0", "#e3d955", "#d65a88", "#b3c0cc"],
        "runs": ["#8aa4ff", "#f0904e", "#3fcfa6"],
        "ink": "#e8ebf2", "soft": "#a7aebd", "muted": "#747d8f", "rule": "#424959",
        "grid": "#232834", "paper": "#11141b", "accent": "#8aa4ff", "alert": "#ff6b6b",
        "edge": "#ffffff",
    },
    "print": {
        "clusters": ["#111111", "#222222", "#808080", "#444444", "#5c5c5c"],
        "runs": ["#000000", "#000000", "#555555"],
        "ink": "#000000", "soft": "#222222", "muted": "#999999", "rule": "#c4c4c4",
        "grid": "#e6e6e6", "paper": "#ffffff", "accent": "#000000", "alert": "#000000",
        "edge": "#333333",
    },
    "shapes": ["circle", "square", "diamond", "triangle-up", "cross", "triangle-down", "star"],
    "shapes3d": ["circle", "square", "diamond", "cross", "circle-open", "square-open",
                 "diamond-open"],
    "shapesInPrint": ["circle", "square-open", "triangle-up", "diamond-open", "cross",
                      "circle-open", "square", "triangle-down-open", "star", "triangle-up-open",
                      "diamond", "star-open"],
    "glyphs": {"circle": "●", "square": "■", "diamond": "◆", "triangle-up": "▲", "cross": "✚",
               "triangle-down": "▼", "star": "★", "circle-open": "○", "square-open": "□",
               "diamond-open": "◇"},
}
# fmt: on


def css_color(cluster: int) -> str:
    """A cluster's color in whichever theme the page has, or in an older browser, the light one."""
    light = PALETTE["light"]["clusters"]
    return f"var(--cm-{cluster % len(light)},{light[cluster % len(light)]})"


def css_colors() -> str:
    """The style sheet behind `css_color`."""
    pairs = enumerate(zip(PALETTE["light"]["clusters"], PALETTE["dark"]["clusters"], strict=True))
    rules = "".join(f"--cm-{place}:light-dark({light},{dark});" for place, (light, dark) in pairs)
    return f"@supports (color:light-dark(red,red)){{:root{{{rules}}}}}"

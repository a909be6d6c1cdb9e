"""A whole page inside a notebook's output.

A frame keeps the page's keys, styles and scripts apart from the notebook's. Each output holds all
that it needs, so that it plays whichever other cells are cleared, and is deflated to save room.
"""

import base64
import zlib
from pathlib import Path

from cmeans.text import Words
from cmeans.view.markup import Html, tag

_LOADER = Path(__file__).with_name("inline.js").read_text("utf-8")
HEIGHT = 540  # pixels; the least at which the player has its whole layout
PANEL_HEIGHT = 350  # of each run, where a narrow frame stacks them
NARROW = 696  # the width of such a frame: the player's own limit, and its margins


def inline_frame(page: bytes, title: str, panels: int, t: Words) -> Html:
    packed = base64.b64encode(zlib.compress(page)).decode()
    loader = f'<!doctype html><meta charset="utf-8"><script data-page="{packed}">{_LOADER}</script>'
    tall = HEIGHT + 60 if panels == 1 else panels * PANEL_HEIGHT + 220
    # A style attribute has no media queries, but a steep line between two bounds makes a step.
    height = f"clamp({HEIGHT}px, ({NARROW}px - 100cqw) * 9999, {tall}px)"
    style = f"display: block; width: 100%; height: {HEIGHT}px; height: {height}; border: 0"
    # A notebook that is not trusted drops the frame, and then shows the text in it.
    frame = tag(
        "iframe",
        t("notebook.untrusted"),
        title=title,
        style=style,
        allow="fullscreen",
        srcdoc=loader,
    )
    return tag("div", frame, style="container-type: inline-size; width: 100%")

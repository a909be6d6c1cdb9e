"""What the style sheets may ask of a browser. No Safari runs here to tell."""

import re
from pathlib import Path

import cmeans

SHEETS = "\n".join(path.read_text("utf-8") for path in Path(cmeans.__file__).parent.rglob("*.css"))
# Those that Safari 16.4, Chrome 111 and Firefox 121 all have. Look a new one up before you add it.
FUNCTIONS = {
    *("attr", "calc", "clamp", "color-mix", "linear-gradient", "max", "min", "minmax", "repeat"),
    *(
        "counter",
        "polygon",
        "var",
        "has",
        "is",
        "lang",
        "not",
        "nth-child",
        "nth-last-child",
        "where",
    ),
}


def test_no_function_is_newer_than_the_oldest_browsers():
    assert set(re.findall(r"([a-z-]+)\(", SHEETS)) == FUNCTIONS


def test_what_safari_knows_only_with_a_prefix_has_one():
    for name in ("user-select", "text-size-adjust", "backdrop-filter", "box-decoration-break"):
        assert SHEETS.count(f"{name}:") == 2 * SHEETS.count(f"-webkit-{name}:"), name

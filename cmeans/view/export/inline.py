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
_STYLES = Path(__file__).with_name("inline.css").read_text("utf-8")
# One run shrinks, so as to fit a laptop's window beside the notebook's own bars. Several need
# all of the height for their curve.
ALONE, SIDE_BY_SIDE = "clamp(540px, 100vh - 130px, 600px)", "600px"


def inline_frame(page: bytes, title: str, runs: int, t: Words) -> Html:
    packed = base64.b64encode(zlib.compress(page + f"<style>{_STYLES}</style>".encode())).decode()
    loader = f'<!doctype html><meta charset="utf-8"><script data-page="{packed}">{_LOADER}</script>'
    height = ALONE if runs == 1 else SIDE_BY_SIDE
    style = f"display: block; width: 100%; height: {height}; border: 0"
    # A notebook that is not trusted drops the frame, and then shows the text in it.
    untrusted = t("notebook.untrusted")
    return tag("iframe", untrusted, title=title, style=style, allow="fullscreen", srcdoc=loader)

"""Streamlit's own files, and the changes to them that bring the first picture sooner."""

from __future__ import annotations

import json
import re
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from cmeans.view import browsers, bundle

HERE = Path(__file__).parent
FOLDER = Path(st.__file__).with_name("static")
ENTRY = "index.html"
# Streamlit fetches each element's code only when a page first shows it. Every page shows these.
ELEMENTS = ("BidiComponent", "Html", "PageLink")


@cache
def _manifest() -> dict[str, Any]:
    return json.loads((FOLDER / "manifest.json").read_text("utf-8"))


def _with_imports(chunks: list[str]) -> list[str]:
    """The files of these chunks, and of all that they import."""
    for chunk in chunks:
        chunks += [other for other in _manifest()[chunk].get("imports", ()) if other not in chunks]
    return [_manifest()[chunk]["file"] for chunk in chunks]


def paths() -> list[str]:
    """All scripts and style sheets. Each has a hash in its name."""
    found = (path for kind in ("js", "css") for path in FOLDER.glob(f"static/{kind}/*.{kind}"))
    return [path.relative_to(FOLDER).as_posix() for path in found]


def first_paths() -> list[str]:
    """Those that every first visit needs."""
    elements = [key for key, chunk in _manifest().items() if chunk.get("name") in ELEMENTS]
    return [*_with_imports([ENTRY, *elements]), *_manifest()[ENTRY]["css"]]


def player_path() -> str:
    return f"static/js/{bundle.name()}"


def read(path: str) -> bytes:
    content = (FOLDER / path).read_bytes()
    return _with_fewer_fonts(content.decode()).encode() if path.endswith(".css") else content


def _with_fewer_fonts(sheet: str) -> str:
    # Italics are for single letters such as J, and the browser can slant the upright ones.
    sheet = re.sub(r"@font-face\{font-family:Source Sans;[^}]*font-style:italic[^}]*\}", "", sheet)
    # Streamlit loads the icon font by asking for a space. Without one, it waits for an icon that
    # icons.css does not draw.
    icons = "@font-face{font-family:Material Symbols Rounded;"
    return sheet.replace(icons, f"{icons}unicode-range:U+21-10FFFF;")


def index() -> bytes:
    """Streamlit's page, which also asks at once for all that the first picture needs."""
    page = (FOLDER / ENTRY).read_text("utf-8")
    page = re.sub(r'<link\s+rel="preload"[^>]*as="font"[^>]*>', "", page)  # early.js asks for it
    main = f"./{_manifest()[ENTRY]['file']}"
    early = [path for path in first_paths() if path not in page]
    head = [
        f"<style>{(HERE / 'icons.css').read_text('utf-8')}</style>",
        f'<script data-player="./{player_path()}" data-after="{main}">',
        (HERE / "early.js").read_text("utf-8"),
        "</script>",
        *(f'<link rel="modulepreload" crossorigin href="./{path}">' for path in early),
    ]
    page = page.replace("</head>", "\n".join([*head, "</head>"]))
    return page.replace("</body>", f"<script>{browsers.script()}</script></body>").encode()

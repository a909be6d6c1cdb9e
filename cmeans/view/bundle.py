"""Joins Plotly.js and the modules in web/ into one script, with no build step.

The modules end up in one scope, so their top-level names must differ (a test checks that).
"""

import gzip
import hashlib
import json
import re
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

from cmeans.view import plotly_script
from cmeans.view.palette import PALETTE
from cmeans.view.symbols import INDEXED_LETTER, SYMBOL

WEB = Path(__file__).resolve().with_name("web")
_IMPORT = re.compile(r'^import \{[^}]*\} from "([\w./]+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)
# Only comments that begin a line. Those cannot be inside a string, while no string spans lines.
_COMMENT = re.compile(r"^ *(?://.*\n|/\*\*(?s:.*?)\*/\n?)", re.MULTILINE)


def _modules() -> list[str]:
    """The code of each module, after that of the modules which it imports."""
    code = {path.resolve(): path.read_text("utf-8") for path in sorted(WEB.rglob("*.js"))}
    imports = {
        path: [(path.parent / name).resolve() for name in _IMPORT.findall(code[path])]
        for path in code
    }
    return [code[path] for path in TopologicalSorter(imports).static_order()]


def own_script() -> str:
    styles = "\n".join(path.read_text("utf-8") for path in sorted(WEB.rglob("*.css")))
    constants = {
        "PALETTE": PALETTE,
        "STYLES": styles,
        "SYMBOL": SYMBOL.pattern,
        "INDEXED_LETTER": INDEXED_LETTER.pattern,
    }
    parts = [f"const {name} = {json.dumps(value)};" for name, value in constants.items()]
    parts += [_EXPORT.sub("", _IMPORT.sub("", _COMMENT.sub("", code))) for code in _modules()]
    # Plotly is passed in because other code on the page may replace window.Plotly.
    return '((Plotly) => {\n"use strict";\n' + "\n".join(parts) + "})(window.Plotly);\n"


@cache
def _plotly() -> str:
    return plotly_script.trimmed(plotly_script.whole())


def script() -> str:
    return f"{_plotly()};\n{own_script()}"


@cache
def name() -> str:
    """The script's file name. It changes with the script, so a browser may keep it for good."""
    return f"cmeans.{hashlib.sha256(script().encode()).hexdigest()[:16]}.js"


@cache
def compressed() -> bytes:
    return gzip.compress(script().encode(), mtime=0)

"""Joins Plotly.js and the modules in web/ into one script, with no build step.

The modules end up in one scope, so their top-level names must differ (a test checks that).
"""

import json
import re
from graphlib import TopologicalSorter
from importlib.resources import files
from pathlib import Path

from cmeans.view.palette import PALETTE

WEB = Path(__file__).with_name("web")
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w.]+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


def own_script() -> str:
    modules = {path.name: path.read_text("utf-8") for path in sorted(WEB.glob("*.js"))}
    order = TopologicalSorter({name: _IMPORT.findall(code) for name, code in modules.items()})
    styles = "\n".join(path.read_text("utf-8") for path in sorted(WEB.glob("*.css")))
    parts = [f"const PALETTE = {json.dumps(PALETTE)};", f"const STYLES = {json.dumps(styles)};"]
    parts += [_EXPORT.sub("", _IMPORT.sub("", modules[name])) for name in order.static_order()]
    # Plotly is passed in because other code on the page may replace window.Plotly.
    return '((Plotly) => {\n"use strict";\n' + "\n".join(parts) + "})(window.Plotly);\n"


def script() -> str:
    plotly = (files("plotly") / "package_data" / "plotly.min.js").read_text("utf-8")
    return f"{plotly};\n{own_script()}"

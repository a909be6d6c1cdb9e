"""Charts other than the player's, as plain Plotly dictionaries. web/chart.js draws them.

In any attribute whose name contains "color", these names take the theme's color: ``@ink``,
``@soft``, ``@muted``, ``@rule``, ``@grid``, ``@paper``, ``@accent``, ``@alert``, ``@edge``,
``@cluster<i>`` and ``@run<i>``.
"""

import re

from cmeans.view.specs.widgets import ChartSpec, PlotlyDict
from cmeans.view.symbols import subscripts


def chart(
    data: list[PlotlyDict],
    layout: PlotlyDict,
    *,
    label: str,
    height: int = 320,
    clickable: bool = False,
) -> ChartSpec:
    """`label` is what a screen reader says. A click sends a `ChartClicked`."""
    return {
        "kind": "chart",
        "label": label,
        "data": data,
        "layout": layout,
        "height": height,
        "clickable": clickable,
    }


def literal(text: str) -> str:
    """Text for Plotly, which would read tags, entities and templates in it. J_c is typeset."""
    return subscripts(re.sub(r"[&<>$%]", lambda match: f"&#{ord(match[0])};", text))

"""The charts and tables that stand beside a lesson's player."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from cmeans.text import Words, percent
from cmeans.view.figures import chart, literal
from cmeans.view.specs.lessons import TableSpec
from cmeans.view.specs.widgets import ChartSpec, PlotlyDict

FONT = {"size": 14}  # for the back of the room


def table(label: str, head: Sequence[object], rows: Iterable[Sequence[object]]) -> TableSpec:
    """The first cell of each row is its heading."""
    cells = [[str(cell) for cell in row] for row in (head, *rows)]
    return {"kind": "table", "label": label, "head": cells[0], "rows": cells[1:]}


def share_bars(
    label: str, groups: Sequence[str], series: Mapping[str, Sequence[float]]
) -> ChartSpec:
    """A bar for each group in each series, with its share written on it.

    The bars lie flat, so that neither the names nor the shares run together in a narrow chart.
    """
    bars = [
        {
            "type": "bar",
            "name": literal(name),
            "orientation": "h",
            "y": [literal(group).replace("\n", "<br>") for group in groups],
            "x": list(shares),
            "text": [literal(percent(share)) for share in shares],
            "textposition": "outside",
            "textfont": FONT | {"color": "@ink"},
            "constraintext": "none",
            "cliponaxis": False,
            "marker": {"color": f"@run{index}"},
            "hoverinfo": "skip",
        }
        for index, (name, shares) in enumerate(series.items())
    ]
    layout = {
        "xaxis": {"range": [0, 1.2], "visible": False},
        "yaxis": {"type": "category", "tickfont": FONT, "autorange": "reversed", "ticksuffix": " "},
        "showlegend": len(series) > 1,
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "font": FONT},
    }
    return chart(bars, layout, label=label)


def histogram(label: str, jcs: np.ndarray, best: float, t: Words) -> ChartSpec:
    """Where many runs ended. The first bar begins at the best found."""

    def title(name: str) -> PlotlyDict:
        return {"text": literal(t(f"lessons.chart.{name}")), "font": FONT}

    counts, edges = np.histogram(jcs, 40, (min(best, jcs.min()), jcs.max()))
    middles = (edges[1:] + edges[:-1]) / 2
    top = 1.08 * counts.max()
    colors = ["@run2"] + ["@muted"] * (len(counts) - 1)
    bars = {"type": "bar", "x": middles, "y": counts, "marker": {"color": colors}}
    note = {"x": middles[0], "y": counts[0], "text": literal(t("lessons.chart.best"))}
    arrow = {"ax": 0, "ay": top, "ayref": "y", "xanchor": "left", "arrowcolor": "@run2"}
    layout = {
        "xaxis": {"title": title("final")},
        "yaxis": {"title": title("runs"), "range": [0, 1.06 * top]},
        "annotations": [note | arrow | {"font": FONT | {"color": "@run2"}}],
        "bargap": 0.05,
    }
    return chart([bars | {"hoverinfo": "skip"}], layout, label=label)

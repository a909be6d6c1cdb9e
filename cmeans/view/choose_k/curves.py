"""Each measure against k: as a chart, and as a table."""

from __future__ import annotations

import math

import pandas as pd

from cmeans.analysis.choose_k.curves import MEASURES, Curves
from cmeans.analysis.choose_k.suggestion import Suggestion
from cmeans.text import Words, number
from cmeans.view.figures import chart, literal
from cmeans.view.markup import Html, table, tag
from cmeans.view.specs.widgets import ChartSpec, PlotlyDict

VISIBLE_FALL = 0.05  # of J_c at k = 1; an elbow below this shows only on a log scale


def measure_chart(
    curves: Curves, measure: str, suggestion: Suggestion, t: Words, height: int = 250
) -> ChartSpec:
    """One measure against k, with a ring on its choice. A click's ``x`` is a k."""
    points = {k: v for k, v in curves.scores.get(measure, {}).items() if math.isfinite(v)}
    name = t(f"choose_k.name.{measure}")
    symbol = "J_c" if measure == "elbow" else name
    line: PlotlyDict = {
        "x": list(points),
        "y": list(points.values()),
        "text": [literal(f"k = {k} · {symbol} {number(v)}") for k, v in points.items()],
        "hoverinfo": "text",
        "mode": "lines+markers",
        "line": {"color": "@accent", "width": 2},
        "marker": {"size": 6 if curves.top <= 40 else 3},
    }
    if measure == "gap" and curves.gap is not None:
        errors = curves.gap.errors[[k - 1 for k in points]]
        line["error_y"] = {"array": errors, "color": "@muted", "thickness": 1, "width": 2}
    choice = suggestion.choices.get(measure)
    ringed = [choice] if choice in points else []
    ring = {
        "x": ringed,
        "y": [points[k] for k in ringed if k],
        "mode": "markers",
        "hoverinfo": "skip",
        "cliponaxis": False,
        "marker": {"symbol": "circle-open", "size": 17, "color": "@ink", "line": {"width": 2}},
    }
    upright = _elbow_axis(points, choice, t) if measure == "elbow" else {}
    if measure == "silhouette":
        upright = {"rangemode": "tozero"}  # or the ripples of noise would look like peaks
    shapes = [_band(suggestion.k - 0.4, suggestion.k + 0.4, "@cluster2")] if suggestion.k else []
    if curves.finest < curves.top and measure not in ("elbow", "gap"):
        shapes.append(_band(curves.finest + 0.5, curves.top + 0.6, "@muted"))
    layout = {
        "xaxis": _k_axis(curves.top),
        "yaxis": upright | {"exponentformat": "power", "showticklabels": bool(points)},
        "shapes": shapes,
        "hovermode": "x",
        "margin": {"l": 8, "r": 8, "t": 12, "b": 42},
    }
    return chart([line, ring], layout, label=name, height=height, clickable=True)


def _k_axis(top: int) -> PlotlyDict:
    step = 1 if top <= 12 else 2 if top <= 24 else 5 if top <= 60 else 10
    title = {"text": "k", "standoff": 2}
    return {"range": [0.4, top + 0.6], "dtick": step, "showgrid": False, "title": title}


def _elbow_axis(jcs: dict[int, float], elbow: int | None, t: Words) -> PlotlyDict:
    if elbow and min(jcs.values()) > 0 and jcs[elbow - 1] - jcs[elbow] < VISIBLE_FALL * jcs[1]:
        title = literal(f"J_c · {t('choose_k.log')}")
        return {"type": "log", "dtick": 1, "title": {"text": title, "standoff": 4}}
    return {"rangemode": "tozero", "title": {"text": literal("J_c"), "standoff": 4}}


def _band(left: float, right: float, color: str) -> PlotlyDict:
    place = {"x0": left, "x1": right, "y0": 0, "y1": 1, "yref": "paper", "layer": "below"}
    return {"type": "rect", "fillcolor": color, "opacity": 0.18, "line": {"width": 0}} | place


def scores_by_k(curves: Curves) -> pd.DataFrame:
    columns = {name: curves.scores.get(name, {}) for name in MEASURES}
    return pd.DataFrame(columns, dtype=float).sort_index().rename_axis("k")


def scores_frame(curves: Curves, t: Words) -> pd.DataFrame:
    names = {name: t(f"choose_k.name.{name}") for name in MEASURES} | {"elbow": "J_c"}
    return scores_by_k(curves).rename(columns=names).reset_index()


def scores_table(curves: Curves, suggestion: Suggestion, t: Words) -> Html:
    """Each measure's choice is in bold."""

    def cell(measure: str, k: int, value: float) -> object:
        shown = "" if math.isnan(value) else "∞" if math.isinf(value) else number(value, 6)
        return tag("b", shown) if suggestion.choices.get(measure) == k else shown

    frame = scores_frame(curves, t)
    rows = (
        [k, *(cell(name, k, value) for name, value in zip(MEASURES, values, strict=True))]
        for k, *values in frame.itertuples(index=False)
    )
    return tag("div", table(list(frame.columns), rows), class_="cm-k-scores")

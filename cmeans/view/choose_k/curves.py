"""The curves for choosing k, the verdict on them, and the partitions as thumbnails."""

from __future__ import annotations

import math
from dataclasses import replace

import pandas as pd

from cmeans.analysis.choosing import MEASURES, Curves
from cmeans.analysis.suggestion import CRISP, VOTERS, Suggestion
from cmeans.engine.stream import sample_rows
from cmeans.text import Words, number
from cmeans.view.figures import chart, literal
from cmeans.view.gallery import Card, gallery
from cmeans.view.markup import Html, table, tag
from cmeans.view.projection import Projection
from cmeans.view.specs.widgets import ChartSpec, GallerySpec, PlotlyDict

VISIBLE_FALL = 0.05  # of J_c at k = 1; an elbow below this shows only on a log scale


def verdict(suggestion: Suggestion, curves: Curves, t: Words, *, working: bool = False) -> Html:
    k, reason, top = suggestion.k, suggestion.reason, curves.top
    title = "found" if k else "none"
    if reason == "unfinished":
        title = "working" if working else "cut_short"
    sentences = [t(f"choose_k.verdict.{reason}", k=k, top=top)]
    if reason in ("elbow", "majority", "scattered"):
        sentences += _votes(suggestion, t)
    if curves.finest < top:
        sentences.append(t("choose_k.verdict.steps", k=curves.finest))
    if suggestion.tiny:
        sentences.append(t("choose_k.verdict.tiny", count=suggestion.tiny))
    others = {suggestion.choices.get(name) for name in MEASURES if name not in CRISP} - {k, None}
    if k and others:
        sentences.append(t("choose_k.verdict.fuzzy", ks=sorted(filter(None, others))))
    rule = tag("p", t("choose_k.verdict.rule"))
    return tag(
        "div",
        tag("h2", t(f"choose_k.verdict.{title}", k=k, top=top)),
        tag("p", t("common.space").join(sentences)),
        tag("details", tag("summary", t("choose_k.verdict.how")), rule),
        class_="cm-suggestion",
        role="status",
        **{"data-k": str(k or ""), "data-reason": reason},
    )


def _votes(suggestion: Suggestion, t: Words) -> list[str]:
    """Who chose what, beginning with the suggestion."""
    votes: dict[int, list[str]] = {}
    for name in CRISP if suggestion.reason == "elbow" else VOTERS:
        if k := suggestion.choices[name]:
            votes.setdefault(k, []).append(t(f"choose_k.name.{name}"))
    order = sorted(votes, key=lambda k: (k != suggestion.k, -len(votes[k]), k))
    return [t("choose_k.verdict.vote", k=k, measures=votes[k]) for k in order]


def heading(title: str, badge: str, read: str, explanation: str, tone: str = "") -> Html:
    """Above a chart: its name, which explains itself on a tap, and how to read it."""
    mark = [tag("mark", badge, **{"data-tone": tone})] if badge else []
    summary = tag("summary", tag("b", title), *mark)
    details = tag("details", summary, tag("p", explanation))
    return tag("div", details, tag("small", read), class_="cm-measure")


def measure_heading(measure: str, suggestion: Suggestion, t: Words) -> Html:
    choice, badge = suggestion.choices.get(measure), ""
    if measure in suggestion.choices:
        badge = t("choose_k.choice", k=choice) if choice else t("choose_k.no_elbow")
    tone = "" if not suggestion.k else "good" if choice == suggestion.k else "bad"
    name, read, why = (t(f"choose_k.{part}.{measure}") for part in ("name", "read", "explain"))
    return heading(name, badge, read, why, tone)


def sample_note(size: int, n: int, t: Words) -> str:
    return t("choose_k.sampled", size=f"{size:,}", n=f"{n:,}") if size < n else ""


def projection_notes(projection: Projection, t: Words) -> list[str]:
    """Without the note on how many samples the player draws: these pictures draw fewer."""
    return [t.show(note) for note in projection.notes if note.key != "player.sampled"]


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


def dots_for(top: int) -> int:
    """How many samples a thumbnail draws. The browser repaints the row with each new result."""
    return max(400, min(20_000 // top, 2_000))


def thumbnails(
    curves: Curves, suggested: int | None, projection: Projection, t: Words
) -> GallerySpec:
    """A card for each k, which a click sends."""
    cards = [
        Card(
            solution.k,
            solution.labels,
            solution.centers,
            solution.colors,
            title=t("choose_k.choice", k=solution.k),
            lines=[f"J_c {number(solution.jc)}"],
            badge=t("choose_k.suggested") if solution.k == suggested else "",
            highlight=solution.k == suggested,
            tone="good" if solution.k == suggested else "",
        )
        for solution in curves.solutions
    ]
    dots = sample_rows(len(projection.shown), dots_for(curves.top), 0, "thumbnail")
    fewer = replace(projection, shown=projection.shown[dots], samples=projection.samples[dots])
    return gallery(fewer, cards, label=t("choose_k.partitions"), layout="row")


def scores_frame(curves: Curves, t: Words) -> pd.DataFrame:
    names = {name: t(f"choose_k.name.{name}") for name in MEASURES} | {"elbow": "J_c"}
    columns = {title: curves.scores.get(name, {}) for name, title in names.items()}
    return pd.DataFrame(columns, dtype=float).sort_index().rename_axis("k").reset_index()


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
    return table(list(frame.columns), rows)

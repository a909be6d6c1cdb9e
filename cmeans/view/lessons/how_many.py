"""Lesson 10: the curves of the Choose k page, on three telling sets of data."""

from __future__ import annotations

from cmeans.analysis.choose_k.curves import Curves, explore
from cmeans.analysis.choose_k.suggestion import suggest
from cmeans.text import Words, percent
from cmeans.view.choose_k.curves import measure_chart
from cmeans.view.lessons.slide import Slide, Trial, trial
from cmeans.view.specs.widgets import ChartSpec

TOP = 10


def curves_to_gap(run: Trial) -> Curves:
    """The fuzzy measures come last, and no slide shows them."""
    return next(curves for curves in explore(run.dataset, TOP) if curves.gap is not None)


def _chart(curves: Curves, measure: str, t: Words) -> ChartSpec:
    label = t(f"lessons.chart.{measure}")
    return measure_chart(curves, measure, suggest(curves), t, height=300) | {"label": label}


def lowest(t: Words) -> Slide:
    run = trial("data=blobs&clusters=5&n=200&init=greedy-k-means%2B%2B")
    curves, k = curves_to_gap(run), run.history.k
    jcs = curves.scores["elbow"]
    facts = {"k": k, "top": TOP, "true": jcs[k], "most": jcs[TOP], "n": run.dataset.n}
    return Slide([run], "c", facts, proof=_chart(curves, "elbow", t), page="choose_k")


def silhouette(t: Words) -> Slide:
    run = trial("data=iris&seed=2")
    curves = curves_to_gap(run)
    scores = curves.scores["silhouette"]
    facts = {"two": f"{scores[2]:.2f}", "three": f"{scores[3]:.2f}", "top": TOP}
    return Slide([run], "a", facts, proof=_chart(curves, "silhouette", t), page="choose_k")


def noise(t: Words) -> Slide:
    run = trial("data=noise&k=4")
    curves, end = curves_to_gap(run), len(run.history) - 1
    facts = {"fall": percent(1 - run.history.jc / curves.scores["elbow"][1], 0)}
    proof, view = _chart(curves, "gap", t), ("equal", "cells")
    return Slide([run], "b", facts, opens=end, hold=end, view=view, proof=proof, page="choose_k")

"""One k up close: its silhouettes, and Ward's hierarchy cut at that k."""

from __future__ import annotations

from dataclasses import dataclass
from uuid import uuid4

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from cmeans.analysis.choose_k.curves import (
    silhouette_rows,
)
from cmeans.analysis.choose_k.hierarchy import WardTree, cut, ward_tree
from cmeans.experiment.params import Number
from cmeans.limits import MB, limits
from cmeans.text import number
from cmeans.ui import runs
from cmeans.ui.choose_k.search import KSearch
from cmeans.ui.runtime import jobs, session, state
from cmeans.ui.runtime.mount import mount
from cmeans.ui.runtime.widgets import bound, fold, set_fold
from cmeans.view.choose_k import closeup
from cmeans.view.choose_k.labels import heading

WARD_BYTES = 50 * MB  # its table of distances is that of a sample


@dataclass
class Picked:
    """The visitor's last click on a curve."""

    id: str = ""


def open_at(k: int) -> None:
    """For controls: open the close-up, and scroll to it, since it may lie below the screen."""
    state.change(look_k=max(2, k))
    set_fold("closer", True)
    session.own(Picked).id = uuid4().hex


def _chosen_k(found: KSearch) -> int:
    """The k that the visitor picked on this data, or else the suggestion or the best silhouette."""
    usual = found.suggestion.k or found.suggestion.choices.get("silhouette") or 2
    return min(found.page.option("look_k", Number(2, limits().max_k), usual), found.curves.top)


def closer_look(found: KSearch) -> None:
    k, top, t = _chosen_k(found), found.curves.top, found.page.t
    if not (box := fold(t("choose_k.closer"), "closer")):
        return
    with box:
        mount({"kind": "reveal", "id": session.own(Picked).id}, "cm-unseen-reveal")
        if top > 2:
            field = (t("choose_k.chosen"), 2, top)
            bound(st.slider, "look_k", k, lambda k: state.change(look_k=k), *field, width=420)
        if k not in found.curves.silhouettes:
            st.caption(t("choose_k.not_yet"))
            return
        X = found.dataset.X
        question = ("ward", found.dataset.fingerprint)
        needs = min(12 * len(X) ** 2, WARD_BYTES)
        job = jobs.ask("ward", question, lambda _: ward_tree(X), X.size * len(X), needs=needs)
        left, right = st.columns(2)
        with left:
            _silhouettes(found, k)
        with right:
            jobs.show(job, t)
        if job.value is not None:
            _hierarchy(found, job.value, k, right)


def _silhouettes(found: KSearch, k: int) -> None:
    t, curves, X = found.page.t, found.curves, found.dataset.X
    values, solution = curves.silhouettes[k], curves.solutions[k - 1]
    mean = t("choose_k.plot.mean", value=number(curves.scores["silhouette"][k]))
    words = (t("choose_k.plot.read"), t("choose_k.explain.silhouette"))
    st.html(heading(t("choose_k.plot.title"), mean, *words))
    found.draw(
        "silhouettes", lambda: closeup.silhouette_plot(values, solution, silhouette_rows(X), t), k
    )
    found.note_sample(len(values))


def _hierarchy(found: KSearch, tree: WardTree, k: int, beside: DeltaGenerator) -> None:
    t, dataset = found.page.t, found.dataset
    both = cut(dataset.X, tree, found.curves.solutions[k - 1])
    with beside:
        words = (t("choose_k.ward.cut", k=k), t("choose_k.ward.read"), t("choose_k.ward.explain"))
        st.html(heading(t("choose_k.ward.title"), *words))
        found.draw("dendrogram", lambda: closeup.dendrogram(tree, both, dataset, t), k)
        found.note_sample(len(tree.rows))
    axes = runs.axes_of(found.page, dataset)
    projection = runs.projection_of(dataset, ("pc1", "pc2") if len(axes) == 3 else axes)
    st.html(closeup.agreement(both, projection, dataset.n, t))
    points = projection(dataset.X[tree.rows])
    found.draw("two-ways", lambda: closeup.two_partitions(both, points, t), k, axes)

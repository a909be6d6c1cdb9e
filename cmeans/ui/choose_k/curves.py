"""The Choose k page's parts: the search, its curves, its thumbnails, and one k up close."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from cmeans.analysis.choose_k.hierarchy import Tree, cut, ward_tree
from cmeans.analysis.choosing import (
    Curves,
    go_on,
    most_k,
    silhouette_rows,
    usual_top,
    with_silhouettes,
)
from cmeans.analysis.suggestion import Suggestion, suggest
from cmeans.data.dataset import Dataset
from cmeans.experiment.params import Number
from cmeans.limits import limits
from cmeans.text import number
from cmeans.ui import runs
from cmeans.ui.runtime import jobs, state
from cmeans.ui.runtime.cache import cached
from cmeans.ui.runtime.mount import mount
from cmeans.ui.runtime.pool import Job
from cmeans.ui.shell import Page
from cmeans.ui.widgets import bound, button, fold, md, set_fold
from cmeans.view.choose_k import closeup
from cmeans.view.choose_k import curves as choosing
from cmeans.view.markup import tag
from cmeans.view.packing import pack
from cmeans.view.specs import Spec
from cmeans.view.specs.widgets import ChartClicked

SMALL = 10_000  # values in the data; up to here, no step of the search is long


class Relay:
    """One search that many jobs advance in turn, so that a class on one link pays for it once."""

    def __init__(self, X: np.ndarray, known: Curves) -> None:
        self._dataset, self._lock = Dataset(X, ()), threading.Lock()
        self._latest, self._steps = known, go_on(known, self._dataset)
        self.nbytes = 2 * X.nbytes + 5 * len(X) * known.top  # for the cache: what it will hold

    def __iter__(self) -> Iterator[Curves]:
        while self._latest.progress < 1:
            with self._lock:
                if self._latest.progress < 1:
                    self._latest = next(self._steps)
            yield self._latest
        yield self._latest

    def pause(self) -> Curves:
        """What there is, with its silhouettes, for a job that leaves. Others go on from there."""
        with self._lock:
            self._latest = with_silhouettes(self._latest, self._dataset.X)
            self._steps = go_on(self._latest, self._dataset)
            return self._latest


def advance(job: Job[Curves], dataset: Dataset, top: int) -> Curves:
    """The search, from what the job holds. If it is cut short, each solved k has its silhouette."""

    def is_dropped() -> bool:
        return job.should_stop() and job.ended_by == "dropped"

    known, relay = job.value or Curves(top), None
    if dataset.X.size <= SMALL:
        relay = cached(("relay", dataset.fingerprint, top), lambda: Relay(dataset.X, known))
    for curves in relay or go_on(known, dataset, job.should_stop):
        if curves.progress >= known.progress:  # a relay that others began anew may be behind
            # New scores redraw the page, while progress alone only moves the bar.
            job.report(None if curves.scores is known.scores else curves, curves.progress)
            known = curves
        if job.should_stop():
            break
    if relay and not is_dropped():
        known = max(relay.pause(), known, key=lambda curves: curves.progress)
    return with_silhouettes(known, dataset.X, is_dropped)


@dataclass(frozen=True)
class Found:
    page: Page
    dataset: Dataset
    curves: Curves
    suggestion: Suggestion

    def draw(self, name: str, spec: Callable[[], Spec], *key: Any, on_event: Any = None) -> None:
        """Mount a picture. Those of a finished search are packed once for all visitors."""
        whole = (name, self.dataset.token, self.curves.top, self.page.t.lang, *key)
        finished = self.curves.progress == 1
        mount(cached(whole, lambda: pack(spec())) if finished else spec(), name, on_event)


def range_slider(page: Page, dataset: Dataset) -> int:
    """In the sidebar. Returns the highest k to try."""
    most = most_k(dataset.X)
    top = min(page.option("max_k", Number(2, limits().max_k), usual_top(dataset.X)), most)
    if most > 2:
        field = (page.t("choose_k.top"), 2, most)
        bound(st.sidebar.slider, "max_k", top, lambda k: state.change(max_k=k), *field)
    return top


def search(page: Page, dataset: Dataset, top: int) -> Found:
    """Shows the verdict on what is known so far, and the progress."""
    question = ("choose k", dataset.fingerprint, top)
    work = partial(advance, dataset=dataset, top=top)
    job = jobs.ask("choose_k", question, work, float("inf"), resumable=True)
    working, curves = job.collected is not None, job.value or Curves(top)
    suggestion = suggest(curves)
    # Side by side, so that the curves stay put when the progress bar goes.
    with st.container(horizontal=True, vertical_alignment="center", key="cm-choose-head"):
        st.html(choosing.verdict(suggestion, curves, page.t, working=working))
        jobs.show(job, page.t)
        wider = min(2 * top, most_k(dataset.X))
        if suggestion.reason in ("edge", "scattered") and curves.finest == top < wider:
            label = page.t("choose_k.wider", top=wider)
            button(label, "wider", lambda: state.change(max_k=wider))
    return Found(page, dataset, curves, suggestion)


def measures(found: Found, names: Sequence[str]) -> None:
    """Curves, three abreast. A click on one opens that k up close."""
    for start in range(0, len(names), 3):
        for name, column in zip(names[start : start + 3], st.columns(3), strict=False):
            with column:
                _measure(found, name)


def _measure(found: Found, name: str) -> None:
    t, curves = found.page.t, found.curves

    def picked(click: ChartClicked) -> None:
        state.change(look_k=max(2, int(click["x"])))
        set_fold("closer", True)

    st.html(choosing.measure_heading(name, found.suggestion, t))
    found.draw(
        f"curve-{name}",
        lambda: choosing.measure_chart(curves, name, found.suggestion, t),
        on_event=picked,
    )
    _sample_note(found, curves.sampled.get(name, found.dataset.n))


def _sample_note(found: Found, size: int) -> None:
    if note := choosing.sample_note(size, found.dataset.n, found.page.t):
        st.html(tag("p", note, class_="cm-sampled"))


def partitions(found: Found) -> None:
    page, curves, t = found.page, found.curves, found.page.t
    if not curves.solutions:
        return
    projection = runs.projection_of(found.dataset, runs.axes_of(page, found.dataset))

    def play(k: int) -> None:
        experiment = replace(curves.solutions[k - 1].experiment, source=page.experiment.source)
        state.visit("watch", experiment, autoplay=True)

    notes = [t("choose_k.partitions"), *choosing.projection_notes(projection, t)]
    if found.dataset.n > (dots := choosing.dots_for(curves.top)):
        notes.append(t("choose_k.dots", size=f"{dots:,}"))
    st.caption(md(t("common.space").join(notes)))
    found.draw(
        "cm-partitions",
        lambda: choosing.thumbnails(curves, found.suggestion.k, projection, t),
        projection.axes,
        on_event=play,
    )


def _chosen_k(found: Found) -> int:
    """The k that the visitor picked on this data, or else the suggestion or the best silhouette."""
    usual = found.suggestion.k or found.suggestion.choices.get("silhouette") or 2
    return min(found.page.option("look_k", Number(2, limits().max_k), usual), found.curves.top)


def closer_look(found: Found) -> None:
    k, top, t = _chosen_k(found), found.curves.top, found.page.t
    if not (box := fold(t("choose_k.closer"), "closer")):
        return
    with box:
        if top > 2:
            field = (t("choose_k.chosen"), 2, top)
            bound(st.slider, "look_k", k, lambda k: state.change(look_k=k), *field, width=420)
        if k not in found.curves.silhouettes:
            st.caption(t("choose_k.not_yet"))
            return
        X = found.dataset.X
        question = ("ward", found.dataset.fingerprint)
        job = jobs.ask("ward", question, lambda _: ward_tree(X), X.size * len(X))
        left, right = st.columns(2)
        with left:
            _silhouettes(found, k)
        with right:
            jobs.show(job, t)
        if job.value is not None:
            _hierarchy(found, job.value, k, right)


def _silhouettes(found: Found, k: int) -> None:
    t, curves, X = found.page.t, found.curves, found.dataset.X
    values, solution = curves.silhouettes[k], curves.solutions[k - 1]
    mean = t("choose_k.plot.mean", value=number(curves.scores["silhouette"][k]))
    words = (t("choose_k.plot.read"), t("choose_k.explain.silhouette"))
    st.html(choosing.heading(t("choose_k.plot.title"), mean, *words))
    found.draw(
        "silhouettes", lambda: closeup.silhouette_plot(values, solution, silhouette_rows(X), t), k
    )
    _sample_note(found, len(values))


def _hierarchy(found: Found, tree: Tree, k: int, beside: DeltaGenerator) -> None:
    t, dataset = found.page.t, found.dataset
    both = cut(dataset.X, tree, found.curves.solutions[k - 1])
    with beside:
        words = (t("choose_k.ward.cut", k=k), t("choose_k.ward.read"), t("choose_k.ward.explain"))
        st.html(choosing.heading(t("choose_k.ward.title"), *words))
        found.draw("dendrogram", lambda: closeup.dendrogram(tree, both, dataset, t), k)
        _sample_note(found, len(tree.rows))
    axes = runs.axes_of(found.page, dataset)
    projection = runs.projection_of(dataset, ("pc1", "pc2") if len(axes) == 3 else axes)
    st.html(closeup.agreement(both, projection, dataset.n, t))
    points = projection(dataset.X[tree.rows])
    found.draw("two-ways", lambda: closeup.two_partitions(both, points, t), k, axes)

"""The search behind the Choose k page: its range, its job, and its suggestion."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from cmeans.analysis.choose_k.curves import (
    Curves,
    go_on,
    most_k,
    usual_top,
    with_silhouettes,
)
from cmeans.analysis.choose_k.suggestion import Suggestion, suggest
from cmeans.data.dataset import Dataset
from cmeans.experiment.comparison import is_like_k_means
from cmeans.experiment.params import Number
from cmeans.limits import MB, limits
from cmeans.ui import runs
from cmeans.ui.capacity.cache import cached
from cmeans.ui.capacity.pool import Work
from cmeans.ui.runtime import jobs, state
from cmeans.ui.runtime.mount import mount
from cmeans.ui.runtime.widgets import bound, button
from cmeans.ui.shell import Page
from cmeans.view.choose_k.labels import sample_note
from cmeans.view.choose_k.suggestion import suggestion_box
from cmeans.view.markup import tag
from cmeans.view.packing import pack
from cmeans.view.specs import Spec

# A search that takes less of the processor is drawn only once it is whole, however long it waits.
QUICK_SECONDS = 0.3


def advance(work: Work[Curves], dataset: Dataset, top: int) -> Curves:
    """The search, from what the work holds. If it is cut short, each solved k has a silhouette."""

    def pause_or_give_up() -> bool:
        """The silhouettes are made even after a stop, unless nobody is left to see them."""
        return work.pause_or_stop() and work.ended_by == "dropped"

    known = shown = work.value or Curves(top)
    began = time.thread_time()
    for known in go_on(shown, dataset, work.pause_or_stop):
        # New scores redraw the page, while progress alone only moves the bar.
        is_news = known.scores is not shown.scores and time.thread_time() - began >= QUICK_SECONDS
        work.report(known if is_news else None, known.progress)
        shown = known if is_news else shown
        if work.pause_or_stop():
            break
    return with_silhouettes(known, dataset.X, pause_or_give_up)


@dataclass(frozen=True)
class KSearch:
    """What the search has found so far, for the parts of the page."""

    page: Page
    dataset: Dataset
    curves: Curves
    suggestion: Suggestion

    def draw(self, name: str, spec: Callable[[], Spec], *key: Any, on_event: Any = None) -> None:
        """Mount a picture. Those of a finished search are packed once for all visitors."""
        whole = (name, self.dataset.token, self.curves.top, self.page.t.lang, *key)
        finished = self.curves.progress == 1
        mount(cached(whole, lambda: pack(spec())) if finished else spec(), name, on_event)

    def note_sample(self, size: int) -> None:
        """Say so, if the picture above used only so many of the samples."""
        if note := sample_note(size, self.dataset.n, self.page.t):
            st.html(tag("p", note, class_="cm-sampled"))


def range_slider(page: Page, dataset: Dataset) -> int:
    """In the sidebar. Returns the highest k to try."""
    most = most_k(dataset.X)
    top = min(page.option("max_k", Number(2, limits().max_k), usual_top(dataset.X)), most)
    if most > 2:
        field = (page.t("choose_k.top"), 2, most)
        bound(st.sidebar.slider, "max_k", top, lambda k: state.change(max_k=k), *field)
    return top


def say_whose(page: Page) -> None:
    """The search is always for k-means, which a visitor with another algorithm may not expect."""
    t, row = page.t, page.experiment.row
    if not is_like_k_means(row):
        key = "choose_k.for_k_means" if row.has_k else "choose_k.needs_no_k"
        st.html(tag("p", t(key, algorithm=t(f"settings.algorithm.{row.name}")), class_="cm-whose"))


def search(page: Page, dataset: Dataset, top: int) -> KSearch:
    """Shows the suggestion from what is known so far, and the progress."""
    question = ("choose k", dataset.fingerprint, top)
    compute = partial(advance, dataset=dataset, top=top)
    # The silhouettes take distances in blocks, between the rows of a sample.
    needs = 1.5 * runs.memory_of(dataset) + min(24 * dataset.n**2, 60 * MB)
    job = jobs.ask("choose_k", question, compute, math.inf, needs=needs, resumable=True)
    curves = job.value or Curves(top)
    suggestion = suggest(curves)
    # Side by side, so that the curves stay put when the progress bar goes.
    with st.container(horizontal=True, vertical_alignment="center", key="cm-choose-head"):
        st.html(suggestion_box(suggestion, curves, page.t, working=job.running))
        jobs.show(job, page.t)
        wider = min(2 * top, most_k(dataset.X))
        if suggestion.reason in ("edge", "scattered") and curves.finest == top < wider:
            label = page.t("choose_k.wider", top=wider)
            button(label, "wider", lambda: state.change(max_k=wider))
    return KSearch(page, dataset, curves, suggestion)

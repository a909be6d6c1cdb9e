"""The Starts page's gallery of outcomes, and the odds that follow from it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np
import streamlit as st

from cmeans.analysis.ranking import JC, measures_of
from cmeans.analysis.scores import class_means
from cmeans.analysis.starts.outcomes import Lineup, Outcome, line_up, survey
from cmeans.analysis.starts.success import SUCCESSES, Rate, contender, criterion_of
from cmeans.data.dataset import Dataset
from cmeans.data.examples import Source
from cmeans.engine import ALGORITHMS, History
from cmeans.experiment import Experiment
from cmeans.experiment.params import Choice, Number
from cmeans.limits import limits
from cmeans.text import InputError
from cmeans.ui import runs
from cmeans.ui.export.downloads import csv_button
from cmeans.ui.player.position import spell_colors
from cmeans.ui.runtime import jobs, state
from cmeans.ui.runtime.cache import cached
from cmeans.ui.runtime.mount import mount
from cmeans.ui.runtime.pool import Job
from cmeans.ui.shell import Page
from cmeans.ui.widgets import bound, md
from cmeans.view.gallery import gallery
from cmeans.view.packing import pack
from cmeans.view.player.captions import symbol_of
from cmeans.view.starts import odds, outcomes
from cmeans.view.starts import tables as starts_tables

T = TypeVar("T")
COUNTS = (10, 20, 50, 100, 200, 500, 1_000, 2_000, 5_000, 10_000, 20_000, 50_000, 100_000)
USUAL_COUNT = 1_000
USUAL_SIZE = 30_000_000  # of the work behind the first picture: some tenths of a second


@dataclass(frozen=True)
class Lab:
    """What the gallery found, for the folds below it."""

    page: Page
    dataset: Dataset
    lineup: Lineup
    success: str
    truth: np.ndarray | None  # the class means, if there are k of them
    swapped: History | None  # the best found by swap, once that search has ended
    count: int  # of starts asked for

    @property
    def symbol(self) -> str:
        return symbol_of(self.page.experiment.algorithm)

    def play(self, experiment: Experiment, outcome: Outcome | None) -> None:
        """For controls: watch a run, in the colors that its outcome has here."""
        colors = outcome and spell_colors(tuple(self.lineup.colors(outcome)))
        state.visit("watch", experiment, autoplay=True, colors=colors)


def run_size(dataset: Dataset, experiment: Experiment) -> int:
    return max(runs.size_of(dataset, experiment), ALGORITHMS[experiment.algorithm].overhead)


def count_of(page: Page, dataset: Dataset, experiment: Experiment) -> int:
    """How many starts the URL asks for, or else as many as take a moment."""
    affordable = min(USUAL_SIZE // run_size(dataset, experiment), USUAL_COUNT)
    usual = max((count for count in COUNTS if count <= affordable), default=COUNTS[0])
    most = limits().max_restarts
    return page.option("restarts", Number(1, most), min(usual, most))


def anonymous(experiment: Experiment) -> Experiment:
    """Without what does not change how it ends, so that visitors share the result."""
    return replace(experiment.using(record_stays=False), source=Source())


def ask_in_parts(
    name: str,
    question: tuple[Hashable, ...],
    parts: Callable[[Callable[[], bool], T | None], Iterator[tuple[T, float]]],
    size: float,
) -> Job[T]:
    """A job whose work yields what it has so far, and the share that is done.

    `parts` is also given what a stopped job had, to go on from there.
    """

    def work(job: Job[Any]) -> Any:
        for value, share in parts(job.should_stop, job.value):
            job.report(value, share)
        return job.value

    return jobs.ask(name, (name, *question), work, size, resumable=True)


def data_key(dataset: Dataset, truth: np.ndarray | None) -> Hashable:
    """What restarts depend on. The rule of success is no part of it, so a new rule keeps them."""
    return dataset.fingerprint, None if truth is None else truth.tobytes()


def outcome_gallery(page: Page, dataset: Dataset) -> Lab | None:
    """The controls, the figures and the cards. None until the first starts have ended."""
    t, own = page.t, page.experiment.restarted_with()
    if not dataset.n:
        st.info(t("starts.no_points"))
        return None
    fixed = not own.start_method.is_random
    repeated = own.restarted_with(init="random" if fixed else own.init, run=0)
    count, truth = count_of(page, dataset, repeated), _true_centers(dataset, own.k)
    success = page.option("success", Choice(SUCCESSES), "near")
    success = "near" if success == "classes" and truth is None else success
    top = st.container(horizontal=True, gap="medium", key="cm-starts-top")
    figures = top.container()
    with top:
        _controls(page, count, success, truth is not None)
    plain = anonymous(repeated)
    question = (data_key(dataset, truth), plain, count)
    job = ask_in_parts(
        "starts",
        question,
        lambda should_stop, kept: survey(dataset, plain, count, should_stop, truth, kept),
        count * run_size(dataset, plain),
    )
    with page.notices:
        jobs.show(job, t)
    experiments, others, swapped = _other_runs(page, dataset, fixed, busy=job.running)
    if job.value is None:
        return None
    lab = Lab(page, dataset, line_up(job.value, repeated, others), success, truth, swapped, count)
    figures.html(outcomes.headline(lab.lineup, success, lab.symbol, t))
    if fixed:
        key = "starts.seeded" if own.is_seeded(dataset.n) else "starts.fixed"
        start = t(f"settings.start.{own.start_name}")
        st.info(md(t(key, start=start, samples=own.start_method.seeded_above)))

    def visit(source: int | str) -> None:
        outcome = next((o for o in lab.lineup.outcomes if o.source == source), None)
        run = (
            experiments[source] if isinstance(source, str) else repeated.restarted_with(run=source)
        )
        lab.play(run, outcome)

    _cards(lab, question, visit)
    return lab


def _true_centers(dataset: Dataset, k: int) -> np.ndarray | None:
    """The class means, if there are k of them."""
    if (classes := dataset.classes) is None or len(np.unique(classes[classes >= 0])) != k:
        return None
    return cached(("class means", dataset.token), lambda: class_means(dataset.X, classes))


def _controls(page: Page, count: int, success: str, has_classes: bool) -> None:
    t = page.t
    counts = sorted({count, *(n for n in COUNTS if n <= limits().max_restarts)})
    names = {n: t(f"starts.success.{n}") for n in SUCCESSES if has_classes or n != "classes"}
    with st.container(horizontal=True, wrap=False, width=400):
        bound(
            st.selectbox,
            "restarts",
            count,
            lambda new: state.change(restarts=new),
            t("starts.count"),
            counts,
            format_func="{:,}".format,
            width=115,
        )
        bound(
            st.selectbox,
            f"success-{t.lang}",
            success,
            lambda new: state.change(success=new),
            t("starts.success_label"),
            names,
            format_func=names.get,
        )


def _other_runs(
    page: Page, dataset: Dataset, fixed: bool, busy: bool
) -> tuple[dict[str, Experiment], dict[str, History], History | None]:
    """The user's "own" fixed start, the contender for "best", and the run that is "watched".

    They are given as far as they have ended. The last need not be among the restarts, and what
    Watch has shown to beat the search must not be denied here.
    """
    own = page.experiment.restarted_with()
    search = runs.best(dataset, own.k)
    swapped = None if search.running else search.value
    experiments, asked = {}, {"search": search}
    if fixed:
        experiments["own"] = own
        asked["own"] = runs.record(dataset, own, "starts-own")
    if swapped is not None:
        experiments["best"] = contender(own, swapped.centers)
        by_swap = criterion_of(own) == "jc"
        asked["best"] = (
            search if by_swap else runs.record(dataset, experiments["best"], "starts-best")
        )
    watched = page.experiment
    is_extra = len(watched.stages) > 1 or (watched.run > 0 and not fixed)
    if is_extra and measures_of([watched.stages[0], watched.stages[-1]]) == {JC}:
        with suppress(InputError):  # then Watch has shown no run either
            asked["watched"] = runs.record(dataset, watched, "starts-watched")
            experiments["watched"] = watched
    with page.notices:
        for job in dict.fromkeys(asked.values()):
            jobs.show(job, page.t, quiet=busy)
            busy |= job.running
        if search.running:
            st.caption(md(page.t("starts.searching")))
    ended = {name: asked[name].value for name in experiments if not asked[name].ended_by}
    return experiments, {name: run for name, run in ended.items() if run is not None}, swapped


def _cards(lab: Lab, question: Hashable, visit: Callable[[int | str], None]) -> None:
    t, dataset, lineup = lab.page.t, lab.dataset, lab.lineup
    projection = runs.projection_of(dataset, runs.axes_of(lab.page, dataset))

    def build() -> bytes:
        cards = outcomes.cards(dataset, lineup, lab.symbol, t)
        return pack(gallery(projection, cards, label=t("starts.gallery")))

    shown = tuple((o.source, o.partition, o.value) for o in lineup.outcomes)
    progress = (len(lineup.survey.ends), lineup.standard, shown)
    key = ("outcomes", dataset.token, projection.axes, t.lang, question, progress)
    mount(cached(key, build), "outcomes", visit)
    notes = [t("starts.click"), *outcomes.sampling_note(dataset, t)]
    if dataset.d > 2:
        notes.append(t("starts.thumbnails", axes=list(projection.titles)))
    elif dataset.d == 1:
        notes.append(t("starts.strip"))
    st.html(outcomes.footnotes(dataset, lineup, lab.symbol, notes, t))


def odds_charts(lab: Lab) -> None:
    t, lineup, symbol = lab.page.t, lab.lineup, lab.symbol
    rate = Rate.of(lineup.standard.met(lineup.survey.ends, lab.success))
    left, right = st.columns(2, gap="medium")
    with left:
        st.markdown(f"**{md(t('starts.odds.distribution'))}**")
        mount(odds.distribution(lineup, symbol, t), "distribution")
        st.caption(md(t("starts.odds.colors")))
    with right:
        st.markdown(f"**{md(t('starts.odds.curve'))}**")
        mount(odds.chance(rate, t), "chance")
        st.caption(md(t("starts.odds.formula", share=outcomes.share_text(rate.share))))
    with st.container(horizontal=True):
        csv_button(
            t("starts.csv.outcomes"),
            "outcomes",
            lambda: starts_tables.outcomes_frame(lineup, symbol, t),
        )
        csv_button(
            t("starts.csv.runs"),
            "starts",
            lambda: starts_tables.runs_frame(lineup, lab.success, symbol, t),
        )

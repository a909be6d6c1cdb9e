"""The Starts page's gallery of outcomes."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from contextlib import suppress

import numpy as np
import streamlit as st

from cmeans.analysis.ranking import JC, measures_of
from cmeans.analysis.scores import class_means
from cmeans.analysis.starts.outcomes import find_outcomes, outcomes_to_show
from cmeans.analysis.starts.success import SUCCESSES, criterion_of, reference_run
from cmeans.data.dataset import Dataset
from cmeans.engine import History
from cmeans.experiment import Experiment
from cmeans.experiment.params import Choice
from cmeans.limits import limits
from cmeans.text import InputError
from cmeans.ui import runs
from cmeans.ui.capacity.cache import cached
from cmeans.ui.player.restart import set_k
from cmeans.ui.runtime.jobs import Job
from cmeans.ui.runtime.mount import mount
from cmeans.ui.runtime.widgets import bound, md
from cmeans.ui.shell import Page
from cmeans.ui.starts.findings import Findings
from cmeans.ui.starts.parts import Parts
from cmeans.ui.starts.restarting import (
    ask_in_parts,
    count_of,
    data_key,
    memory_for,
    repeated_run,
    run_size,
    shareable,
)
from cmeans.view.gallery import gallery
from cmeans.view.packing import pack
from cmeans.view.starts import headline, outcomes


def outcome_gallery(page: Page, dataset: Dataset | None) -> Findings | None:
    """The sentence, k and the cards. None until the first starts have ended."""
    t, own = page.t, page.experiment.restarted_with()
    # k comes before all work, so that a k which is refused or slow can be taken back.
    with st.container(horizontal=True, key="cm-starts-top"):
        above = st.container()
        field = (t("settings.k"), 1, limits().max_k)
        bound(st.number_input, "k", own.k, set_k, *field)
    if dataset is None:
        return None
    if not dataset.n:
        st.info(t("starts.no_points"))
        return None
    repeated = repeated_run(own)
    count, truth = count_of(page, dataset, repeated), _true_centers(dataset, own.k)
    success = page.option("success", Choice(SUCCESSES), "near")
    success = "near" if success == "classes" and truth is None else success
    plain = shareable(repeated)
    question = (data_key(dataset, truth), plain, count)
    job = ask_in_parts(
        "starts",
        question,
        lambda pause_or_stop, kept: find_outcomes(
            dataset, plain, count, pause_or_stop, truth, kept
        ),
        count * run_size(dataset, plain),
        memory_for(dataset, {plain: count}),
    )
    search = runs.best(dataset, own.k)
    experiments, others, asked = _other_runs(page, dataset, search)
    parts = Parts(t)
    with page.notices:
        parts.show(job, *asked)
        if search.running:
            st.caption(md(t("starts.searching")))
    if job.value is None:
        return None
    shown = outcomes_to_show(job.value, repeated, others)
    swap_run = None if search.running else search.value
    findings = Findings(page, dataset, shown, success, truth, swap_run, count, parts)
    ends = shown.found.ends
    reading = headline.reading(ends, shown.target, success, own, t)
    method = headline.method(own, dataset.n, len(ends), success, t)
    is_final = len(ends) == count and not search.running and search.ended_by != "stopped"
    above.html(headline.headline(reading, method, is_final, t))

    def play_card(source: int | str) -> None:
        outcome = next((o for o in shown.outcomes if o.source == source), None)
        run = (
            experiments[source] if isinstance(source, str) else repeated.restarted_with(run=source)
        )
        findings.play(run, outcome)

    _cards(findings, (question, *experiments.items()), play_card)
    return findings


def _true_centers(dataset: Dataset, k: int) -> np.ndarray | None:
    """The class means, if there are k of them."""
    if (classes := dataset.classes) is None or len(np.unique(classes[classes >= 0])) != k:
        return None
    return cached(("class means", dataset.token), lambda: class_means(dataset.X, classes))


def _other_runs(
    page: Page, dataset: Dataset, search: Job[History]
) -> tuple[dict[str, Experiment], dict[str, History], list[Job[History]]]:
    """The runs beside the restarts: their experiments, the histories that are ready, and the jobs.

    "own" is the user's fixed start, and "best" is the reference run. "watched" is the run on the
    Watch page, if the restarts may lack it: it may beat them all, and the two pages must agree.
    """
    own = page.experiment.restarted_with()
    fixed = not own.start_method.is_random
    experiments, asked = {}, {"search": search}
    if fixed:
        experiments["own"] = own
        asked["own"] = runs.record(dataset, own, "starts-own")
    if not search.running and search.value is not None:
        experiments["best"] = reference_run(own, search.value.centers)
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
    ended = {name: asked[name].value for name in experiments if not asked[name].ended_by}
    ready = {name: run for name, run in ended.items() if run is not None}
    return experiments, ready, [*dict.fromkeys(asked.values())]


def _cards(findings: Findings, question: Hashable, on_click: Callable[[int | str], None]) -> None:
    t, dataset, shown = findings.page.t, findings.dataset, findings.shown
    projection = runs.projection_of(dataset, runs.axes_of(findings.page, dataset))

    def build() -> bytes:
        cards = outcomes.cards(dataset, shown, findings.symbol, t)
        return pack(gallery(projection, cards, label=t("starts.gallery"), photo=dataset.photo))

    drawn = tuple((o.source, o.partition, o.value) for o in shown.outcomes)
    progress = (len(shown.found.ends), shown.target, drawn)
    key = ("outcomes", dataset.token, projection.axes, t.lang, question, progress)
    mount(cached(key, build), "outcomes", on_click)
    notes = [t("starts.click"), *outcomes.picture_notes(dataset, projection, t)]
    st.html(outcomes.footnotes(dataset, shown, findings.symbol, notes, t))

"""The verdict that Watch's player shows at its last step, and the cure behind its button."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from cmeans.analysis.aims import classes, judge_of
from cmeans.analysis.pausing import PauseOrStop
from cmeans.analysis.verdict import Verdict, can_be_ranked, collapse, flaw, ranked, standing
from cmeans.data.examples import Source
from cmeans.text import InputError, Words
from cmeans.ui import runs
from cmeans.ui.capacity.cache import cached
from cmeans.ui.capacity.pool import Work
from cmeans.ui.player.shown import Shown
from cmeans.ui.runtime import jobs, line, state
from cmeans.view.specs.player import VerdictSpec
from cmeans.view.verdict import cure_of, is_good_news, told

M_TRIALS = 5  # about how many runs it takes to find a lower m
CLASS_TRIALS = 3  # and of each algorithm, to find one that finds the classes


def verdict(shown: Shown, t: Words) -> tuple[VerdictSpec | None, Callable[[], None] | None]:
    """What the player shows, and the callback of its button.

    Call this after the player is mounted: the search for the best may take a while.
    """
    line.tell_in(None)  # the picture is there
    try:
        found = _judge(shown, t)
        if found is not None and is_good_news(found):
            found = _against_classes(shown, t) or found
    except InputError:  # given centers may outnumber the distinct samples, or memory may be short
        found = None
    if found is None or found.kind == "own":
        return None, None
    spec = told(found, shown.dataset, t)
    if (cure := cure_of(found, shown.experiment, shown.history, t)) is None:
        return spec, None

    cured = replace(cure.experiment, source=shown.experiment.source)

    def apply() -> None:
        state.change(lambda _: cured, step=cure.step)
        state.ask_player(autoplay=True)

    return spec | {"cure": cure.label}, apply


def _ask(
    question: tuple[str, *tuple[object, ...]],
    find: Callable[[PauseOrStop], Verdict],
    size: int,
    needs: float,
    t: Words,
) -> Verdict | None:
    """None until it is known."""
    job = jobs.ask(question[0], question, lambda work: find(work.pause_or_stop), size, needs=needs)
    jobs.show(job, t, quiet=True)
    return None if job.ended_by else job.value


def _against_classes(shown: Shown, t: Words) -> Verdict | None:
    dataset, history = shown.dataset, shown.history
    if (found := classes.missed(dataset, history)) is None or not classes.can_search(dataset):
        return found
    question = ("classes", dataset.token, history.algorithm, found.facts["accuracy"])
    trials = classes.first_trials(dataset)
    size = CLASS_TRIALS * sum(runs.size_of(dataset, trial) for trial in trials)
    find = partial(classes.with_cure, found, dataset)
    return _ask(question, find, size, runs.memory_of(dataset, *trials), t) or found


def _judge(shown: Shown, t: Words) -> Verdict | None:
    dataset, history = shown.dataset, shown.history
    shared = replace(shown.experiment, source=Source())
    run = (dataset.fingerprint, shared, len(history), history.stop_reason)
    size, needs = dataset.X.size * history.k, runs.memory_of(dataset, shared)
    if own := judge_of(history):
        judge, count = own
        size = count * runs.size_of(dataset, shared)
        return _ask(("aim", *run), partial(judge, dataset, shared, history), size, needs, t)
    if history.stages[-1].merged:
        size = M_TRIALS * runs.size_of(dataset, shared)

    # In a list, because "no flaw" is an answer too, while a job's None means "not yet".
    def find_flaw(work: Work[list[Verdict | None]]) -> list[Verdict | None]:
        merged = collapse(dataset, shared, history, work.pause_or_stop)
        return [merged or flaw(dataset.X, history, work.pause_or_stop)]

    job = jobs.ask("flaw", ("flaw", *run), find_flaw, size, needs=needs)
    jobs.show(job, t, quiet=True)
    if job.value is None or job.ended_by:
        return None
    flawed = job.value[0]
    if flawed is not None and not can_be_ranked(flawed, history):
        return flawed
    best = runs.best(dataset, history.k)
    jobs.show(best, t, quiet=True)
    if (found := best.value) is None:
        return flawed or Verdict("searching")
    if flawed is not None:
        return ranked(flawed, history.jc, found.jc)
    return cached(("standing", *run, found.jc), lambda: standing(dataset.X, history, found), needs)

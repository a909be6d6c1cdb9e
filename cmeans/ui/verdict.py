"""The verdict that Watch's player shows at its last step, and the cure behind its button."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from cmeans.analysis.best import BEST_START
from cmeans.analysis.verdict import Verdict, flaw, standing
from cmeans.data.examples import Source
from cmeans.experiment import Experiment, Stage
from cmeans.experiment.model import MAX_STAGES
from cmeans.text import InputError, Words, apart, number
from cmeans.ui import jobs, runs, state
from cmeans.ui.cache import cached
from cmeans.ui.watch import Shown
from cmeans.view.packing import Spec


def verdict(shown: Shown, t: Words) -> tuple[Spec | None, Callable[[], None] | None]:
    """What the player shows, and the callback of its button.

    Call this after the player is mounted: the search for the best may take a while.
    """
    found = _judge(shown, t)
    if found is None or found.kind == "own":
        return None, None
    facts, experiment = dict(found.facts), shown.experiment
    if "sample" in facts:
        facts["sample"] = shown.dataset.name(facts["sample"])
    if "excess" in facts:
        facts["excess"] = f"{number(100 * facts['excess'], 3)}%"
        facts["best"] = apart(shown.history.jc, facts["best"])[1]
    spec = {"kind": found.kind, "text": t(f"verdict.{found.kind}", **facts), "center": found.center}
    if found.cure is not None and len(experiment.stages) < MAX_STAGES:
        name = "go_on" if found.kind == "cut_short" else found.cure.algorithm
        cured, step = (
            experiment.then(found.cure.algorithm, **found.cure.settings),
            len(shown.history) - 1,
        )
    elif "best" in facts:
        name, step = "best", 0
        cured = Experiment(experiment.source, shown.history.k, (Stage.of("swap"),), BEST_START)
    else:
        return spec, None

    def cure() -> None:
        state.change(lambda _: cured, step=step)
        state.ask_player(autoplay=True)

    return spec | {"cure": t(f"verdict.cure.{name}")}, cure


def _judge(shown: Shown, t: Words) -> Verdict | None:
    dataset, history = shown.dataset, shown.history
    run = (dataset.fingerprint, replace(shown.experiment, source=Source()), len(history))
    size = dataset.X.size * history.k
    job = jobs.ask(
        "flaw", ("flaw", *run), lambda job: [flaw(dataset.X, history, job.should_stop)], size
    )
    jobs.show(job, t, quiet=True)
    if job.value is None or job.ended_by:
        return None
    if job.value[0] is not None:
        return job.value[0]
    try:
        best = runs.best(dataset, history.k)
    except InputError:  # given centers may outnumber the distinct samples
        return None
    jobs.show(best, t, quiet=True)
    if (found := best.value) is None:
        return Verdict("searching")
    return cached(("standing", *run, found.jc), lambda: standing(dataset.X, history, found))

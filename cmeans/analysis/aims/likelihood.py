"""The verdict on a mixture: whether its components are sound, and another start does better."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from cmeans.analysis.best import BEST_START
from cmeans.analysis.pausing import PauseOrStop
from cmeans.analysis.verdict import Verdict
from cmeans.data.dataset import Dataset
from cmeans.engine import ALGORITHMS, SETTINGS, History, distinct_centers, restarts
from cmeans.experiment import Experiment, PlannedStage
from cmeans.limits import limits

TRIALS, FEWEST_TRIALS = 10, 2  # other starts; large data gets fewer
_MOST_WORK = 20_000_000  # n × d² × k, over all of them
POORER = 0.01  # a likelihood is poorer if its logarithm is lower by more than this per sample


def judge(
    dataset: Dataset, experiment: Experiment, history: History, pause: PauseOrStop
) -> Verdict:
    last = history.stages[-1]
    if last.stop_reason != "converged" and not last.collapsed:
        return _cut_short(experiment, history)
    stage = PlannedStage.of(last.algorithm, covariance=last.settings["covariance"])
    count = int(
        np.clip(_MOST_WORK // (dataset.X.size * dataset.d * history.k), FEWEST_TRIALS, TRIALS)
    )
    fresh = Experiment(experiment.source, history.k, (stage,), BEST_START)
    best, other = _best_sound_run(dataset, fresh, count, pause)
    if last.collapsed or last.merged:
        found = _collapsed(history) if last.collapsed else _merged(history)
        if other is not None:
            return replace(found, instead=other, action="other_start")
        return _with_simpler_shape(found, dataset, fresh, count, pause)
    excess = ALGORITHMS[last.algorithm].excess(history.criterion, best, dataset.n)
    if other is None or excess <= POORER:
        return Verdict("likeliest", {"count": count}, tone="best")
    facts = {"now": history.criterion, "then": best}
    return Verdict("less_likely", facts, instead=other, action="other_start")


def _cut_short(experiment: Experiment, history: History) -> Verdict:
    """A further stage would begin with new covariances, so the cure is the same run, but longer."""
    *earlier, last = experiment.stages
    usual, had = PlannedStage.of(last.algorithm).settings["max_iter"], last.settings["max_iter"]
    if (more := usual if had < usual else limits().max_iter) <= had:
        return Verdict("cut_short")
    longer = PlannedStage.of(last.algorithm, **last.settings | {"max_iter": more})
    again = replace(experiment, stages=(*earlier, longer))
    return Verdict("cut_short", instead=again, action="go_on", step=len(history) - 1)


def _best_sound_run(
    dataset: Dataset, fresh: Experiment, count: int, pause: PauseOrStop
) -> tuple[float, Experiment | None]:
    """A collapsed run can have by far the highest likelihood, so it does not count."""
    start = fresh.algorithm, fresh.init, fresh.seed
    runs = restarts(dataset.X, fresh.k, count, *start, should_stop=pause, **fresh.settings)
    values = np.where(runs.collapsed | runs.merged, np.inf, runs.criterion)
    if not np.isfinite(values).any():
        return np.inf, None
    return float(values.min()), replace(fresh, run=int(values.argmin()))


def _collapsed(history: History) -> Verdict:
    end, flat = history[-1], history.stages[-1].collapsed
    worst = min(flat, key=lambda one: one.directions)
    facts = {
        "cluster": int(end.ids[worst.cluster]) + 1,
        "directions": worst.directions,
        "features": worst.features,
        "count": len(flat),
    }
    return Verdict("collapsed", facts, center=worst.cluster)


def _merged(history: History) -> Verdict:
    groups = history.stages[-1].merged
    facts = {"k": history.k, "count": distinct_centers(history.k, groups)}
    return Verdict("copies", facts, center=groups[0][0])


def _with_simpler_shape(
    found: Verdict, dataset: Dataset, fresh: Experiment, count: int, pause: PauseOrStop
) -> Verdict:
    shapes = SETTINGS["covariance"].choices
    for shape in shapes[shapes.index(fresh.settings["covariance"]) + 1 :]:
        _, other = _best_sound_run(dataset, fresh.using(covariance=shape), count, pause)
        if other is not None:
            return replace(found, instead=other, action=shape)
    return found

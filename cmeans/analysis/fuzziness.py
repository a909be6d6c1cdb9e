"""The cure for fuzzy centers that have merged: a lower m, which is tried before it is offered."""

from __future__ import annotations

from dataclasses import replace

from cmeans.analysis.pausing import PauseOrStop, never
from cmeans.data.dataset import Dataset
from cmeans.engine.stream import sample_rows
from cmeans.experiment import Experiment, PlannedStage

LOWER = (2.0, 1.5, 1.3, 1.2, 1.1, 1.05, 1.02, 1.01)
CLEAR = 0.6  # each center must have a sample with this membership; a merged one has 0.5 at most
MOST_CHECKED = 20_000  # samples


def with_lower_m(
    dataset: Dataset, experiment: Experiment, pause_or_stop: PauseOrStop = never
) -> Experiment | None:
    """The same run with the greatest m that ends in clear clusters, or None if no m does.

    The fuzzy stages at its end are made again, because merged centers are slow to part.
    """
    *earlier, last = experiment.stages
    while earlier and earlier[-1].algorithm == last.algorithm:
        earlier.pop()
    rows, slow = sample_rows(dataset.n, MOST_CHECKED, 0, "memberships"), None
    for lower in (value for value in LOWER if value < last.settings["m"]):
        trial = replace(experiment, stages=(*earlier, PlannedStage.of(last.algorithm, m=lower)))
        history = trial.record(dataset, pause_or_stop)
        if history.stop_reason == "time":
            break
        shares = history[-1].memberships_of(rows)
        if history.stages[-1].merged or shares is None or shares.max(axis=0).min() < CLEAR:
            continue
        if history.stop_reason == "converged":
            return trial
        slow = slow or trial
    return slow

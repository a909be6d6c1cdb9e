"""Where a run begins: on which samples, or else at which centers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from cmeans.analysis.pausing import PauseOrStop, never
from cmeans.engine import History, Rows
from cmeans.engine.clock import Deadline
from cmeans.engine.fitting import Plan
from cmeans.engine.samples import Samples
from cmeans.engine.starts.table import place_once
from cmeans.experiment import Experiment


@dataclass(frozen=True, eq=False)
class Placement:
    samples: tuple[int, ...]  # one for each center; none if the centers do not lie on samples
    centers: np.ndarray  # in the clustering space

    @classmethod
    def of(cls, X: np.ndarray, experiment: Experiment, history: History) -> Placement:
        """Of a recorded run, whose start is drawn again only if it is cheap and left no picks."""
        method = experiment.start_method
        if isinstance(experiment.init, str) and not (method.weights or method.effort):
            return next(beginnings(Samples.of(X), experiment, [experiment.run]))
        given = experiment.init.rows if isinstance(experiment.init, Rows) else ()
        return cls(given or history.seeding.samples, history[0].centers)


def beginnings(
    samples: Samples,
    experiment: Experiment,
    runs: Iterable[int],
    pause_or_stop: PauseOrStop = never,
) -> Iterator[Placement]:
    """Of the runs with these numbers. A start is always whole, so this pauses but never stops."""
    how = (experiment.algorithm, experiment.init, experiment.seed, experiment.settings)
    state = Plan.of(samples, experiment.k, *how).start.new_run(samples)
    for run in runs:
        state.clock.follow(Deadline(None, pause_or_stop))
        place_once(state, run)
        rows = state.clusters.put_on.tolist()
        yield Placement(tuple(rows) * (min(rows) >= 0), state.clusters.centers + samples.origin)

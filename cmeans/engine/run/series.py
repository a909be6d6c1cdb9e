"""The door from Python to a compiled rule: a series of runs. A recorded run is a series of one."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from cmeans.engine.clock import Deadline, count_work
from cmeans.engine.clusters import Clusters, recount
from cmeans.engine.fast.arrays import copy, fill
from cmeans.engine.fast.criterion import sum_jc
from cmeans.engine.jit import Hashes, Matrix, Struct, helper, kernel
from cmeans.engine.record.recorder import LiveStage
from cmeans.engine.run.state import Run
from cmeans.engine.starts.table import place_centers
from cmeans.engine.stops import STOP_REASONS, TIME
from cmeans.engine.stream import bits, rewind
from cmeans.text import InputError

Rule = Callable[[Run], int]  # it returns the reason for stopping


class Series(Struct):
    count: int
    first: int  # the number of the first run
    # With positions, all runs have the same number, and differ in where one center starts.
    has_positions: bool
    center: int
    positions: Matrix
    keep_centers: bool
    # The results.
    finished: int
    outcomes: Matrix  # J_c, the iterations and the stop reason of each run
    partitions: Hashes
    centers: Matrix  # k rows for each run, if they are kept


@dataclass(frozen=True)
class CompiledRule:
    rule: Rule
    # Gives a run the parts that the rule needs beyond those of batch: (run, settings, seed).
    prepare: Callable[[Run, Mapping[str, Any], int], None] | None = None

    def __call__(self, stage: LiveStage) -> tuple[str, int]:
        series = Series(count=1, first=stage.run)
        # Emptying the tape takes the GIL, so it is long wherever each move is a step.
        with stage.taping(min(8 * len(stage.X) + 64, 8192) if self.prepare else 256) as run:
            self.run_series(series, run, stage.settings, stage.seed, stage.deadline)
        stage.swaps_tried = run.trials.count
        _, n_iter, reason = series.outcomes[0].tolist()
        return STOP_REASONS[int(reason)], int(n_iter)

    def run_series(
        self, series: Series, run: Run, settings: Mapping[str, Any], seed: int, deadline: Deadline
    ) -> None:
        """Fill in the results. Afterward `run` stands as the last run ended."""
        n, d, k, scale = run.dimensions
        count = series.count
        kept = count * k * series.keep_centers
        series.reserve(np.empty, outcomes=(count, 3), partitions=count, centers=(kept, d))
        run.settings.prepare(settings, run.tape.recording)
        run.margins.prepare(n, d, k, scale)
        if self.prepare:
            self.prepare(run, settings, seed)
        run.clock.follow(deadline)
        _kernel_of(self.rule)(series, run)


@cache
def _kernel_of(rule: Rule) -> Callable[[Series, Run], None]:
    def do_runs(series: Series, run: Run) -> None:
        for index in range(series.count):
            _begin(series, run, index)
            reason = rule(run)
            _end(series, run, index, reason)
            if run.clock.stopped:
                return

    do_runs.__qualname__ = f"runs_of_{rule.__name__}"
    return kernel(do_runs)


@helper
def _begin(series: Series, run: Run, index: int) -> None:
    clusters, number = run.clusters, series.first + (0 if series.has_positions else index)
    if not run.tape.recording:  # a recorded run has its start already, as its step 0
        place_centers(run, number)
        if series.has_positions:
            copy(series.positions[index], clusters.centers[series.center], clusters.d)
    rewind(run.trials.stream, number)
    run.iteration = 0
    recount(clusters, 0, clusters.k)
    sum_jc(run.criterion, clusters, run.clock)


@helper
def _end(series: Series, run: Run, index: int, reason: int) -> None:
    clusters, outcome = run.clusters, series.outcomes[index]
    outcome[0], outcome[1], outcome[2] = run.criterion.jc, run.iteration, reason
    if reason == TIME or run.tape.recording:
        return
    series.partitions[index] = _hash(clusters)
    for j in range(clusters.k * series.keep_centers):
        copy(clusters.centers[j], series.centers[index * clusters.k + j], clusters.d)
    series.finished += 1
    count_work(run.clock, 500 + 4 * clusters.n)


@helper
def _hash(clusters: Clusters) -> np.uint64:
    """Equal for partitions that differ only in numbering: a cluster goes by its first member."""
    names = clusters.put_on
    fill(names, -1, clusters.k)
    result = np.uint64(0)
    for x in range(clusters.n):
        j = clusters.labels[x]
        if names[j] < 0:
            names[j] = x
        result += bits(np.uint64(names[j]), np.uint64(x))
    return result


_hash_once = kernel(_hash)


def partition_key(labels: np.ndarray) -> int:
    """What `Restarts.partition` holds for a run that ends with these labels."""
    if np.min(labels) < 0:
        raise InputError("engine.unassigned", row=int(np.argmin(labels)) + 1)
    clusters = Clusters().prepare(np.empty((len(labels), 0)), int(np.max(labels)) + 1)
    clusters.labels[:] = labels
    return int(_hash_once(clusters))

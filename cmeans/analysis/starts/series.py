"""Many runs, made a chunk at a time, so that long work can be shown and stopped."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from cmeans.analysis.pausing import PauseOrStop, never
from cmeans.analysis.scores import centroid_index
from cmeans.engine import Restarts, restarts
from cmeans.engine.samples import Samples
from cmeans.experiment import Experiment

CHUNK_SECONDS = 0.1
REPORT_SECONDS = 0.4
REPORT_EFFORT = 0.25  # of that time, the least share that the work must have had the processor
GROWTH = 16  # the most by which a chunk may exceed the one before, whose speed is only a guess


@dataclass(frozen=True, eq=False)
class Ends:
    """How each run of a series ended."""

    criterion: np.ndarray  # the algorithm's own
    n_iter: np.ndarray
    converged: np.ndarray
    partition: np.ndarray  # a key that is equal for equal partitions
    # Whether it has k centers, none of them collapsed. Otherwise a low criterion says little.
    comparable: np.ndarray
    centroid_index: np.ndarray  # −1 if the series was given no true centers

    def __len__(self) -> int:
        return len(self.criterion)

    def first(self, count: int) -> Ends:
        return Ends(*(column[:count] for column in vars(self).values()))


def outcome_key(partition: np.ndarray | int, collapsed: np.ndarray | bool) -> np.ndarray:
    """A run that collapses is another outcome than one with the same clusters that does not."""
    return np.asarray(partition, np.uint64) ^ np.asarray(collapsed, np.uint64)


class ManyRuns:
    """`count` runs, of which `make(first, n, keep_centers)` does up to n at a time.

    `truth` holds the true centers, if there are any. `kept` are the runs that a stopped series
    had ended, from which this one goes on.
    """

    def __init__(
        self,
        experiment: Experiment,
        count: int,
        make: Callable[[int, int, bool], Restarts],
        truth: np.ndarray | None = None,
        kept: Ends | None = None,
    ) -> None:
        self.count, self.done = count, len(kept or ())
        self._make, self._truth, self._k = make, truth, experiment.k
        k_varies = experiment.row.changes_k
        self._needs_centers = k_varies or truth is not None
        self._size = 1
        self._chunks: list[tuple[np.ndarray, ...]] = [tuple(vars(kept).values())] if kept else []
        self._facts: dict[int, tuple[int, int]] = {}

    @classmethod
    def of_restarts(
        cls,
        samples: Samples,
        experiment: Experiment,
        count: int,
        pause_or_stop: PauseOrStop = never,
        truth: np.ndarray | None = None,
        kept: Ends | None = None,
    ) -> ManyRuns:
        """The experiment's own run, and those whose numbers follow."""
        how = (experiment.algorithm, experiment.init, experiment.seed)
        options = {"should_stop": pause_or_stop, **experiment.settings}

        def make(first: int, n: int, keep: bool) -> Restarts:
            first += experiment.run
            return restarts(
                samples, experiment.k, n, *how, first=first, keep_centers=keep, **options
            )

        return cls(experiment, count, make, truth, kept)

    def advance(self) -> None:
        """Do one chunk of runs, and size the next so that it takes about CHUNK_SECONDS."""
        began = time.thread_time()  # waiting for a turn must not make the chunks shrink
        runs = self._make(self.done, min(self._size, self.count - self.done), self._needs_centers)
        facts = self._sizes_and_indices(runs)
        if finished := len(facts):
            columns = (runs.criterion, runs.n_iter, runs.converged)
            keys = outcome_key(runs.partition, runs.collapsed)
            comparable = (facts[:, 0] == self._k) & ~runs.collapsed
            self._chunks.append((*columns, keys, comparable, facts[:, 1]))
            self.done += finished
        speed = CHUNK_SECONDS / max(time.thread_time() - began, CHUNK_SECONDS / GROWTH)
        self._size = max(1, int(finished * speed))

    def ends(self) -> Ends:
        return Ends(*map(np.concatenate, zip(*self._chunks, strict=True)))

    def _sizes_and_indices(self, runs: Restarts) -> np.ndarray:
        """Each run's number of centers and centroid index, worked out once for a partition."""
        if not self._needs_centers:
            return np.tile(np.array([self._k, -1], np.int16), (len(runs), 1))
        keys, firsts, of_run = np.unique(runs.partition, return_index=True, return_inverse=True)
        for key, first in zip(keys.tolist(), firsts.tolist(), strict=True):
            if key not in self._facts:
                centers = runs.centers[first]
                index = -1 if self._truth is None else centroid_index(centers, self._truth)
                self._facts[key] = (len(centers), index)
        return np.array([self._facts[key] for key in keys.tolist()], np.int16)[of_run]


def work_through(*series: ManyRuns, pause_or_stop: PauseOrStop = never) -> Iterator[float]:
    """Advance them in turn. Now and then, and at the end, yield the share that is done."""
    total = sum(one.count for one in series)
    reported, effort = time.monotonic(), time.thread_time()
    while (unfinished := [one for one in series if one.done < one.count]) and not pause_or_stop():
        # On a crowded server, short work mostly waits. Drawing its parts would cost more than it.
        is_due = time.monotonic() - reported > REPORT_SECONDS
        is_worth_it = time.thread_time() - effort >= REPORT_EFFORT * REPORT_SECONDS
        if is_due and is_worth_it and any(one.done for one in series):
            yield sum(one.done for one in series) / total
            reported, effort = time.monotonic(), time.thread_time()
        min(unfinished, key=lambda one: one.done / one.count).advance()
    if done := sum(one.done for one in series):
        yield done / total

"""Restarts as jobs: how many to make, how heavy they are, and the questions that name them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from cmeans.analysis.pausing import PauseOrStop
from cmeans.data.dataset import Dataset
from cmeans.data.examples import Source
from cmeans.engine import ALGORITHMS
from cmeans.experiment import Experiment
from cmeans.experiment.model import size_of_start
from cmeans.experiment.params import Number
from cmeans.limits import limits
from cmeans.ui import runs
from cmeans.ui.capacity.pool import Work
from cmeans.ui.runtime import jobs
from cmeans.ui.runtime.jobs import Job
from cmeans.ui.shell import Page

T = TypeVar("T")
COUNTS = (10, 20, 50, 100, 200, 500, 1_000, 2_000, 5_000, 10_000, 20_000, 50_000, 100_000)
USUAL_COUNT = 1_000
RUN_BYTES = 300
USUAL_SIZE = 30_000_000  # of the restarts that are made unasked: some tenths of a second


def run_size(dataset: Dataset, experiment: Experiment) -> int:
    """The size of one restart, as `jobs.ask` counts it."""
    return max(runs.size_of(dataset, experiment), ALGORITHMS[experiment.algorithm].overhead)


def memory_for(dataset: Dataset, counts: Mapping[Experiment, int]) -> float:
    """The most bytes that so many restarts of each experiment take."""
    return 1.3 * runs.memory_of(dataset, *counts) + RUN_BYTES * sum(counts.values())


def count_of(page: Page, dataset: Dataset, experiment: Experiment) -> int:
    """How many starts the URL asks for, or else as many as take a moment."""
    affordable = min(USUAL_SIZE // run_size(dataset, experiment), USUAL_COUNT)
    usual = max((count for count in COUNTS if count <= affordable), default=COUNTS[0])
    most = limits().max_restarts
    return page.option("restarts", Number(1, most), min(usual, most))


def repeated_run(own: Experiment) -> Experiment:
    """The first of the restarts. Random samples stand in for a fixed start."""
    return own.restarted_with(init=own.init if own.start_method.is_random else "random", run=0)


def fits_all(own: Experiment, algorithms: list[str]) -> bool:
    """Whether every algorithm takes the start. One given to ISODATA need not have k centers."""
    size = size_of_start(own.init)
    return size in (None, own.k) or all(ALGORITHMS[name].start_size for name in algorithms)


def shareable(experiment: Experiment) -> Experiment:
    """Without what does not change how it ends, so that visitors share the result."""
    return replace(experiment.using(record_stays=False), source=Source())


def ask_in_parts(
    name: str,
    question: tuple[Hashable, ...],
    parts: Callable[[PauseOrStop, T | None], Iterator[tuple[T, float]]],
    size: float,
    needs: float,
) -> Job[T]:
    """A job whose work yields what it has so far, and the share that is done.

    `parts` is also given what a stopped job had, to go on from there.
    """

    def compute(work: Work[Any]) -> Any:
        for value, share in parts(work.pause_or_stop, work.value):
            work.report(value, share)
        return work.value

    return jobs.ask(name, (name, *question), compute, size, needs=needs, resumable=True)


def data_key(dataset: Dataset, truth: np.ndarray | None) -> Hashable:
    """What restarts depend on. The rule of success is no part of it, so a new rule keeps them."""
    return dataset.fingerprint, None if truth is None else truth.tobytes()

"""Start methods against algorithms: each pair is restarted, and judged by its own criterion."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from cmeans.analysis.pausing import PauseOrStop, never
from cmeans.analysis.starts.series import Ends, ManyRuns, work_through
from cmeans.analysis.starts.success import Gauge, Rate, Target, criterion_of, lowest
from cmeans.engine.samples import Samples
from cmeans.experiment import Experiment


def compare_methods(
    X: np.ndarray,
    counts: Mapping[Experiment, int],
    pause_or_stop: PauseOrStop = never,
    truth: np.ndarray | None = None,
    kept: Mapping[Experiment, Ends] | None = None,
) -> Iterator[tuple[dict[Experiment, Ends], float]]:
    """Restart each experiment so many times. Yields all that is known, and the share done."""
    ended, samples = kept or {}, Samples.of(X)
    series = {
        e: ManyRuns.of_restarts(samples, e, n, pause_or_stop, truth, ended.get(e))
        for e, n in counts.items()
    }
    for share in work_through(*series.values(), pause_or_stop=pause_or_stop):
        yield {experiment: one.ends() for experiment, one in series.items() if one.done}, share


@dataclass(frozen=True)
class MethodScore:
    """How well one start method does with one algorithm."""

    target: Target
    rate: Rate
    mean_excess: float | None
    mean_iterations: float


def judge(
    found: Mapping[Experiment, Ends], known: list[tuple[str, float]], success: str, n: int
) -> dict[Experiment, MethodScore]:
    """Score each against the best of its criterion. `known` adds (criterion, value) pairs."""
    reached = known + [(criterion_of(e), lowest(ends)) for e, ends in found.items()]

    def score(experiment: Experiment, ends: Ends) -> MethodScore:
        best = min(value for name, value in reached if name == criterion_of(experiment))
        target = Target(best, Gauge(experiment.algorithm, n))
        rate = Rate.of(target.met(ends, success))
        return MethodScore(target, rate, target.mean_excess(ends), float(ends.n_iter.mean()))

    return {experiment: score(experiment, ends) for experiment, ends in found.items()}

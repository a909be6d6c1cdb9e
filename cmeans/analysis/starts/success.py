"""When a run counts as a success, and how sure a rate of success is."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from cmeans.analysis.best import BEST_START
from cmeans.analysis.starts.series import Ends
from cmeans.analysis.verdict import STOP_RULES
from cmeans.engine import ALGORITHMS, Algorithm
from cmeans.experiment import Experiment, PlannedStage

SUCCESSES = ("near", "exact", "classes")
NEARLY = 1e-3  # a run with no more `excess` than this is "near"
Z_95 = 1.959963984540054


def criterion_of(experiment: Experiment) -> str:
    return experiment.row.criterion


def reference_run(experiment: Experiment, swap_centers: np.ndarray) -> Experiment:
    """A very good run, to compare the restarts with.

    For J_c that is swap's own. For another criterion, the algorithm starts from swap's centers.
    """
    plain = experiment.restarted_with(seed=0, run=0)
    if criterion_of(experiment) == "jc":
        return plain.restarted_with(stages=(PlannedStage.of("swap"),), init=BEST_START)
    settings = {name: value for name, value in plain.settings.items() if name not in STOP_RULES}
    return plain.restarted_with(stages=(PlannedStage.of(plain.algorithm, **settings),)).starting_at(
        swap_centers
    )


def lowest(ends: Ends) -> float:
    """The least criterion of the comparable runs."""
    return float(ends.criterion[ends.comparable].min(initial=math.inf))


@dataclass(frozen=True)
class Gauge:
    """How the ends of one algorithm on n samples are held against each other."""

    algorithm: str
    n: int

    @property
    def row(self) -> Algorithm:
        return ALGORITHMS[self.algorithm]

    @property
    def is_per_sample(self) -> bool:
        """A criterion that can be below 0 has no percentages, but a difference per sample."""
        return self.row.compared_by == "difference"

    @property
    def unfit(self) -> str:
        """Why an end may not be comparable."""
        return "collapsed" if self.row.has_covariances else "other_k"

    def unit(self, values: Any) -> Any:
        """What an excess of 1 over each of these values comes to."""
        return self.n if self.is_per_sample else values

    def ceiling(self, values: Any) -> Any:
        """The highest values that count as equal to these."""
        return values + self.row.rounding * self.unit(values)


@dataclass(frozen=True)
class Target:
    """The best found, which runs are measured against."""

    best: float
    gauge: Gauge

    def excess(self, values: np.ndarray | float) -> np.ndarray:
        """How far above the best, as a fraction of it or per sample."""
        row = self.gauge.row
        with np.errstate(invalid="ignore"):  # with no comparable run, the best is infinite
            above = row.excess(values, self.best, self.gauge.n)
        return np.where(above > row.rounding, above, 0.0)

    def met(self, ends: Ends, success: str) -> np.ndarray:
        """Which runs succeed, by one of SUCCESSES."""
        if success == "classes":
            return ends.centroid_index == 0
        allowed = NEARLY if success == "near" else 0.0
        return ends.comparable & (self.excess(ends.criterion) <= allowed)

    def mean_excess(self, ends: Ends) -> float | None:
        values = ends.criterion[ends.comparable]
        return float(self.excess(values).mean()) if len(values) else None


@dataclass(frozen=True)
class Rate:
    hits: int
    count: int

    @classmethod
    def of(cls, met: np.ndarray) -> Rate:
        return cls(int(met.sum()), len(met))

    @property
    def share(self) -> float:
        return self.hits / self.count

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, which is not empty at 0% and 100%, as the usual one is."""
        misses, square = self.count - self.hits, Z_95**2
        middle = (self.hits + square / 2) / (self.count + square)
        half = Z_95 * math.sqrt(self.hits * misses / self.count + square / 4)
        half /= self.count + square
        return (middle - half if self.hits else 0.0, middle + half if misses else 1.0)


def chance_within(share: float, tries: np.ndarray) -> np.ndarray:
    """The chance that at least one of so many independent starts succeeds."""
    return 1 - (1 - share) ** tries


def tries_for(share: float, chance: float) -> int | None:
    """The fewest starts with at least that chance of one success, if any number will do."""
    if share in (0, 1):
        return int(share) or None
    return math.ceil(math.log1p(-chance) / math.log1p(-share) - 1e-9)

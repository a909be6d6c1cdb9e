"""Runs side by side: the one criterion that can judge them all, and who ends lowest by it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from cmeans.analysis.scores import purity
from cmeans.analysis.verdict import SAME
from cmeans.engine import ALGORITHMS, History, Stage
from cmeans.experiment import PlannedStage
from cmeans.experiment.comparison import is_like_k_means

# A criterion's name, and the values of the settings in its formula: J_m is another sum for each m.
Measure = tuple[str, tuple[object, ...]]
JC: Measure = ("jc", ())


def measures_of(stages: Iterable[Stage | PlannedStage]) -> set[Measure]:
    rows = ((ALGORITHMS[stage.algorithm], stage.settings) for stage in stages)
    return {
        (row.criterion, tuple(settings[name] for name in row.criterion_settings))
        for row, settings in rows
    }


@dataclass(frozen=True)
class Ranking:
    criterion: str
    values: tuple[float, ...]  # where each run ends
    rounding: float  # values this close count as equal: relatively, or else per sample
    per: int = 0  # the number of samples, for a criterion that is compared by its difference
    is_fair: bool = True  # whether the lowest is the best, by the aim of every run

    @classmethod
    def of(cls, histories: Sequence[History]) -> Ranking:
        """By their own criterion if they share one throughout, and otherwise by J_c."""
        measures = measures_of(stage for history in histories for stage in history.stages)
        rows = [ALGORITHMS[history.algorithm] for history in histories]
        if len(measures) > 1:
            is_fair = all(map(is_like_k_means, rows))
            return cls("jc", tuple(history.jc for history in histories), SAME, 0, is_fair)
        ends = tuple(history.criterion for history in histories)
        per = len(histories[0].labels) if rows[0].compared_by == "difference" else 0
        # An algorithm with no start does not search for a low value, but only reports one.
        is_fair = all(row.has_start for row in rows)
        is_fair &= not any(history.stages[-1].collapsed for history in histories)
        return cls(measures.pop()[0], ends, max(row.rounding for row in rows), per, is_fair)

    @property
    def lowest(self) -> list[int]:
        """The places of the runs that end at the least value, within rounding."""
        least = min(self.values)
        leeway = self.rounding * (self.per or least)
        return [place for place, value in enumerate(self.values) if value <= least + leeway]


def accuracies(histories: Sequence[History], classes: np.ndarray | None) -> list[float]:
    """One for each run, or none if no sample has a known class."""
    if classes is None or classes.max(initial=-1) < 0:
        return []
    return [purity(history.labels, classes) for history in histories]


def winners(histories: Sequence[History], classes: np.ndarray | None) -> list[int]:
    """The places of the best runs: by a fair criterion, or else by accuracy, or else all."""
    if (ranking := Ranking.of(histories)).is_fair:
        return ranking.lowest
    scores = accuracies(histories, classes) or [0.0] * len(histories)
    return [place for place, score in enumerate(scores) if score == max(scores)]

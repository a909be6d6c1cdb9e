"""Runs side by side: the one criterion that can judge them all, and who ends lowest by it."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from cmeans.analysis.starts.success import ROUNDING
from cmeans.engine import ALGORITHMS, History, Stage
from cmeans.experiment import PlannedStage

Measure = tuple[str, float | None]  # a criterion's name and its m; J_m is another sum for each m
JC: Measure = ("jc", None)


def measures_of(stages: Iterable[Stage | PlannedStage]) -> set[Measure]:
    return {(ALGORITHMS[s.algorithm].criterion, s.settings.get("m")) for s in stages}


@dataclass(frozen=True)
class Ranking:
    criterion: str
    values: tuple[float, ...]  # where each run ends

    @classmethod
    def of(cls, histories: Sequence[History]) -> Ranking:
        """By their own criterion if they share one throughout, and otherwise by J_c."""
        measures = measures_of(stage for history in histories for stage in history.stages)
        if len(measures) == 1:
            return cls(measures.pop()[0], tuple(history.criterion for history in histories))
        return cls("jc", tuple(history.jc for history in histories))

    @property
    def rounding(self) -> float:
        return ROUNDING[self.criterion]

    @property
    def lowest(self) -> list[int]:
        """The places of the runs that end at the least value, within rounding."""
        least, tolerance = min(self.values), self.rounding
        return [i for i, v in enumerate(self.values) if math.isclose(v, least, rel_tol=tolerance)]

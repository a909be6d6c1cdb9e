"""Runs side by side: the one criterion that can judge them all, and who ends lowest by it."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from cmeans.analysis.verdict import SAME
from cmeans.engine import ALGORITHMS, History, Stage
from cmeans.experiment import PlannedStage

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
    rounding: float  # values this close, relatively, count as equal

    @classmethod
    def of(cls, histories: Sequence[History]) -> Ranking:
        """By their own criterion if they share one throughout, and otherwise by J_c."""
        measures = measures_of(stage for history in histories for stage in history.stages)
        if len(measures) == 1:
            rounding = max(ALGORITHMS[history.algorithm].rounding for history in histories)
            ends = tuple(history.criterion for history in histories)
            return cls(measures.pop()[0], ends, rounding)
        return cls("jc", tuple(history.jc for history in histories), SAME)

    @property
    def lowest(self) -> list[int]:
        """The places of the runs that end at the least value, within rounding."""
        least, tolerance = min(self.values), self.rounding
        return [i for i, v in enumerate(self.values) if math.isclose(v, least, rel_tol=tolerance)]

"""The whole run, as the writer of a caption sees it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from cmeans.data.dataset import Dataset
from cmeans.engine import History, Stage, Step
from cmeans.text import Words


@dataclass(frozen=True, eq=False)
class Story:
    history: History
    dataset: Dataset
    start: str  # the name of the start
    t: Words  # about the algorithm whose step is told
    _steps: dict[str, list[int]] = field(default_factory=dict, init=False)
    _wanted: list[int] = field(default_factory=list, init=False)

    def steps_of(self, phase: str) -> list[int]:
        """The steps with that phase. They are kept, because a history can have millions."""
        if phase not in self._steps:
            self._steps[phase] = np.flatnonzero(self.history.phases == phase).tolist()
        return self._steps[phase]

    def step_before(self, step: Step) -> Step:
        """While the steps that are asked about rise, each costs only what changed in between."""
        self._wanted.append(step.index - 1)
        return next(self._walk)

    @cached_property
    def _walk(self) -> Iterator[Step]:
        return self.history.walk(iter(self._wanted.pop, None))


def stage_at(history: History, step: int) -> Stage:
    return [stage for stage in history.stages if stage.first_step <= step][-1]


def last_steps(history: History) -> list[int]:
    """Where each stage ends."""
    return [stage.first_step - 1 for stage in history.stages[1:]] + [len(history) - 1]

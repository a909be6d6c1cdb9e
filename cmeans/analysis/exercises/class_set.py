"""A class set: different fresh exercises that all take the same amount of work.

Its sheets and its key are made apart, perhaps weeks apart. So a set must always hold the same
exercises, in the same order.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from cmeans.analysis.exercises.exercise import Exercise
from cmeans.analysis.exercises.making import Assignment, fresh_size

MOST_SHEETS, MOST_SETS = 500, 999
NUMBERS_PER_SET = 100_000  # the rarest workload fills a set with about a third of these


class Workload(NamedTuple):
    n: int
    k: int
    steps: int  # rounds, or moves
    values: int  # squared distances, or ρ values

    @classmethod
    def of(cls, exercise: Exercise) -> Workload:
        questions, is_batch = exercise.run_questions, exercise.method == "batch"
        # The last member of a cluster cannot leave it, which takes no arithmetic to see.
        visits = sum(
            is_batch or int(question.before.sizes[question.before.labels[sample]]) > 1
            for question in questions
            for sample in question.visits
        )
        steps = len(questions) if is_batch else exercise.moves
        return cls(exercise.dataset.n, exercise.k, steps, exercise.k * visits)


# Every workload that fresh k-means exercises have, and the most common ones of transfers.
WORKLOADS = {
    "batch": (
        Workload(7, 2, 3, 42),
        Workload(7, 2, 4, 56),
        Workload(9, 3, 3, 81),
        Workload(9, 3, 4, 108),
    ),
    "transfer": (
        Workload(6, 2, 2, 20),
        Workload(6, 2, 3, 26),
        Workload(8, 3, 2, 42),
        Workload(8, 3, 3, 48),
    ),
}


@lru_cache(maxsize=30_000)
def _workload(number: int, method: str) -> Workload:
    """Remembered, so that the key need not search for what the sheets have found."""
    return Workload.of(Assignment("fresh", method, number).make())


@dataclass(frozen=True)
class ClassSet:
    method: str = "batch"
    level: int = 0  # in the method's `WORKLOADS`
    count: int = 30
    number: int = 1  # another number gives other exercises

    @property
    def workload(self) -> Workload:
        return WORKLOADS[self.method][self.level]

    def exercises(self) -> Iterator[tuple[Assignment, Exercise]]:
        """A greater `count` adds exercises at the end, and changes none."""
        return itertools.islice(self._all(), self.count)

    def _all(self) -> Iterator[tuple[Assignment, Exercise]]:
        wanted, taken = self.workload, set()
        for number in itertools.count(self.number * NUMBERS_PER_SET):
            if fresh_size(number, self.method) != (wanted.n, wanted.k):
                continue
            if _workload(number, self.method) == wanted:
                assignment = Assignment("fresh", self.method, number)
                exercise = assignment.make()
                if (points := frozenset(exercise.experiment.source.points)) not in taken:
                    taken.add(points)
                    yield assignment, exercise

"""An exercise: a small run, cut into the questions that a student answers one by one."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from cmeans.analysis.exercises.rounding import mean_places, places_for
from cmeans.engine import TIE, Rows, Step, transfer_costs
from cmeans.experiment.model import Performed
from cmeans.text import Message

METHODS = ("batch", "transfer")
MOST_DECIMALS = 6


@dataclass(frozen=True, eq=False)
class Question:
    """A round of the batch method, the search for the next transfer, or why a sample stays."""

    before: Step
    after: Step
    costs: np.ndarray  # n × k: squared distances, or ρ
    visits: list[int]  # the samples to be looked at, in order; the one that moves comes last
    is_last: bool  # nothing changes
    stayer: int | None = None  # the sample whose ρ values are to show why it stays

    @property
    def mover(self) -> int | None:
        return self.visits[-1] if self.after.phase == "move" else None


def are_close(costs: np.ndarray, margin: float) -> bool:
    low, high = np.sort(costs)[:2]
    return bool(high - low <= margin * high)


def decimals_of(values: np.ndarray) -> int | None:
    """How many decimals it takes to write all the values, unless that is too many."""
    enough = (p for p in range(MOST_DECIMALS + 1) if np.allclose(values.round(p), values, 1e-14, 0))
    return next(enough, None)


class Exercise(Performed):
    """A run, its questions, and how its numbers are written."""

    @property
    def method(self) -> str:
        return self.history.algorithm

    @property
    def k(self) -> int:
        return self.history.k

    @cached_property
    def run_questions(self) -> list[Question]:
        """A question for each round or move of the run."""
        return list(self._rounds() if self.method == "batch" else self._moves())

    @property
    def moves(self) -> int:
        return sum(question.mover is not None for question in self.run_questions)

    @cached_property
    def questions(self) -> list[Question]:
        """A run with no transfer could be answered by a guess, so its reasons are asked for."""
        is_still = self.method == "transfer" and not self.moves
        return [*self.run_questions, *(self._reasons(self.run_questions[-1]) if is_still else ())]

    def _reasons(self, last: Question) -> Iterator[Question]:
        """For each cluster that could lose a sample, the one that comes closest to leaving."""
        for cluster in np.flatnonzero(last.before.sizes > 1):
            members = np.flatnonzero(last.before.labels == cluster)
            costs = last.costs[members]
            losses = np.delete(costs, cluster, axis=1).min(axis=1) - costs[:, cluster]
            sample = int(members[np.argmax(losses <= losses.min() + TIE * costs.max())])
            yield replace(last, visits=[sample], stayer=sample)

    def _rounds(self) -> Iterator[Question]:
        steps, X = list(self.history), self.dataset.X
        for index in range(0, len(steps) - 1, 2):
            before, after = steps[index], steps[min(index + 2, len(steps) - 1)]
            distances = np.square(X[:, None] - before.centers).sum(axis=2)
            yield Question(before, after, distances, list(range(len(X))), after.phase == "assign")

    def _moves(self) -> Iterator[Question]:
        history, n, first = self.history, self.dataset.n, 0
        before = history[int(np.isin(history.phases, ("move", "stay", "sweep")).argmax()) - 1]
        for after in history.walk([*np.flatnonzero(history.phases == "move"), -1]):
            is_last = after.phase != "move"
            count = n if is_last else (after.event.sample - first) % n + 1
            visits = [(first + place) % n for place in range(count)]
            costs = transfer_costs(self.dataset.X, before.labels, self.k)
            yield Question(before, after, costs, visits, is_last)
            before, first = after, (visits[-1] + 1) % n

    def close_calls(self, margin: float = TIE) -> list[int]:
        """The samples whose two least costs, at some question, are within this fraction."""
        close = {
            sample
            for question in self.questions
            for sample in question.visits
            if are_close(question.costs[sample], margin)
        }
        return sorted(close)

    @property
    def has_empty_cluster(self) -> bool:
        return any(not step.sizes.all() for step in self.history[1:])

    @property
    def notes(self) -> list[Message]:
        """The rules for cases that a textbook would avoid, where this exercise has them."""
        notes = [Message(f"exercises.empty.{self.method}")] * self.has_empty_cluster
        tied = [self.dataset.name(sample) for sample in self.close_calls()]
        return notes + [Message(f"exercises.tie.{self.method}", samples=tied)] * bool(tied)

    @property
    def starts(self) -> list[str]:
        """The starting centers, in the order that numbers the clusters."""
        starts, init = [*map(self.point, self.history[0].centers)], self.experiment.init
        if not isinstance(init, Rows):
            return starts
        return [f"{self.dataset.name(row)} = {z}" for row, z in zip(init.rows, starts, strict=True)]

    def places(self, state: Step, cluster: int) -> np.ndarray:
        """The fewest decimals to which each coordinate of a cluster's mean may be rounded."""
        X = self.dataset.X
        sizes = np.abs(X[state.labels == cluster]).max(axis=0, initial=0)
        return np.array([*map(mean_places, np.ptp(X, axis=0), sizes)])

    @cached_property
    def _written_places(self) -> int:
        ranges = np.ptp(self.dataset.X, axis=0)
        return max(self._decimals + 1, max(map(places_for, ranges)) + 2)

    @cached_property
    def _decimals(self) -> int:
        starts = self.history[0].centers.round(MOST_DECIMALS)
        return decimals_of(np.vstack([self.dataset.X, starts])) or 0

    def write(self, value: float) -> str:
        """A coordinate: exactly if that is short, and as a fraction if the data is whole."""
        places = self._written_places
        text = f"{round(value, places) + 0.0:.{places}f}".rstrip("0").rstrip(".")
        if self._decimals == 0 and abs(float(text) - value) > 1e-9 and abs(value) < 1000:
            text = str(Fraction(value).limit_denominator(self.dataset.n))
        return text.replace("-", "−")

    def point(self, point: np.ndarray) -> str:
        inner = ", ".join(map(self.write, point.tolist()))
        return f"({inner})" if len(point) > 1 else inner

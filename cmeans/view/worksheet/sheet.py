"""One step with the step before it, and how its numbers are written in TeX."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from cmeans.data.dataset import Dataset
from cmeans.engine import History, Stage, Step
from cmeans.text import Words, number
from cmeans.view.markup import Html, swatch, tag
from cmeans.view.projection import digits_needed
from cmeans.view.worksheet.metrics import Metric, metric_of
from cmeans.view.worksheet.story import last_steps, stage_at

ALL_ROWS_UP_TO = 30
CHOSEN_ROWS = 10
MOST_CLUSTERS = 8  # that are written out
MOST_FEATURES = 4
_SEARCHED_VALUES = 400_000  # samples × clusters × features, in the search for close calls
_ROWS_AT_ONCE = 10_000  # all n × k memberships can take hundreds of MB


class Formulas(tuple[str, ...]):
    """Lines of TeX. They hold numbers and symbols only, never a user's text."""


Block = Html | Formulas


def tex(value: float, digits: int = 4) -> str:
    plain = number(float(value), digits).replace(",", "").replace("−", "-")
    return re.sub(r"e\+?(-?)0*(\d+)", r"{\\times}10^{\1\2}", plain)


def abridged(terms: Iterable[str], count: int, joint: str = " + ") -> str:
    """The first terms of `count`, with dots for any that are left out."""
    written = list(terms)
    return joint.join([*written, r"\dots"] if len(written) < count else written)


@dataclass(frozen=True, eq=False)
class Sheet:
    dataset: Dataset
    history: History
    before: Step
    step: Step
    picked: int | None  # the sample that the user clicked on
    t: Words  # about the step's algorithm

    @classmethod
    def at(
        cls, dataset: Dataset, history: History, index: int, t: Words, picked: int | None = None
    ) -> Sheet:
        before, step = history.walk([max(index - 1, 0), index])
        known = picked is not None and 0 <= picked < dataset.n
        return cls(
            dataset, history, before, step, picked if known else None, t.about(step.algorithm)
        )

    @cached_property
    def stage(self) -> Stage:
        return stage_at(self.history, self.step.index)

    @property
    def settings(self) -> dict[str, Any]:
        return self.stage.settings

    @property
    def has_converged(self) -> bool:
        """Whether this is the step at which its stage converged."""
        return self.stage.stop_reason == "converged" and self.step.index in last_steps(self.history)

    @cached_property
    def changed(self) -> np.ndarray:
        """The samples that had a cluster before this step, and now have another."""
        old, new = self.before, self.step
        return np.flatnonzero((old.labels >= 0) & (old.ids[old.labels] != new.ids[new.labels]))

    @cached_property
    def searched(self) -> np.ndarray:
        """All samples, or as many as can be looked through between two key presses."""
        size = max(ALL_ROWS_UP_TO, min(5_000, _SEARCHED_VALUES // (self.step.centers.size or 1)))
        n = self.dataset.n
        return np.arange(min(n, size)) * n // min(n, size)

    @cached_property
    def rows(self) -> list[int]:
        """All samples, or else the picked one, the visited one, some that changed, close calls."""
        if self.dataset.n <= ALL_ROWS_UP_TO:
            return list(range(self.dataset.n))
        nearest = np.sort(self.distances(self.searched, self.step), axis=1)[:, :2]
        closeness = nearest[:, 0] / np.maximum(nearest[:, -1], np.finfo(float).tiny)
        close = self.searched[np.argsort(-closeness, kind="stable")[:CHOSEN_ROWS]]
        visited = getattr(self.step.event, "sample", None)
        wanted = [self.picked, visited, *self.changed[: CHOSEN_ROWS - 3], *close]
        return list(dict.fromkeys(int(row) for row in wanted if row is not None))[:CHOSEN_ROWS]

    @property
    def focus(self) -> int:
        """The sample whose arithmetic is written out."""
        if self.picked is not None:
            return self.picked
        if len(self.changed):
            return int(self.changed[0])
        # A sample that lies on its center would be a poor example.
        return self.rows[int((self.distances(self.rows, self.step).min(axis=1) > 0).argmax())]

    @property
    def metric(self) -> Metric:
        return metric_of(self.step.algorithm)

    @property
    def has_memberships(self) -> bool:
        """Whether samples are shared among clusters at this step."""
        return self.step.memberships_of(slice(0, 1)) is not None

    def memberships(self, rows: Sequence[int] | np.ndarray) -> np.ndarray:
        """Of these rows alone. All n × k of them can take hundreds of MB."""
        found = self.step.memberships_of(np.asarray(rows))
        assert found is not None
        return found

    def total_weights(self, power: float = 1) -> np.ndarray:
        """For each cluster, the sum of all samples' memberships to that power."""
        n = self.dataset.n
        parts = np.split(np.arange(n), range(_ROWS_AT_ONCE, n, _ROWS_AT_ONCE))
        return np.sum([(self.memberships(rows) ** power).sum(axis=0) for rows in parts], axis=0)

    def distances(self, rows: Sequence[int] | np.ndarray, state: Step) -> np.ndarray:
        """From `rows` to the centers of `state`, by the algorithm's metric."""
        return self.metric.measure(self.dataset.X[rows][:, None] - state.centers)

    @cached_property
    def _sizes_and_digits(self) -> tuple[np.ndarray, np.ndarray]:
        X = self.dataset.X[self.searched, :MOST_FEATURES]
        return np.abs(X).max(axis=0), digits_needed(X)

    def coordinates(self, point: np.ndarray) -> list[tuple[float, int]]:
        """The first coordinates, rid of rounding noise around 0, and the digits each needs."""
        sizes, digits = self._sizes_and_digits
        values = point[:MOST_FEATURES]
        values = np.where(np.abs(values) < 1e-13 * sizes, 0.0, values)
        return list(zip(values.tolist(), digits.tolist(), strict=True))

    def point(self, point: np.ndarray) -> str:
        inner = abridged((tex(*pair) for pair in self.coordinates(point)), len(point), r",\,")
        return f"({inner})" if len(point) > 1 or inner.startswith("-") else inner

    def plain_point(self, point: np.ndarray) -> str:
        parts = [number(*pair).replace(",", "") for pair in self.coordinates(point)]
        inner = ", ".join(parts + ["…"] * (len(parts) < len(point)))
        return f"({inner})" if len(point) > 1 else inner

    def distance(self, sample: int, state: Step, cluster: int) -> str:
        """A distance with the numbers put in: (2 − 5)² + (10 − 8)²."""
        form = "{{" + self.metric.term + "}}"  # TeX breaks no line within braces
        terms = (form.format(*pair) for pair in self.operands(sample, state, cluster))
        return abridged(terms, self.dataset.d)

    def operands(self, sample: int, state: Step, cluster: int) -> list[tuple[str, str]]:
        """For the first features, the two sides of x − z."""
        x, z = self.coordinates(self.dataset.X[sample]), self.coordinates(state.centers[cluster])
        return [
            (tex(*a), f"({tex(*b)})" if b[0] < 0 else tex(*b)) for a, b in zip(x, z, strict=True)
        ]

    def say(self, key: str, **values: Any) -> Html:
        return tag("p", self.t(key, **values))

    def introduce(self, sample: int) -> Html:
        key = "picked" if sample == self.picked else "sample"
        values = {"name": self.dataset.name(sample), "x": self.plain_point(self.dataset.X[sample])}
        return tag("p", tag("b", self.t(f"worksheet.{key}", **values)))

    def cluster(self, state: Step, cluster: int) -> Html:
        name = self.t("player.ui.cluster", number=numeral(state, cluster))
        return swatch(int(state.ids[cluster]), name)


def numeral(state: Step, cluster: int) -> int:
    """A cluster's number on screen."""
    return int(state.ids[cluster]) + 1


def center(state: Step, cluster: int) -> str:
    return f"z_{{{numeral(state, cluster)}}}"


def cheapest(costs: np.ndarray, *wanted: int, most: int = 4) -> list[int]:
    """In their own order: the `wanted` clusters, filled up with those that cost least."""
    order = [*(int(j) for j in wanted if j >= 0), *np.argsort(costs, kind="stable").tolist()]
    return sorted(list(dict.fromkeys(order))[:most])

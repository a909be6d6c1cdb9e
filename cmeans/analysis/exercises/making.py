"""Where exercises come from: textbooks, a seed, or a lecturer's table.

docs/exercises.md is the contract for their links. So `_fresh` must always make the same
exercise from a seed.
"""

from __future__ import annotations

import itertools
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cmeans.analysis.exercises.exercise import (
    METHODS,
    MOST_DECIMALS,
    Exercise,
    are_close,
    decimals_of,
)
from cmeans.analysis.exercises.typed_start import StartReader
from cmeans.data.dataset import Dataset
from cmeans.data.examples import Points, Source, as_points, axis_names
from cmeans.data.reading import Table
from cmeans.engine import Rows
from cmeans.engine.stream import uniforms
from cmeans.experiment import Experiment, Query
from cmeans.experiment.link import SEED, knob_params
from cmeans.experiment.model import PlannedStage
from cmeans.experiment.params import MAX_POINTS, Choice, Matrix, Number, Several, Text
from cmeans.text import InputError

# The data set and the starting rows, from 0.
TEXTBOOK = {
    "five-points": ("five-points", (0, 1)),
    "one-dimension": ("one-dimension", (4, 1)),
    "eight-points": ("eight-points", (0, 3, 6)),
    "twenty-points": ("twenty-points", (0, 1)),
    "watermelon-27": ("watermelon", (5, 11, 26)),
    "watermelon-24": ("watermelon", (5, 11, 23)),
}
MOST_SAMPLES, MOST_FEATURES, MOST_CLUSTERS, MOST_QUESTIONS = 40, 4, 5, 25
LARGEST = 1e12
_EVERY_VISIT_UP_TO = 10  # samples; the solution of a larger exercise shows the moves alone
# No choice in a fresh exercise is closer than this, so rounding cannot change the outcome.
_CLEAR = 0.0301


@dataclass(frozen=True)
class Assignment:
    """Names an exercise completely, as a link does."""

    name: str = "five-points"  # of a textbook exercise, "fresh" or "own"
    method: str = "batch"
    seed: int = 1
    points: Points = ()
    names: tuple[str, ...] = ()
    rows: tuple[int, ...] = ()  # from 1, as in the link
    centers: Points = ()
    features: tuple[str, ...] = ()  # the columns' names

    @classmethod
    def read(cls, query: Query) -> Assignment:
        name = query.get("exercise", Choice((*TEXTBOOK, "fresh", "own")), cls.name)
        named = cls(name, query.get("ex_method", Choice(METHODS), cls.method))
        if name == "fresh":
            return replace(named, seed=query.get("ex_seed", SEED, cls.seed))
        params = {field: knob_params()[field] for field in ("points", "names")}
        params |= {"rows": Several(Number(1, MAX_POINTS), 100), "centers": Matrix(100)}
        params["features"] = Several(Text(), 100)
        own = {field: query.get(f"ex_{field}", param, ()) for field, param in params.items()}
        return replace(named, **own) if name == "own" else named

    @property
    def options(self) -> dict[str, Any]:
        """What `read` reads. None stands for a parameter that must be left out."""
        own = ("points", "names", "features", "rows", "centers") if self.name == "own" else ()
        options = {"exercise": self.name, "ex_method": self.method}
        seed = {"ex_seed": self.seed} if self.name == "fresh" else {}
        return options | seed | {f"ex_{field}": getattr(self, field) or None for field in own}

    def make(self) -> Exercise:
        if self.name == "fresh":
            return _fresh(self.seed, self.method)
        if self.name == "own":
            return _own(self)
        data, rows = TEXTBOOK[self.name]
        # The transfers go on from where the book's batch run ends.
        methods = METHODS if self.method == "transfer" else METHODS[:1]
        return _exercise(Source(data), Source(data).load().n, Rows(rows), *methods)


def _exercise(source: Source, n: int, start: Rows | Points, *methods: str) -> Exercise:
    stages = tuple(
        PlannedStage.of(method, record_stays=n <= _EVERY_VISIT_UP_TO) for method in methods
    )
    k = len(start.rows if isinstance(start, Rows) else start)
    return Exercise.of(Experiment(source, k, stages, start))


def _numbered(n: int) -> tuple[str, ...]:
    return tuple(f"x{row + 1}" for row in range(n))


def fresh_size(seed: int, method: str) -> tuple[int, int]:
    """How many samples and clusters a fresh exercise has."""
    k = 3 if seed % 3 == 0 else 2
    return 2 * k + 2 + (method == "batch"), k


def _fresh(seed: int, method: str) -> Exercise:
    """The first draw that takes three or four questions, with no close call or empty cluster."""
    n, k = fresh_size(seed, method)
    for draw in itertools.count():
        X = (10 * uniforms(seed, draw, f"exercise-{method}", (n, 2))).astype(int)
        points = as_points(X)
        distances = np.square(X[:, None] - X[:k]).sum(axis=2)
        if len(set(points)) == n and not any(are_close(row, _CLEAR) for row in distances):
            source = Source("points", points=points, names=_numbered(n))
            exercise = _exercise(source, n, Rows(tuple(range(k))), method)
            clear = not exercise.has_empty_cluster and not exercise.close_calls(_CLEAR)
            if clear and len(exercise.run_questions) in (3, 4):
                break
    return exercise


def _check_size(n: int, d: int) -> None:
    if n > MOST_SAMPLES:
        raise InputError("exercises.refuse.samples", count=n, limit=MOST_SAMPLES)
    if d > MOST_FEATURES:
        raise InputError("exercises.refuse.features", count=d, limit=MOST_FEATURES)


def _own(given: Assignment) -> Exercise:
    if not given.points:
        raise InputError("exercises.refuse.no_table")
    n, k = len(given.points), len(given.rows or given.centers)
    _check_size(n, len(given.points[0]))
    if not 2 <= k <= MOST_CLUSTERS:
        raise InputError("exercises.refuse.clusters", count=k, limit=MOST_CLUSTERS)
    for value in itertools.chain(*given.points, *given.centers):
        if abs(value) >= LARGEST or decimals_of(np.array(value)) is None:
            raise InputError("exercises.refuse.digits", value=repr(value), limit=MOST_DECIMALS)
    names = given.names if len(given.names) == n else _numbered(n)
    start = Rows(tuple(row - 1 for row in given.rows)) if given.rows else given.centers
    exercise = _exercise(Source("points", points=given.points, names=names), n, start, given.method)
    if (count := len(exercise.questions)) > MOST_QUESTIONS:
        raise InputError("exercises.refuse.long", count=count, limit=MOST_QUESTIONS)
    if len(given.features) != exercise.dataset.d:
        return exercise
    return replace(exercise, dataset=replace(exercise.dataset, features=given.features))


def _assignment(dataset: Dataset, method: str, X: np.ndarray, k: int) -> Assignment:
    """An assignment that has no start yet. Names that a link gives anyway are left out."""
    if 2 <= k == dataset.n:
        raise InputError("exercises.refuse.all_alone", count=k)
    names = () if dataset.names is None else tuple(map(str, dataset.names))
    names = () if names == _numbered(dataset.n) else names
    features = () if dataset.features == axis_names(dataset.d) else dataset.features
    return Assignment("own", method, points=as_points(X), names=names, features=features)


def from_table(dataset: Dataset, start: str, method: str, table: Table | None = None) -> Assignment:
    """`start` lists samples, by name or by row, or centers. `table` is what `dataset` came from.

    Rows are the table's, so those that were left out count too, also in the names x1, x2, …
    """
    _check_size(dataset.n, dataset.d)
    rows = list(range(dataset.n)) if dataset.rows is None else dataset.rows.tolist()
    names = list(_numbered(rows[-1] + 1 if table is None else len(table.frame)))
    if table is not None and table.name is not None:
        names = table.text(table.name).tolist()
    if dataset.names is None:
        dataset = replace(dataset, names=[names[row] for row in rows])
    for sample, row in enumerate(rows):
        names[row] = dataset.name(sample)
    if table is not None and not table.decisions["header"].value:
        dataset = replace(dataset, features=axis_names(dataset.d))
    entries = StartReader(dataset, rows, names).read(start)
    own = _assignment(dataset, method, dataset.X, len(entries))
    samples = tuple(entry + 1 for entry in entries if isinstance(entry, int))
    if len(samples) == len(entries):
        return replace(own, rows=samples)
    centers = tuple(own.points[entry] if isinstance(entry, int) else entry for entry in entries)
    return replace(own, centers=centers)


def from_run(dataset: Dataset, experiment: Experiment, method: str) -> Assignment:
    """The data and the start of a run, rounded where they have too many digits for a pencil."""
    if not dataset.n:
        raise InputError("exercises.refuse.no_table")
    _check_size(dataset.n, dataset.d)
    X, centers = dataset.X, experiment.restarted_with().record(dataset)[0].centers
    ranges = np.ptp(X, axis=0)
    span = float(ranges.max()) or 1.0
    # Each column keeps three digits of its own range.
    enough = np.clip(2 - np.floor(np.log10(np.where(ranges, ranges, span))), 0, MOST_DECIMALS)
    written = [decimals_of(column) for column in X.T]
    places = np.array([e if w is None else w for w, e in zip(written, enough, strict=True)])
    own = _assignment(dataset, method, _round(X, places), len(centers))
    on_sample = np.abs(centers[:, None] - X).max(axis=2) <= 1e-12 * span
    rows = tuple((on_sample.argmax(axis=1) + 1).tolist())
    if on_sample.any(axis=1).all() and len(set(rows)) == len(rows):
        return replace(own, rows=rows)
    return replace(own, centers=as_points(_round(centers, np.maximum(places, enough))))


def _round(points: np.ndarray, places: np.ndarray) -> np.ndarray:
    return np.transpose([column.round(int(p)) for column, p in zip(points.T, places, strict=True)])

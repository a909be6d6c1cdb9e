"""Turns `init` and `k`, as a caller gives them, into a start that the kernels can place."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from cmeans.engine.clock import Deadline
from cmeans.engine.run.state import Run
from cmeans.engine.samples import Samples, as_numbers, check_values, largest_value
from cmeans.engine.settings import check_name, check_whole, shown
from cmeans.engine.starts.methods import count_distinct, with_means
from cmeans.engine.starts.seeding import Picks, Weights
from cmeans.engine.starts.table import GIVEN_CENTERS, START_METHODS, method_number, place_once
from cmeans.engine.stream import stream_key
from cmeans.text import InputError, Message


def _whole_numbers(name: str, values: Any) -> tuple[int, ...]:
    if not np.iterable(values):
        raise InputError("engine.not_a_list", name=name, value=shown(values))
    if isinstance(values, np.ndarray):
        values = values.tolist()
    return tuple(v if type(v) is int and 0 <= v < 2**31 else check_whole(name, v, 0, 2**31 - 1)
                 for v in values)  # fmt: skip


@dataclass(frozen=True)
class Rows:
    """Start with the centers on these samples."""

    rows: tuple[int, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "rows", _whole_numbers("rows", self.rows))


@dataclass(frozen=True)
class Partition:
    """Start from the means of this partition, which gives each sample a cluster from 0 to k−1."""

    labels: tuple[int, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "labels", _whole_numbers("labels", self.labels))


@dataclass(frozen=True, eq=False)
class CheckedStart:
    name: str  # the method's, or how the start is given: "rows", "groups" or "centers"
    k: int  # as asked for
    size: int  # the number of starting centers
    method: int  # see `place_centers`
    seed: int
    given: np.ndarray | None = None  # the centers, or whatever else the method needs
    rows: tuple[int, ...] | None = None
    weights: Weights | None = None  # see `StartMethod`

    def new_run(self, samples: Samples) -> Run:
        """A Run from which `place_centers` can start the run of any number."""
        run = Run(samples, self.size)
        run.start.method, run.start.stream.key = self.method, stream_key(self.seed, "start")
        if self.given is not None:
            run.start.set(given=self.given, rows=np.array(self.rows or [-1] * self.size, np.int32))
        return run

    def placed(self, samples: Samples, number: int, deadline: Deadline) -> Run:
        run = self.new_run(samples)
        run.clock.follow(deadline)
        place_once(run, number)
        return run

    def seeding_of(self, samples: Samples, placed: Run) -> Picks:
        if self.weights is None:
            return Picks(samples.X)
        return Picks(samples.X, tuple(placed.clusters.put_on.tolist()), self.weights)


def read_start(
    samples: Samples, k: Any, init: Any, seed: int, *, size: int | None = None, free: bool = False
) -> CheckedStart:
    """Check a start. If `free`, the number of centers (`size`, or as given) need not be k."""
    k = None if k is None else check_whole("k", k, 1)
    if isinstance(init, str):
        method = START_METHODS[check_name("init", init, START_METHODS)]
        if k is None:
            raise InputError("engine.k_missing", init=init)
        size = size or k
        check_count(samples, k, size)
        given = method.given(samples, size, seed) if method.given else None
        return CheckedStart(
            method.name, k, size, method_number(method.place), seed, given, weights=method.weights
        )
    centers = _given_centers(samples, init)
    if k is not None and k != len(centers) and not free:
        raise InputError("engine.k_differs", k=k, count=len(centers))
    k = k or len(centers)
    check_count(samples, k, len(centers))
    rows = init.rows if isinstance(init, Rows) else None
    place = method_number(GIVEN_CENTERS.place)
    return CheckedStart(name_of_start(init), k, len(centers), place, seed, centers, rows)


def name_of_start(init: Any) -> str:
    """The method's name, or else how the start is given: rows, groups or centers."""
    if isinstance(init, str):
        return init
    return {Rows: "rows", Partition: "groups"}.get(type(init), "centers")


def check_count(samples: Samples, k: int, size: int) -> None:
    n = len(samples.X)
    if k > n:
        raise InputError("engine.k_too_large", k=k, n=n)
    distinct = count_distinct(samples.X, min(max(k, size), n))
    if distinct < k:
        raise InputError("engine.few_distinct", k=k, count=distinct)
    if distinct < size:
        raise InputError("engine.start_too_large", size=size, most=distinct)


def _given_centers(samples: Samples, init: Any) -> np.ndarray:
    X = samples.X
    if isinstance(init, Rows):
        if not init.rows:
            raise InputError("engine.no_rows")
        if max(init.rows) >= len(X):
            raise InputError("engine.no_such_row", row=max(init.rows) + 1, n=len(X))
        if len(set(init.rows)) < len(init.rows):
            twice = next(row for row in init.rows if init.rows.count(row) > 1)
            raise InputError("engine.row_twice", row=twice + 1)
        return X[list(init.rows)]
    if isinstance(init, Partition):
        clusters = read_partition(samples, init.labels, None).clusters
        if not clusters.sizes.all():
            raise InputError("engine.empty_part", cluster=int(clusters.sizes.argmin()) + 1)
        return clusters.centers.copy()
    return read_points(samples, init, Message("engine.the_centers"))


def read_points(samples: Samples, points: Any, what: Message) -> np.ndarray:
    """Check a table of points in the data's space, and measure them from the origin."""
    table, d = as_numbers(points, what), samples.X.shape[1]
    if table.ndim == 1 and d == 1:
        table = table[:, None]
    if table.ndim != 2 or table.shape[1] != d or len(table) == 0:
        raise InputError("engine.points_shape", what=what, shape=str(table.shape), d=d)
    check_values(table, what, largest_value(samples.X.size))
    return table - samples.origin


def read_partition(samples: Samples, labels: Any, k: int | None) -> Run:
    """A Run that holds these labels and their means. An empty cluster's center is the origin."""
    n, given = len(samples.X), as_numbers(labels, Message("engine.the_labels"))
    if given.shape != (n,):
        raise InputError("engine.labels_length", count=given.size, n=n)
    most = n if k is None else check_whole("k", k, 1, n)
    for i in np.flatnonzero(~((given >= 0) & (given < most) & (given == np.floor(given))))[:1]:
        raise InputError("engine.bad_label", row=int(i) + 1, value=float(given[i] + 1), k=most)
    run = Run(samples, int(given.max()) + 1 if k is None else most)
    with_means(run.clusters, given)
    return run

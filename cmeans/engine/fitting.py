"""`fit` and `restarts`: one recorded run, and many unrecorded ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from cmeans.engine.collapse import warn_if_merged
from cmeans.engine.history import History, finish
from cmeans.engine.init import Start, read_points, read_start
from cmeans.engine.job import Clock, Job, ShouldStop, call_kernel, configure
from cmeans.engine.samples import Samples, frozen
from cmeans.engine.settings import check_whole
from cmeans.engine.solve import partition_hash, solve
from cmeans.engine.starts import place_centers
from cmeans.engine.state import COMPILED, CONVERGED, Run
from cmeans.engine.table import find_algorithm
from cmeans.text import InputError, Message


@dataclass(frozen=True, eq=False)
class _Plan:
    """A checked question, from which any run can be made."""

    samples: Samples
    algorithm: str
    settings: dict[str, Any]
    start: Start
    seed: int

    @classmethod
    def of(cls, X: Any, k: Any, algorithm: Any, init: Any, seed: Any, given: Any) -> "_Plan":
        entry = find_algorithm(algorithm)
        settings, seed = entry.fill(given), check_whole("seed", seed, 0, 2**64)
        samples = Samples.of(X)
        size = settings[entry.start_size] if entry.start_size else None
        start = read_start(samples, k, init, seed, size=size, free=bool(entry.start_size))
        if entry.start_size:
            settings[entry.start_size] = start.size
        return cls(samples, entry.name, settings, start, seed)

    def fit(self, run: int, clock: Clock) -> History:
        state = self.start.state(self.samples, self.seed)
        state.number = run
        call_kernel(place_centers, state, clock)
        names = {"k": self.start.k, "seed": self.seed, "run": run}
        job = Job(self.samples, self.algorithm, self.settings, **names, clock=clock)
        job.begin(state)
        return finish(job)


def fit(
    X: Any,
    k: int | None = None,
    algorithm: str = "batch",
    init: Any = "random",
    seed: int = 0,
    run: int = 0,
    *,
    time_limit: float | None = None,
    should_stop: ShouldStop | None = None,
    **settings: Any,
) -> History:
    """Cluster X (n samples × d features) and record every step.

    `init` is one of STARTS, a k × d array of centers, `Rows` or `Partition`. The start depends
    only on `seed` and `run`. When `time_limit` seconds have passed or `should_stop()` is true,
    the run ends with the stop reason "time", though never before every sample has a cluster.
    Fuzzy centers that end in one place give a `MergedCentersWarning`.
    """
    clock = Clock(time_limit, should_stop)
    history = _Plan.of(X, k, algorithm, init, seed, settings).fit(check_whole("run", run, 0), clock)
    stage = history.stages[-1]
    warn_if_merged(history.k, stage.merged, stage.settings.get("m"))
    return history


@dataclass(frozen=True, eq=False)
class Restarts:
    """How each of many runs ended. If the work was cut short, these are the finished ones."""

    jc: np.ndarray
    criterion: np.ndarray
    n_iter: np.ndarray
    converged: np.ndarray
    partition: np.ndarray  # uint64; equal for partitions that differ only in numbering
    centers: Sequence[np.ndarray] = field(repr=False)  # empty, unless `keep_centers`
    _replay: Callable[[int, Clock], History] = field(repr=False)
    first: int = 0  # the number of the run that the arrays begin with

    def __len__(self) -> int:
        return len(self.jc)

    def history(
        self, i: int, *, time_limit: float | None = None, should_stop: ShouldStop | None = None
    ) -> History:
        """Entry i of the arrays, run again and recorded."""
        return self._replay(range(len(self))[i], Clock(time_limit, should_stop))


def restarts(
    X: Any,
    k: int | None,
    n: int,
    algorithm: str = "batch",
    init: Any = "random",
    seed: int = 0,
    *,
    first: int = 0,
    keep_centers: bool = False,
    time_limit: float | None = None,
    should_stop: ShouldStop | None = None,
    **settings: Any,
) -> Restarts:
    """The runs first..first+n−1, each exactly as `fit` makes it with that `run`."""
    clock = Clock(time_limit, should_stop)
    n, first = check_whole("n", n, 1, 10**8), check_whole("first", first, 0)
    plan = _Plan.of(X, k, algorithm, init, seed, settings)

    def replay(i: int, clock: Clock) -> History:
        return plan.fit(first + i, clock)

    if plan.algorithm not in COMPILED:
        return Restarts(*_one_by_one(replay, n, clock, keep_centers), replay, first)
    state = _series(plan, n, first)
    return Restarts(*_in_one_go(plan, state, clock, keep_centers), replay, first)


def sweep_start(
    X: Any,
    centers: Any,
    index: int,
    positions: Any,
    algorithm: str = "batch",
    *,
    seed: int = 0,
    run: int = 0,
    keep_centers: bool = False,
    time_limit: float | None = None,
    should_stop: ShouldStop | None = None,
    **settings: Any,
) -> Restarts:
    """A run from `centers` for each of `positions`, with the center `index` put there."""
    clock, run = Clock(time_limit, should_stop), check_whole("run", run, 0)
    if isinstance(centers, str):
        raise InputError("engine.not_a_list", name="centers", value=centers)
    plan = _Plan.of(X, None, algorithm, centers, seed, settings)
    plan = replace(plan, start=replace(plan.start, rows=None))
    index = check_whole("index", index, 0, plan.start.size - 1)
    places = read_points(plan.samples, positions, Message("engine.the_positions"))

    def replay(i: int, clock: Clock) -> History:
        given = np.array(plan.start.given)
        given[index] = places[i]
        return replace(plan, start=replace(plan.start, given=given)).fit(run, clock)

    if plan.algorithm not in COMPILED:
        return Restarts(*_one_by_one(replay, len(places), clock, keep_centers), replay)
    state = _series(plan, len(places), run)
    state.set(swept_center=index, positions=places)
    return Restarts(*_in_one_go(plan, state, clock, keep_centers), replay)


_Arrays = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]
_Ends = tuple[*_Arrays, Sequence[np.ndarray]]


def _series(plan: _Plan, count: int, first: int) -> Run:
    state = plan.start.state(plan.samples, plan.seed)
    configure(state, plan.algorithm, plan.settings, plan.seed, count)
    state.number = first
    return state


def _in_one_go(plan: _Plan, state: Run, clock: Clock, keep_centers: bool) -> _Ends:
    kept = np.empty((state.count * keep_centers, state.k * state.d))
    state.set(keep_centers=bool(keep_centers), final_centers=kept)
    call_kernel(solve, state, clock)
    jc, n_iter, reasons = state.outcomes[: state.finished].T
    centers = kept[: state.finished].reshape(-1, state.k, state.d) + plan.samples.origin
    columns = jc, jc, n_iter, reasons == CONVERGED, state.partitions[: state.finished]
    return *_arrays(*columns), tuple(frozen(centers))


def _one_by_one(
    replay: Callable[[int, Clock], History], count: int, clock: Clock, keep_centers: bool
) -> _Ends:
    rows, centers = [], []
    for i in range(count):
        history = replay(i, clock)
        if history.stop_reason == "time":
            break
        converged, key = history.stop_reason == "converged", partition_key(history.labels)
        rows.append((history.jc, history.criterion, history.n_iter, converged, key))
        if keep_centers:
            centers.append(history.centers)
        if clock():
            break
    return *_arrays(*([row[column] for row in rows] for column in range(5))), tuple(centers)


def _arrays(*columns: Any) -> _Arrays:
    kinds = float, float, int, bool, np.uint64
    a, b, c, d, e = (frozen(np.array(*pair)) for pair in zip(columns, kinds, strict=True))
    return a, b, c, d, e


def partition_key(labels: np.ndarray) -> int:
    """What `Restarts.partition` holds for a run that ends with these labels."""
    if np.min(labels) < 0:
        raise InputError("engine.unassigned", row=int(np.argmin(labels)) + 1)
    run = Run(np.empty((len(labels), 0)), int(np.max(labels)) + 1)
    run.labels[:] = labels
    return partition_hash(run)

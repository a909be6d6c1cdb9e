"""`fit` and `restarts`: one recorded run, and many unrecorded ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cmeans.engine.clock import Deadline, ShouldStop
from cmeans.engine.collapse import merged_warning, warn_caller
from cmeans.engine.record.history import Beginning, History, finish
from cmeans.engine.record.recorder import LiveStage
from cmeans.engine.run.series import CompiledRule, Series, partition_key
from cmeans.engine.samples import Samples, frozen
from cmeans.engine.settings import check_whole
from cmeans.engine.starts.reading import CheckedStart, check_count, read_points, read_start
from cmeans.engine.starts.seeding import Picks
from cmeans.engine.stops import CONVERGED
from cmeans.engine.table import Algorithm, find_algorithm
from cmeans.text import InputError, Message


@dataclass(frozen=True, eq=False)
class Plan:
    """A checked question, from which any run can be made."""

    samples: Samples
    algorithm: Algorithm
    settings: dict[str, Any]
    start: CheckedStart

    @classmethod
    def of(cls, X: Any, k: Any, algorithm: Any, init: Any, seed: Any, given: Any) -> "Plan":
        entry = find_algorithm(algorithm)
        if not entry.has_start:
            raise InputError("engine.no_restarts", algorithm=entry.name)
        settings, seed = entry.fill(given), check_whole("seed", seed, 0, 2**64)
        samples, init = _samples_for(entry, X), "random" if init is None else init
        size = settings[entry.start_size] if entry.start_size else None
        start = read_start(samples, k, init, seed, size=size, free=bool(entry.start_size))
        if entry.start_size:
            settings[entry.start_size] = start.size
        return cls(samples, entry, settings, start)

    def fit(self, run: int, deadline: Deadline) -> History:
        names = {"k": self.start.k, "seed": self.start.seed, "run": run}
        stage = LiveStage(
            self.samples, self.algorithm.name, self.settings, **names, deadline=deadline
        )
        placed = self.start.placed(self.samples, run, deadline)
        seeding = self.start.seeding_of(self.samples, placed)
        stage.begin(placed)
        start = Beginning(self.start.k, self.start.name, self.start.seed, run)
        return finish(stage, start, seeding)


def _samples_for(entry: Algorithm, X: Any) -> Samples:
    samples, most = Samples.of(X), entry.most_samples
    if most is not None and len(samples.X) > most:
        raise InputError("engine.too_many", algorithm=entry.name, n=len(samples.X), most=most)
    return samples


def _fit_with_no_start(
    X: Any, k: Any, entry: Algorithm, init: Any, given: Any, deadline: Deadline
) -> History:
    if init is not None:
        raise InputError("engine.no_start", algorithm=entry.name)
    if entry.has_k == (k is None):
        raise InputError("engine.needs_k" if entry.has_k else "engine.no_k", algorithm=entry.name)
    settings, samples = entry.fill(given), _samples_for(entry, X)
    k = check_whole("k", k, 1) if entry.has_k else 0
    if k:
        check_count(samples, k, k)
    stage = LiveStage(samples, entry.name, settings, k=k, seed=0, run=0, deadline=deadline)
    return finish(stage, Beginning(k, "none", 0, 0), Picks(samples.X))


def fit(
    X: Any,
    k: int | None = None,
    algorithm: str = "batch",
    init: Any = None,
    seed: int = 0,
    run: int = 0,
    *,
    time_limit: float | None = None,
    should_stop: ShouldStop | None = None,
    **settings: Any,
) -> History:
    """Cluster X (n samples × d features) and record every step.

    `init` is one of STARTS ("random" by default), a k × d array of centers, `Rows` or `Partition`.
    The start depends only on `seed` and `run`. "hierarchical" takes no `init`, and "dbscan" takes
    neither that nor k. When `time_limit` seconds have passed or `should_stop()` is true, the run
    ends with the stop reason "time"; one with a start first gives every sample a cluster.
    Soft clusters that end as one give a `MergedCentersWarning`.
    """
    deadline, entry = Deadline(time_limit, should_stop), find_algorithm(algorithm)
    seed, run = check_whole("seed", seed, 0, 2**64), check_whole("run", run, 0)
    if not entry.has_start:
        return _fit_with_no_start(X, k, entry, init, settings, deadline)
    history = Plan.of(X, k, algorithm, init, seed, settings).fit(run, deadline)
    warn_caller(history.stages[-1].warning(history.k))
    return history


Replay = Callable[[int, Deadline], History]  # makes the run of this number


@dataclass(frozen=True, eq=False, repr=False)
class Restarts:
    """How each of many runs ended. If the work was cut short, these are the finished ones."""

    jc: np.ndarray
    criterion: np.ndarray
    n_iter: np.ndarray
    converged: np.ndarray
    partition: np.ndarray  # uint64; equal for partitions that differ only in numbering
    merged: np.ndarray  # whether soft clusters ended as one
    collapsed: np.ndarray  # whether a mixture's component ended flat
    centers: Sequence[np.ndarray]  # empty, unless `keep_centers`
    _replay: Replay
    first: int = 0  # the number of the run that the arrays begin with

    def __len__(self) -> int:
        return len(self.jc)

    def __repr__(self) -> str:
        ends = f", jc from {self.jc.min():.6g} to {self.jc.max():.6g}" if len(self) else ""
        return f"<Restarts: {len(self)} runs, {len(np.unique(self.partition))} partitions{ends}>"

    def history(
        self, i: int, *, time_limit: float | None = None, should_stop: ShouldStop | None = None
    ) -> History:
        """Entry i of the arrays, run again and recorded."""
        history = self._replay(range(len(self))[i], Deadline(time_limit, should_stop))
        warn_caller(history.stages[-1].warning(history.k))
        return history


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
    deadline = Deadline(time_limit, should_stop)
    n, first = check_whole("n", n, 1, 10**8), check_whole("first", first, 0)
    plan = Plan.of(X, k, algorithm, init, seed, settings)

    def replay(i: int, deadline: Deadline) -> History:
        return plan.fit(first + i, deadline)

    series = Series(count=n, first=first, keep_centers=keep_centers)
    runs = Restarts(*_ends(plan, series, replay, deadline), replay, first)
    warn_caller(_warning(runs, plan))
    return runs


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
    deadline, run = Deadline(time_limit, should_stop), check_whole("run", run, 0)
    if isinstance(centers, str):
        raise InputError("engine.not_a_list", name="centers", value=centers)
    plan = Plan.of(X, None, algorithm, centers, seed, settings)
    plan = replace(plan, start=replace(plan.start, name="centers", rows=None))
    index = check_whole("index", index, 0, plan.start.size - 1)
    places = read_points(plan.samples, positions, Message("engine.the_positions"))

    def replay(i: int, deadline: Deadline) -> History:
        given = np.array(plan.start.given)
        given[index] = places[i]
        return replace(plan, start=replace(plan.start, given=given)).fit(run, deadline)

    series = Series(count=len(places), first=run, keep_centers=keep_centers)
    series.set(has_positions=True, center=index, positions=places)
    runs = Restarts(*_ends(plan, series, replay, deadline), replay)
    warn_caller(_warning(runs, plan))
    return runs


def _warning(runs: Restarts, plan: Plan) -> Message | None:
    if not runs.merged.any():
        return None
    counts = {"count": int(runs.merged.sum()), "runs": len(runs)}
    return merged_warning("merged_runs", plan.settings, **counts)


_Arrays = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]
_KINDS = float, float, int, bool, np.uint64, bool, bool
_Ends = tuple[*_Arrays, Sequence[np.ndarray]]


def _ends(plan: Plan, series: Series, replay: Replay, deadline: Deadline) -> _Ends:
    """A compiled rule does all runs in one call. Any other is run and recorded for each."""
    rule = plan.algorithm.rule
    if not isinstance(rule, CompiledRule):
        return _one_by_one(replay, series.count, deadline, series.keep_centers)
    rule.run_series(
        series, plan.start.new_run(plan.samples), plan.settings, plan.start.seed, deadline
    )
    done, shape = series.finished, (plan.start.size, plan.samples.X.shape[1])
    jc, n_iter, reasons = series.outcomes[:done].T
    centers = series.centers.reshape(-1, *shape)[:done] + plan.samples.origin
    columns = jc, jc, n_iter, reasons == CONVERGED, series.partitions[:done], *np.zeros((2, done))
    return *_arrays(*columns), tuple(frozen(centers))


def _one_by_one(replay: Replay, count: int, deadline: Deadline, keep_centers: bool) -> _Ends:
    rows, centers = [], []
    for i in range(count):
        history = replay(i, deadline)
        if history.stop_reason == "time":
            break
        converged, key = history.stop_reason == "converged", partition_key(history.labels)
        faults = bool(history.stages[-1].merged), bool(history.stages[-1].collapsed)
        rows.append((history.jc, history.criterion, history.n_iter, converged, key, *faults))
        if keep_centers:
            centers.append(history.centers)
        if deadline.pause_or_stop():
            break
    return *_arrays(*([row[column] for row in rows] for column in range(len(_KINDS)))), tuple(
        centers
    )


def _arrays(*columns: Any) -> _Arrays:
    a, b, c, d, e, f, g = (frozen(np.array(*pair)) for pair in zip(columns, _KINDS, strict=True))
    return a, b, c, d, e, f, g

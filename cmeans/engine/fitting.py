"""`fit` and `restarts`: one recorded run, and many unrecorded ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cmeans.engine.clock import Deadline, ShouldStop
from cmeans.engine.collapse import warn_caller
from cmeans.engine.record.history import Beginning, History, finish
from cmeans.engine.record.recorder import LiveStage
from cmeans.engine.run.series import CompiledRule, Series, partition_key
from cmeans.engine.samples import Samples, frozen
from cmeans.engine.settings import check_whole
from cmeans.engine.starts.reading import CheckedStart, read_points, read_start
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
        settings, seed = entry.fill(given), check_whole("seed", seed, 0, 2**64)
        samples = Samples.of(X)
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
    deadline = Deadline(time_limit, should_stop)
    history = Plan.of(X, k, algorithm, init, seed, settings).fit(
        check_whole("run", run, 0), deadline
    )
    warn_caller(history.stages[-1].warning(history.k))
    return history


@dataclass(frozen=True, eq=False, repr=False)
class Restarts:
    """How each of many runs ended. If the work was cut short, these are the finished ones."""

    jc: np.ndarray
    criterion: np.ndarray
    n_iter: np.ndarray
    converged: np.ndarray
    partition: np.ndarray  # uint64; equal for partitions that differ only in numbering
    merged: np.ndarray  # whether fuzzy centers ended in one place
    centers: Sequence[np.ndarray]  # empty, unless `keep_centers`
    _replay: Callable[[int, Deadline], History]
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
    return Message("engine.merged_runs", m=str(plan.settings.get("m")), **counts)


_Arrays = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]
_Ends = tuple[*_Arrays, Sequence[np.ndarray]]


def _ends(
    plan: Plan, series: Series, replay: Callable[[int, Deadline], History], deadline: Deadline
) -> _Ends:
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
    columns = jc, jc, n_iter, reasons == CONVERGED, series.partitions[:done], np.zeros(done)
    return *_arrays(*columns), tuple(frozen(centers))


def _one_by_one(
    replay: Callable[[int, Deadline], History], count: int, deadline: Deadline, keep_centers: bool
) -> _Ends:
    rows, centers = [], []
    for i in range(count):
        history = replay(i, deadline)
        if history.stop_reason == "time":
            break
        converged, key = history.stop_reason == "converged", partition_key(history.labels)
        merged = bool(history.stages[-1].merged)
        rows.append((history.jc, history.criterion, history.n_iter, converged, key, merged))
        if keep_centers:
            centers.append(history.centers)
        if deadline.pause_or_stop():
            break
    return *_arrays(*([row[column] for row in rows] for column in range(6))), tuple(centers)


def _arrays(*columns: Any) -> _Arrays:
    kinds = float, float, int, bool, np.uint64, bool
    a, b, c, d, e, f = (frozen(np.array(*pair)) for pair in zip(columns, kinds, strict=True))
    return a, b, c, d, e, f

"""Runs of which only the end is wanted. They take the very steps of `fit`, and record none.

On small data, nearly all of a recorded run's time goes to Python, which holds the GIL.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from inspect import unwrap
from typing import Any

import numpy as np

from cmeans.engine.algorithms.fuzzy import SETTLED, _Fuzzy, assign_rows, memberships, update
from cmeans.engine.algorithms.transfer import transfer
from cmeans.engine.clock import Clock, Deadline, ShouldStop, count_work
from cmeans.engine.fast.arrays import copy
from cmeans.engine.fitting import Plan
from cmeans.engine.jit import Floats, Matrix, Struct, helper, kernel
from cmeans.engine.record.history import History
from cmeans.engine.run.series import CompiledRule, Series, _begin, partition_key
from cmeans.engine.run.state import Run
from cmeans.engine.run.sweeps import prepare_sweeps
from cmeans.engine.samples import Samples, frozen
from cmeans.engine.settings import check_whole
from cmeans.engine.stops import TIME

_GREEDY = "greedy-k-means++"
_ROWS_AT_ONCE = 4096  # of fuzzy C-means, between two looks at the clock


@dataclass(frozen=True, eq=False)
class RunEnd:
    """Where one run ends."""

    labels: np.ndarray
    centers: np.ndarray
    ids: np.ndarray
    criterion: float
    partition: int  # its `partition_key`
    most_clusters: int  # that the run ever has
    merged: bool  # whether fuzzy centers ended in one place

    @classmethod
    def of(cls, history: History) -> "RunEnd":
        labels, merged = history.labels, bool(history.stages[-1].merged)
        facts = history.criterion, partition_key(labels), int(history.ks.max()), merged
        return cls(labels, history.centers, history[-1].ids, *facts)


def end_of(
    X: Any,
    k: int | None,
    algorithm: str,
    init: Any,
    seed: int = 0,
    run: int = 0,
    *,
    should_stop: ShouldStop | None = None,
    **settings: Any,
) -> RunEnd | None:
    """The end of `fit` with the same arguments, or None if the run is stopped before that."""
    plan, deadline = Plan.of(X, k, algorithm, init, seed, settings), Deadline(None, should_stop)
    rule, run = plan.algorithm.rule, check_whole("run", run, 0)
    if not isinstance(rule, CompiledRule):
        history = plan.fit(run, deadline)
        return None if history.stop_reason == "time" else RunEnd.of(history)
    series, state = Series(count=1, first=run), plan.start.new_run(plan.samples)
    rule.run_series(series, state, plan.settings, plan.start.seed, deadline)
    jc, _, reason = series.outcomes[0].tolist()
    if reason == TIME:
        return None
    clusters = state.clusters
    labels, centers = frozen(clusters.labels.copy()), frozen(clusters.centers + plan.samples.origin)
    key = int(series.partitions[0])
    return RunEnd(labels, centers, np.arange(clusters.k), jc, key, clusters.k, False)


class _Tables(Struct):
    count: int
    values: Matrix  # a row for each table, which holds all of its samples
    in_hand: Floats  # the run's own samples, in the same form
    top: int
    starts: Matrix  # `top` rows of centers for each run on each table
    has_starts: bool  # whether those hold for the k in hand
    lowest: Floats  # J_c, for each table


def lowest_by_transfer(
    tables: Sequence[np.ndarray], top: int, count: int, should_stop: ShouldStop | None = None
) -> np.ndarray | None:
    """The least J_c of `restarts(X, k, count, "transfer", "greedy-k-means++")`. None if stopped.

    The result has a row for each X in `tables`, which have one shape, and a column for each k from
    1 to `top`. All of them take one call into compiled code for each k.
    """
    deadline, (n, d) = Deadline(None, should_stop), tables[0].shape
    many, scale = _Tables(count=len(tables), top=top), math.inf
    many.reserve(np.empty, values=(len(tables), n * d), starts=(len(tables) * count * top, d))
    for row, X in zip(many.values, tables, strict=True):
        samples = Plan.of(X, top, "transfer", _GREEDY, 0, {}).samples
        row[:], scale = samples.X.ravel(), min(scale, samples.scale)
    samples = Samples(samples.X.copy(), samples.origin, scale)
    many.in_hand, series = samples.X.ravel(), Series(count=count)
    lowest = np.full((top, len(tables)), np.inf)
    for k in range(top, 0, -1):
        # With as many draws for each center, the start for k + 1 begins with the one for k.
        has_starts = k < top and int(math.log(k)) == int(math.log(k + 1))
        plan = Plan.of(samples, k, "transfer", np.zeros((k, d)) if has_starts else _GREEDY, 0, {})
        many.set(has_starts=has_starts, lowest=lowest[k - 1])
        run = plan.start.new_run(samples)
        run.settings.prepare(plan.settings, False)
        run.margins.prepare(*run.dimensions)
        prepare_sweeps(run, plan.settings, 0)
        run.clock.follow(deadline)
        _transfer_on_each(many, series, run)
        if run.clock.stopped:
            return None
    return lowest.T


@kernel
def _transfer_on_each(tables: _Tables, series: Series, run: Run) -> None:
    k, d = run.clusters.k, run.clusters.d
    for table in range(tables.count):
        copy(tables.values[table], tables.in_hand, run.clusters.n * d)
        run.margins.tiles.cycles = -1  # so that the tiles are filled anew
        for index in range(series.count):
            if run.clock.stopped:
                return
            first = (table * series.count + index) * tables.top
            for j in range(k * tables.has_starts):
                copy(tables.starts[first + j], run.start.given[j], d)
            _begin(series, run, index)
            for j in range(k):
                copy(run.clusters.centers[j], tables.starts[first + j], d)
            transfer(run)
            tables.lowest[table] = min(tables.lowest[table], run.criterion.jc)


def last_memberships(
    X: Any, centers: np.ndarray, should_stop: ShouldStop | None = None, **settings: Any
) -> Iterator[np.ndarray]:
    """`fit(X, None, "fuzzy", centers)[-1].memberships`, some rows at a time. None if stopped."""
    plan, clock = Plan.of(X, None, "fuzzy", centers, 0, settings), Clock()
    X = plan.samples.X
    state = _Fuzzy(X, np.array(plan.start.given), plan.settings["m"])
    state.sums.prepare(*state.centers.shape)
    state.scores.prepare(len(X), len(state.centers))
    clock.follow(Deadline(None, should_stop))
    _settle(state, clock, plan.settings["max_iter"])
    for first in range(0, 0 if clock.stopped else len(X), _ROWS_AT_ONCE):
        yield memberships(X[first : first + _ROWS_AT_ONCE], state.centers, plan.settings)


_assign_rows, _update = (helper(unwrap(step)) for step in (assign_rows, update))


@kernel
def _settle(state: _Fuzzy, clock: Clock, max_iter: int) -> None:
    """Up to the last assign, since the update that may follow changes no membership."""
    n, row_work = state.block.n, state.block.k * (state.block.d + 8) // 4
    for updates in range(max_iter):
        if updates:
            _update(state)
        for first in range(0, n, _ROWS_AT_ONCE):
            end = min(first + _ROWS_AT_ONCE, n)
            _assign_rows(state, first, end)
            count_work(clock, (end - first) * row_work)
        if clock.stopped or (updates > 0 and state.scores.change <= SETTLED):
            return

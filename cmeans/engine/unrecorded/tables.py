"""Restarts of the transfer method on many tables and for many k, for the gap statistic."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cmeans.engine.algorithms.transfer import transfer
from cmeans.engine.clock import Deadline, ShouldStop
from cmeans.engine.fast.arrays import copy
from cmeans.engine.fitting import Plan
from cmeans.engine.jit import Floats, Matrix, Struct, kernel
from cmeans.engine.run.series import Series, _begin
from cmeans.engine.run.state import Run
from cmeans.engine.run.sweeps import prepare_sweeps

_GREEDY = "greedy-k-means++"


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
    samples = replace(samples, X=samples.X.copy(), scale=scale)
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

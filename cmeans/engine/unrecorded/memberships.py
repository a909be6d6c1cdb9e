"""The memberships at which fuzzy C-means ends, with all its iterations in one compiled call."""

from collections.abc import Iterator
from inspect import unwrap
from typing import Any

import numpy as np

from cmeans.engine.algorithms.fuzzy import SETTLED, memberships, share_out, update
from cmeans.engine.clock import Clock, Deadline, ShouldStop, count_work
from cmeans.engine.fast.sharing import FuzzyState, share_rows
from cmeans.engine.fitting import Plan
from cmeans.engine.jit import helper, kernel
from cmeans.engine.record.track import Model

_ROWS_AT_ONCE = 4096


def last_memberships(
    X: Any, centers: np.ndarray, should_stop: ShouldStop | None = None, **settings: Any
) -> Iterator[np.ndarray]:
    """`fit(X, None, "fuzzy", centers)[-1].memberships`, some rows at a time. A stop gives none."""
    plan, clock = Plan.of(X, None, "fuzzy", centers, 0, settings), Clock()
    X = plan.samples.X
    state = FuzzyState(X, np.array(plan.start.given), plan.settings["m"])
    state.prepare_passes()
    clock.follow(Deadline(None, should_stop))
    _settle(state, clock, plan.settings["max_iter"])
    for first in range(0, 0 if clock.stopped else len(X), _ROWS_AT_ONCE):
        yield memberships(X[first : first + _ROWS_AT_ONCE], Model(state.centers), plan.settings)


_update = helper(unwrap(update))


@kernel
def _settle(state: FuzzyState, clock: Clock, max_iter: int) -> None:
    """Up to the last assign, since the update that may follow changes no membership."""
    n, row_work = state.block.n, state.block.k * (state.block.d + 8) // 4
    for updates in range(max_iter):
        if updates:
            _update(state)
        for first in range(0, n, _ROWS_AT_ONCE):
            end = min(first + _ROWS_AT_ONCE, n)
            share_rows(state, share_out, first, end)
            count_work(clock, (end - first) * row_work)
        if clock.stopped or (updates > 0 and state.scores.change <= SETTLED):
            return

"""The way out of a poor local optimum, after Fränti's random swap and Fritzke's breathing k-means.

Converge, move one center from where it is least needed to where the error is high, converge
again, and keep the result only if J_c fell. A trial runs unrecorded and is taken back; one that
succeeds is then run again for the record.
"""

import numpy as np

from cmeans.engine.algorithms.batch import assign, update
from cmeans.engine.algorithms.transfer import transfer
from cmeans.engine.clock import time_is_up
from cmeans.engine.jit import Floats, helper, inline
from cmeans.engine.run.state import Run
from cmeans.engine.run.trials import (
    allow_stop,
    begin_trial,
    keep_as_best,
    move_center,
    promising_swap,
    random_swap,
    take_back,
)
from cmeans.engine.stops import TIME

_SMALL = 5_000  # n·k, up to which data counts as small
_NEARLY = 0.05  # on small data, a trial that comes this near the best goes on with transfers
_PATIENCE = 8  # a trial is dropped when, at its present pace, it needs more iterations to win
_GAIN = 1e-8  # a swap is kept if it lowers J_c by this fraction


@helper
def swap(run: Run) -> int:
    """Search until the failures mount up, and return the reason for stopping."""
    converge(run, np.inf)
    failures, cost = 0, -np.inf
    while failures < _failures_allowed(run) and run.criterion.jc > 0 and not time_is_up(run.clock):
        if failures == 0:
            keep_as_best(run)
        # On small data the estimates are coarse, so there every other swap is random.
        if _is_small(run) and failures >= 4 and failures % 2 == 0:
            center, place = random_swap(run)
        else:
            center, place, cost = promising_swap(run, cost)
        failures += 1
        if lowers_jc(run, center, place) and not time_is_up(run.clock):
            allow_stop(run, False)  # cut off midway, the run would end worse than before the swap
            swap_and_converge(run, center, place, failures)
            allow_stop(run, True)
            failures, cost = 0, -np.inf
    return TIME if time_is_up(run.clock) else transfer(run)


@helper
def lowers_jc(run: Run, center: int, place: Floats) -> bool:
    best = run.criterion.jc
    begin_trial(run)
    swap_and_converge(run, center, place, 0)
    reached = run.criterion.jc
    take_back(run)
    return reached < best * (1 - _GAIN)


@helper
def swap_and_converge(run: Run, center: int, place: Floats, tried: int) -> None:
    best = run.criterion.jc
    move_center(run, center, place, tried)
    converge(run, best)


@helper
def converge(run: Run, best: float) -> None:
    """Run batch, and on small data transfers, for as long as J_c may yet fall below `best`."""
    goal = best * (1 + _NEARLY) if _is_small(run) else best
    for _ in range(run.settings.max_iter):
        before = run.criterion.jc
        run.iteration += 1
        assign(run)
        if run.clusters.centers_are_means:
            break
        update(run)
        jc = run.criterion.jc
        if time_is_up(run.clock) or jc - goal > _PATIENCE * (before - jc):
            return
    if _is_small(run) and run.criterion.jc < goal:
        transfer(run)


@inline
def _is_small(run: Run) -> bool:
    return run.clusters.n * run.clusters.k <= _SMALL


@inline
def _failures_allowed(run: Run) -> int:
    """In a row. There are about k² different swaps, and on small data many cost little."""
    n, k = run.clusters.n, run.clusters.k
    on_any_data = min(max(k * k // 4, 16), 64)
    return max(on_any_data, min(400_000 // (n * k), 8 * k * k)) if k > 1 else 0

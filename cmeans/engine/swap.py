"""The way out of a poor local optimum, after Fränti's random swap and Fritzke's breathing k-means.

Converge, move one center from where it is least needed to where the error is high, converge
again, and keep the result only if J_c fell. A trial runs unrecorded and is undone; one that
succeeds is then run again for the record.
"""

import numpy as np

from cmeans.engine.batch import assign, update
from cmeans.engine.clusters import move_to_mean, relabel
from cmeans.engine.criterion import sum_jc
from cmeans.engine.distances import INF, copy
from cmeans.engine.jit import Floats, helper
from cmeans.engine.nearest import nearest_center
from cmeans.engine.starts import draw_index
from cmeans.engine.state import TIME, Run
from cmeans.engine.survey import make_room_for_survey, survey
from cmeans.engine.tape import SWAPPED, record, record_change, spend, time_is_up
from cmeans.engine.transfer import transfer

# Up to this n·k, trials that come within _PROMISING of the best go on with transfers.
_SMALL = 5_000
_PROMISING = 0.05
# A trial is dropped when, at its present pace, it needs more iterations than this to win.
_PATIENCE = 8
# A swap is kept if it lowers J_c by this fraction.
_GAIN = 1e-8


def make_room_for_swaps(run: Run) -> None:
    make_room_for_survey(run)
    run.reserve(np.empty, best_labels=run.n, best_centers=(run.k, run.d))


@helper
def swap(run: Run) -> int:
    """Search until the failures mount up, and return the reason for stopping."""
    run.draws = run.tried = 0
    _converge(run, INF)
    allowed = _failures_allowed(run.n, run.k)
    failures, score = 0, -INF
    while failures < allowed and run.k > 1 and run.jc > 0 and not time_is_up(run):
        if failures == 0:
            survey(run)
            copy(run.labels, run.best_labels, run.n)
            copy(run.centers[0], run.best_centers[0], run.k * run.d)
        center, place, score = _propose(run, failures, score)
        run.tried += 1
        failures += 1
        best = run.jc
        if _is_better(run, center, place) and not time_is_up(run):
            # Cut off midway, the run would end worse than it was before the swap.
            run.committed = True
            _move_center(run, center, place, failures)
            _converge(run, best)
            run.committed = False
            failures, score = 0, -INF
    return TIME if time_is_up(run) else _transfer_more(run)


@helper
def _failures_allowed(n: int, k: int) -> int:
    """In a row. There are about k² different swaps, and on small data many cost little."""
    on_any_data = min(max(k * k // 4, 16), 64)
    return max(on_any_data, min(400_000 // (n * k), 8 * k * k))


@helper
def _propose(run: Run, failures: int, score: float) -> tuple[int, Floats, float]:
    """A center and its new place: the most promising pair after `score`, or else a random one.

    On small data the estimates are coarse, so there every other swap is random.
    """
    center, cluster, best = -1, -1, INF
    if failures < 4 or failures % 2 or run.n * run.k > _SMALL:
        for i in range(run.k):
            for j in range(run.k):
                loss = run.removal_costs[i] - run.split_gains[j]
                if score < loss < best and i != j:
                    center, cluster, best = i, j, loss
    spend(run, run.k * run.k)
    if center >= 0:
        return center, run.halves[2 * cluster + 1], best
    center = draw_index(run, run.swap_key, run.k)
    return center, run.X[draw_index(run, run.swap_key, run.n)], score


@helper
def _move_center(run: Run, center: int, place: Floats, tried: int) -> None:
    """The members left behind join their nearest centers, which keeps J_c on the chart."""
    copy(place, run.centers[center], run.d)
    run.changed[center] = True
    for i in range(run.n):
        if run.labels[i] == center:
            target = nearest_center(run, i)
            if target != center:
                relabel(run, i, target)
                record_change(run, i, target)
    sum_jc(run)
    run.settled, run.anchor, run.keyframe_due = False, -1, True
    record(run, SWAPPED, center, tried)


@helper
def _converge(run: Run, best: float) -> None:
    """Run batch, and on small data transfers, for as long as J_c may yet fall below `best`."""
    small = run.n * run.k <= _SMALL
    goal = best * (1 + _PROMISING) if small else best
    for _ in range(run.max_iter):
        before = run.jc
        run.iteration += 1
        assign(run)
        if run.settled:
            break
        update(run)
        if time_is_up(run) or run.jc - goal > _PATIENCE * (before - run.jc):
            return
    if small and run.jc < goal:
        _transfer_more(run)


@helper
def _transfer_more(run: Run) -> int:
    """`max_iter` holds for each descent, while the iterations are numbered through."""
    max_iter = run.max_iter
    run.max_iter += run.iteration
    reason = transfer(run)
    run.max_iter = max_iter
    return reason


@helper
def _is_better(run: Run, center: int, place: Floats) -> bool:
    """Try a swap off the record, and put everything back."""
    kept = run.recording, run.iteration, run.jc, run.jc_error, run.anchor
    best, run.recording = run.jc, False
    _move_center(run, center, place, 0)
    _converge(run, best)
    better = run.jc < best * (1 - _GAIN)
    for i in range(run.n):
        if run.labels[i] != run.best_labels[i]:
            relabel(run, i, run.best_labels[i])
    for j in range(run.k):
        move_to_mean(run, j)
    copy(run.best_centers[0], run.centers[0], run.k * run.d)
    run.recording, run.iteration, run.jc, run.jc_error, run.anchor = kept
    run.settled, run.keyframe_due = True, False
    return better

"""The batch method: k-means, Lloyd's algorithm, hard C-means, C-means I."""

from cmeans.engine.clusters import move_to_mean, relabel
from cmeans.engine.criterion import lower_jc
from cmeans.engine.distances import INF, copy, fill, squared_distance
from cmeans.engine.jit import helper
from cmeans.engine.jit.lanes import root
from cmeans.engine.nearest import find_nearest, next_misplaced
from cmeans.engine.starts import farthest_sample, put_center
from cmeans.engine.state import (
    CONVERGED,
    EMPTY,
    FARTHEST,
    JC_TOL,
    MAX_ITER,
    STOP,
    TIME,
    TOL,
    Run,
)
from cmeans.engine.tape import ASSIGN, UPDATE, record, record_change, spend, time_is_up
from cmeans.engine.tiles import fetch_ahead


@helper
def batch(run: Run) -> int:
    """Assign and update in turn, and return the reason for stopping."""
    previous_jc = INF
    for _ in range(run.max_iter):
        run.iteration += 1
        assign(run)
        if run.settled:
            return CONVERGED
        shift, empty = update(run)
        if empty and run.empty == STOP:
            return EMPTY
        if shift < run.tol:
            return TOL
        if run.jc_tol > 0 and previous_jc - run.jc < run.jc_tol * previous_jc:
            return JC_TOL
        if time_is_up(run):
            return TIME
        previous_jc = run.jc
    return MAX_ITER


@helper
def assign(run: Run) -> None:
    """Every sample joins its nearest center."""
    find_nearest(run)
    fresh, changed, before, after = run.labels[0] < 0, 0, 0.0, 0.0
    i = next_misplaced(run, 0)
    while i < run.n:
        target, following = run.nearest[i], i + 1
        if not fresh:
            following = next_misplaced(run, following)
            fetch_ahead(run, following)
            before += squared_distance(run.X[i], run.centers[run.labels[i]], run.d)
        after += squared_distance(run.X[i], run.centers[target], run.d)
        relabel(run, i, target)
        record_change(run, i, target)
        spend(run, 10 + run.d)
        changed += 1
        i = following
    if fresh:
        run.jc, run.jc_error = after, 0.0
    elif changed:
        lower_jc(run, before - after, before * root(changed + run.d))
    if changed:
        run.settled = False
    record(run, ASSIGN, changed, 0)


@helper
def update(run: Run) -> tuple[float, int]:
    """Every center becomes the mean of its members.

    Returns the largest move of a center, and the number of empty clusters.
    """
    gain, scale, shift, empty = 0.0, 0.0, 0.0, 0
    for j in range(run.k):
        empty += run.sizes[j] == 0
        if run.changed[j]:
            copy(run.centers[j], run.point, run.d)
            move_to_mean(run, j)
            moved = squared_distance(run.point, run.centers[j], run.d)
            shift = max(shift, root(moved))
            # About the mean, the members' error is less by n_j · ‖shift‖².
            gain += run.sizes[j] * moved
            scale += root(moved) * run.mass[j] + run.sizes[j] * moved
            # A center with no members is no mean, so the history must be told where it is.
            run.keyframe_due |= run.sizes[j] == 0
    lower_jc(run, gain, scale)
    fill(run.rows, -1, run.k)
    if empty and run.empty == FARTHEST:
        shift = max(shift, _relocate_empty(run))
    run.settled = True
    record(run, UPDATE, shift, 0)
    spend(run, run.k * (run.d + 20))
    return shift, empty


@helper
def _relocate_empty(run: Run) -> float:
    """Put the empty clusters' centers on the distinct samples farthest from their own centers."""
    for i in range(run.n):
        run.distances[i] = squared_distance(run.X[i], run.centers[run.labels[i]], run.d)
    shift = 0.0
    for j in range(run.k):
        if run.sizes[j] == 0:
            i = farthest_sample(run)
            shift = max(shift, root(squared_distance(run.X[i], run.centers[j], run.d)))
            put_center(run, j, i)
    run.keyframe_due = True
    return shift

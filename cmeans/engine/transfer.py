"""The transfer method: C-means II, or Hartigan's method.

Samples are visited one at a time. For a sample x in cluster i,

    ρ_ii = n_i / (n_i − 1) · ‖x − z_i‖²    is what J_c loses when x leaves, and
    ρ_ij = n_j / (n_j + 1) · ‖x − z_j‖²    is what J_c gains when x joins cluster j.

Let l be the cluster with the least ρ_ij. If ρ_il < ρ_ii, then x moves:

    z_i ← z_i + (z_i − x) / (n_i − 1)
    z_l ← z_l − (z_l − x) / (n_l + 1)
    J_c ← J_c − (ρ_ii − ρ_il)
"""

import numpy as np
from numba.extending import register_jitable

from cmeans.engine import orders, rivals
from cmeans.engine.batch import assign, update
from cmeans.engine.clusters import move_to_mean, relabel
from cmeans.engine.criterion import lower_jc
from cmeans.engine.distances import INF, TIE, squared_distance
from cmeans.engine.jit import Ints, helper, inline
from cmeans.engine.jit.lanes import root
from cmeans.engine.state import CONVERGED, MAX_ITER, TIME, Run
from cmeans.engine.tape import SWEEP, record, record_change, record_visit, spend, time_is_up


@register_jitable(error_model="numpy")
def leave_factor(n: int) -> float:
    """ρ_ii / ‖x − z_i‖². The last member of a cluster gains nothing by leaving, so it stays."""
    return n / (n - 1) if n > 1 else 0.0


@register_jitable(error_model="numpy")
def join_factor(n: int) -> float:
    """ρ_ij / ‖x − z_j‖². It is 0 for an empty cluster, which therefore fills."""
    return n / (n + 1)


@helper
def transfer(run: Run) -> int:
    """Sweep over the samples until none moves, and return the reason for stopping.

    Unless `run.weighted`, both factors are 1, and this is the sequential method.
    """
    if run.labels[0] < 0:
        assign(run)
    if not run.settled:
        update(run)
    weigh_all(run)
    if run.by_clusters:
        orders.list_members(run)
    while run.iteration < run.max_iter:
        run.iteration += 1
        moves = sweep(run)
        if time_is_up(run):
            return TIME
        record(run, SWEEP, moves, 0)
        if moves == 0:
            return CONVERGED
    return MAX_ITER


@inline
def visit(run: Run, sample: int, d: int) -> bool:
    """Move one sample if that lowers J_c, and tell whether it moved."""
    source = run.labels[sample]
    upper, lower = rivals.measure(run, sample, d)
    if rivals.surely_stays(run, source, upper, lower) and not run.record_stays:
        return False
    target, d_source, d_target, gain = best_move(run, sample, upper, d)
    if gain > 0:
        move(run, sample, target, d_source, d_target)
    elif run.record_stays:
        target, d_target = (target, d_target) if run.k > 1 else (-1, 0.0)
        record_visit(run, sample, source, target, d_source, d_target)
    return gain > 0


@inline
def best_move(run: Run, sample: int, upper: float, d: int) -> tuple[int, float, float, float]:
    """For a sample just measured: l, ‖x − z_i‖², ‖x − z_l‖², and what a move gains, or else 0."""
    source = run.labels[sample]
    # No center farther away than this can have a ρ_ij below ρ_ii.
    reach = INF if run.record_stays else upper * root(run.leave[source] / run.least_join)
    target, d_target = rivals.best_within(run, sample, upper, reach, d)
    d_source = squared_distance(run.X[sample], run.centers[source], d)
    stay = run.leave[source] * d_source  # ρ_ii
    go = run.join[target] * d_target  # ρ_il
    return target, d_source, d_target, stay - go if go < stay * (1 - TIE) else 0.0


@helper
def move(run: Run, sample: int, target: int, d_source: float, d_target: float) -> None:
    source = np.int64(run.labels[sample])
    stay = leave_factor(run.sizes[source]) * d_source
    go = join_factor(run.sizes[target]) * d_target
    relabel(run, sample, target)
    # The new z_i and z_l come from running sums, which unlike the formulas cannot drift.
    scale = 0.0
    for j in (source, target):
        move_to_mean(run, j)
        weigh(run, j)
        scale += run.mass[j] / run.sizes[j]
    lower_jc(run, stay - go, stay + root(stay) * scale)
    rivals.note_move(run, sample, source, target)
    record_change(run, sample, target)
    record_visit(run, sample, source, target, d_source, d_target)


@helper
def weigh_all(run: Run) -> None:
    for j in range(run.k):
        weigh(run, j)
    rivals.forget_bounds(run)


@inline
def weigh(run: Run, j: int) -> None:
    """Bring what the visits know of cluster j up to date."""
    run.leave[j] = leave_factor(run.sizes[j]) if run.weighted else min(run.sizes[j] - 1.0, 1.0)
    run.join[j] = join_factor(run.sizes[j]) if run.weighted else 1.0
    rivals.show_center(run, j)


@helper
def sweep(run: Run) -> int:
    """Visit every sample in the chosen order, and return the number of moves."""
    rivals.take_snapshot(run)
    if not run.by_clusters:
        return _visit_all(run, run.order, run.n)
    moves = 0
    for j in range(run.k):
        count = orders.take_members(run, j)
        moves += _visit_all(run, run.queue, count)
        orders.return_members(run, count)
    return moves


@helper
def _visit_all(run: Run, samples: Ints, count: int) -> int:
    moves, place = 0, rivals.next_doubtful(run, samples, 0, count)
    while place < count and not time_is_up(run):
        sample = samples[place]
        # With the number of features known, the plane gets code of its own.
        moves += visit(run, sample, 2) if run.d == 2 else visit(run, sample, run.d)
        place = rivals.next_doubtful(run, samples, place + 1, count)
    spend(run, 2 * count)
    return moves

"""MacQueen's sequential method.

Samples are visited one at a time. One with a strictly nearer center than its own goes to the
nearest, and both means change at once.
"""

from cmeans.engine.algorithms.batch import start_from_means
from cmeans.engine.algorithms.transfer import join_factor, leave_factor
from cmeans.engine.clusters import distance_to, has_labels
from cmeans.engine.jit import Floats, Indices, Ints, helper, inline
from cmeans.engine.run.state import Run
from cmeans.engine.run.sweeps import sweep_until_none_moves
from cmeans.engine.run.verbs import (
    cluster_of,
    move,
    nearest_center_of,
    place,
    record_sweep,
    sample_on_center,
    stay,
)
from cmeans.engine.ties import cheapest, is_less


@inline
def decide(i: int, others: Indices, n: Ints, d2: Floats, rho: Floats) -> tuple[int, bool]:
    """For a sample x of cluster i: the nearest other cluster l, and whether x moves there.

    The worksheet calls this and `transfer.decide` alike, so they take the same arguments. But this
    rule compares d2[j] = ‖x − z_j‖² itself, and leaves `rho` alone.
    """
    l = cheapest(d2, among=others, if_none=i)
    return l, is_less(d2[l], d2[i]) and n[i] > 1  # the last member of a cluster stays


@inline
def visit(run: Run, x: int, others: Indices, d2: Floats) -> None:
    i, n = cluster_of(run, x), run.clusters.sizes
    l, moves = decide(i, others, n, d2, run.rho)
    if moves:
        # Whatever the reason for a move, J_c falls by the ρ_ii − ρ_il of the transfer method.
        move(run, x, l, leave_factor(n[i]) * d2[i], join_factor(n[l]) * d2[l])
    else:
        stay(run, x, runner_up=l)


@helper
def sequential(run: Run) -> int:
    if run.settings.online_first_pass and not has_labels(run.clusters):
        online_pass(run)
    start_from_means(run)
    return sweep_until_none_moves(run, visit, factors, run.settings.max_iter - run.iteration)


@helper
def online_pass(run: Run) -> None:
    """The first pass as in MacQueen's paper: the centers move from the first sample on."""
    run.iteration += 1
    for j in range(run.clusters.k):
        x = sample_on_center(run, j)
        if x >= 0:  # a sample that a center starts on is its first member
            join(run, x, j)
    for turn in range(run.clusters.n):
        x = run.order.samples[turn]
        if cluster_of(run, x) < 0:  # it has no cluster yet
            join(run, x, nearest_center_of(run, x))
    record_sweep(run, run.clusters.n)


@inline
def join(run: Run, x: int, j: int) -> None:
    """Sample x gets its first cluster, and J_c rises by the ρ_ij of the transfer method."""
    d2 = distance_to(run.clusters, x, j)
    place(run, x, j, d2, rise=join_factor(run.clusters.sizes[j]) * d2)


@inline
def factors(n: int) -> tuple[float, float]:
    """Where transfer has its leave and join factors, this rule takes the distances as they are."""
    return 1.0, 1.0

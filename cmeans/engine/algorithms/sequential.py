"""MacQueen's sequential method.

Samples are visited one at a time. One with a strictly nearer center than its own goes to the
nearest, and both means change at once.
"""

from cmeans.engine.algorithms.batch import start_from_means
from cmeans.engine.algorithms.transfer import join_factor, leave_factor
from cmeans.engine.clusters import nearest_center
from cmeans.engine.fast.distances import same_point
from cmeans.engine.jit import Floats, Ints, Listed, helper, inline
from cmeans.engine.run.state import Run
from cmeans.engine.run.sweeps import sweep_until_none_moves, unweighted
from cmeans.engine.run.verbs import cluster_of, move, place, record_sweep, stay
from cmeans.engine.ties import cheapest, is_less

factors = unweighted  # unlike transfer, it compares plain distances


@inline
def decide(i: int, others: Listed, n: Ints, d2: Floats, unused: Floats) -> tuple[int, bool]:
    """For a sample x of cluster i, with d2[j] = ‖x − z_j‖²: the cluster l, and whether x moves."""
    l = cheapest(d2, others, i)
    return l, is_less(d2[l], d2[i]) and n[i] > 1  # the last member of a cluster stays


@inline
def visit(run: Run, x: int, others: Listed, d2: Floats) -> None:
    i, n = cluster_of(run, x), run.clusters.sizes
    l, moves = decide(i, others, n, d2, run.costs)
    if moves:
        # Whatever the reason for a move, J_c falls by the ρ_ii − ρ_il of the transfer method.
        move(run, x, l, leave_factor(n[i]) * d2[i], join_factor(n[l]) * d2[l])
    else:
        stay(run, x, l)


@helper
def sequential(run: Run) -> int:
    if run.settings.online and run.clusters.labels[0] < 0:
        online_pass(run)
    start_from_means(run)
    return sweep_until_none_moves(run, visit, factors, run.settings.max_iter - run.iteration)


@helper
def online_pass(run: Run) -> None:
    """The first pass as in MacQueen's paper: the centers move from the first sample on."""
    clusters, n = run.clusters, run.clusters.sizes
    run.iteration += 1
    for j in range(clusters.k):  # a sample that a center starts on is its first member
        x = clusters.rows[j] if clusters.rows[j] >= 0 else _sample_at_center(run, j)
        if x >= 0:
            place(run, x, j, join_factor(n[j]))
    for turn in range(clusters.n):
        x = run.order.samples[turn]
        if clusters.labels[x] < 0:
            j = nearest_center(clusters, run.clock, x)
            place(run, x, j, join_factor(n[j]))
    record_sweep(run, clusters.n)


@helper
def _sample_at_center(run: Run, j: int) -> int:
    """The first unplaced sample that lies on center j, or −1."""
    clusters = run.clusters
    for x in range(clusters.n):
        if clusters.labels[x] < 0 and same_point(clusters.X[x], clusters.centers[j], clusters.d):
            return x
    return -1

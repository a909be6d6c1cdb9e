"""The transfer method: C-means II, or Hartigan's method.

Samples are visited one at a time. One moves if that lowers J_c, allowing for what the move does
to both means. After a move from cluster i to l:

    z_i ← z_i + (z_i − x) / (n_i − 1)
    z_l ← z_l − (z_l − x) / (n_l + 1)
    J_c ← J_c − (ρ_ii − ρ_il)
"""

from cmeans.engine.algorithms.batch import start_from_means
from cmeans.engine.jit import Floats, Indices, Ints, helper, inline
from cmeans.engine.run.state import Run
from cmeans.engine.run.sweeps import sweep_until_none_moves
from cmeans.engine.run.verbs import cluster_of, move, stay
from cmeans.engine.ties import cheapest, is_less


@inline
def leave_factor(n: int) -> float:
    """The last member of a cluster gains nothing by leaving, so it stays."""
    return n / (n - 1) if n > 1 else 0.0


@inline
def join_factor(n: int) -> float:
    """It is 0 for an empty cluster, which therefore fills."""
    return n / (n + 1)


@inline
def decide(i: int, others: Indices, n: Ints, d2: Floats, rho: Floats) -> tuple[int, bool]:
    """For a sample x of cluster i: the best other cluster l, and whether x moves there.

    `others` lists the clusters besides i, less any that are known to be too far away to win.
    n[j] is the size of cluster j, and d2[j] is ‖x − z_j‖². `rho` is filled in here.
    """
    rho[i] = leave_factor(n[i]) * d2[i]  # ρ_ii: what J_c loses when x leaves
    for j in others:
        rho[j] = join_factor(n[j]) * d2[j]  # ρ_ij: what J_c gains when x joins cluster j
    l = cheapest(rho, among=others, if_none=i)  # with no other cluster, l = i and x stays
    return l, is_less(rho[l], rho[i])


@inline
def visit(run: Run, x: int, others: Indices, d2: Floats) -> None:
    i, rho = cluster_of(run, x), run.rho
    l, moves = decide(i, others, run.clusters.sizes, d2, rho)
    if moves:
        move(run, x, l, rho[i], rho[l])
    else:
        stay(run, x, runner_up=l)  # so that the caption can say which cluster came closest


@helper
def transfer(run: Run) -> int:
    start_from_means(run)
    return sweep_until_none_moves(run, visit, factors, run.settings.max_iter)


@inline
def factors(n: int) -> tuple[float, float]:
    """From these, the bounds can tell which clusters are too far away to be among `others`."""
    return leave_factor(n), join_factor(n)

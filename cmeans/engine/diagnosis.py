"""Questions about one partition: would a transfer help, and which center is misplaced?"""

from typing import Any

import numpy as np

from cmeans.engine.algorithms import transfer
from cmeans.engine.clock import Deadline, ShouldStop
from cmeans.engine.fast.rivals import find_rivals
from cmeans.engine.jit import kernel
from cmeans.engine.record.events import Visit
from cmeans.engine.run.prospects import estimate
from cmeans.engine.run.state import Run
from cmeans.engine.run.sweeps import reset_bounds
from cmeans.engine.samples import Samples
from cmeans.engine.starts.reading import read_partition
from cmeans.engine.table import ALGORITHMS
from cmeans.engine.ties import TIE, cheapest


def weigh_visit(
    algorithm: str, own: int, sizes: np.ndarray, d2: np.ndarray
) -> tuple[np.ndarray, int]:
    """What a visit to a sample of cluster `own` compares, and the cluster in which it leaves it.

    d2 holds the squared distances to all centers. A sample with no cluster joins the nearest.
    """
    rule, costs = ALGORITHMS[algorithm].visits, np.array(d2, float)
    others = [j for j in range(len(sizes)) if j != own]
    if own < 0 or rule is None:
        return costs, cheapest(d2, range(len(sizes)), own)
    best, moves = rule.decide(own, others, sizes, d2, costs)
    return costs, best if moves else own


def _examined(X: Any, labels: Any, k: int, should_stop: ShouldStop | None) -> Run:
    run = read_partition(Samples.of(X), labels, k)
    run.rivals.prepare(*run.dimensions)
    run.clock.follow(Deadline(None, should_stop))
    return run


@kernel
def _best_transfer(run: Run) -> tuple[int, int]:
    clusters, rho = run.clusters, run.rho
    reset_bounds(run, transfer.factors)
    sample, target, best = -1, -1, 0.0
    for x in range(clusters.n):
        i, others = clusters.labels[x], find_rivals(run.rivals, clusters, run.clock, x, False)
        l, moves = transfer.decide(i, others, clusters.sizes, run.rivals.squares, rho)
        if moves and rho[i] - rho[l] > best * (1 + TIE):
            sample, target, best = x, l, rho[i] - rho[l]
    return sample, target


def helpful_transfer(
    X: Any, labels: Any, k: int, *, should_stop: ShouldStop | None = None
) -> Visit | None:
    """The single transfer that would lower J_c most, or None if there is none.

    Here and below, `should_stop` may pause the work, but its answer does not end it.
    """
    run = _examined(X, labels, k, should_stop)
    sample, target = _best_transfer(run)
    if sample < 0:
        return None
    clusters = run.clusters
    pair = [int(clusters.labels[sample]), target]
    n_source, n_target = clusters.sizes[pair].tolist()
    d_source, d_target = np.square(clusters.X[sample] - clusters.centers[pair]).sum(axis=1).tolist()
    distances = d_source, d_target if n_target else 0.0
    return Visit.of(sample, (pair[0], target), (n_source, n_target), distances, transfer.factors)


def transfer_costs(X: Any, labels: Any, k: int) -> np.ndarray:
    """The n × k values of ρ: ρ_ii in each sample's own column, and ρ_ij in the others."""
    clusters = read_partition(Samples.of(X), labels, k).clusters
    costs = np.empty((clusters.n, clusters.k))
    for j, size in enumerate(clusters.sizes.tolist()):
        factors = np.where(clusters.labels == j, *transfer.factors(size))
        costs[:, j] = factors * np.square(clusters.X - clusters.centers[j]).sum(axis=1)
    return costs


_estimate = kernel(estimate)


def swap_prospects(
    X: Any, labels: Any, k: int, *, should_stop: ShouldStop | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Each cluster's removal cost and split gain, from which `swap` chooses.

    The cost is what J_c would gain if the members went to their next nearest centers. The gain
    is what J_c would lose if the cluster were cut in two, by a quick and not the best cut.
    """
    run = _examined(X, labels, k, should_stop)
    clusters, prospects = run.clusters, run.trials.prospects
    clusters.centers[clusters.sizes == 0] = np.inf
    prospects.prepare(clusters.k, clusters.d)
    _estimate(prospects, clusters, run.rivals, run.clock)
    return prospects.removal_costs, prospects.split_gains


def removal_costs(X: Any, labels: Any, k: int) -> np.ndarray:
    return swap_prospects(X, labels, k)[0]

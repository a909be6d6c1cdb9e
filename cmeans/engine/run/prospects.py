"""Which center is least needed, and which cluster would gain most from a second one."""

import numpy as np

from cmeans.engine.clock import Clock, count_work
from cmeans.engine.clusters import Clusters, distance_to
from cmeans.engine.fast.arrays import copy, fill
from cmeans.engine.fast.distances import squared_distance
from cmeans.engine.fast.rivals import Rivals, distance_to_next, show_cluster
from cmeans.engine.jit import Floats, Ints, Matrix, Struct, helper

_SPLIT_ROUNDS = 2


class Prospects(Struct):
    removal_costs: Floats  # what J_c would gain if the members went to their next nearest centers
    split_gains: Floats  # what J_c would lose if the cluster were cut in two
    halves: Matrix  # the centers of that cut: the rows 2j and 2j + 1 for cluster j
    half_sums: Matrix
    half_sizes: Ints

    def prepare(self, k: int, d: int) -> None:
        self.reserve(np.empty, removal_costs=k, split_gains=k, half_sizes=2 * k)
        self.reserve(np.empty, halves=(2 * k, d), half_sums=(2 * k, d))


@helper
def estimate(prospects: Prospects, clusters: Clusters, rivals: Rivals, clock: Clock) -> None:
    """Fill in the prospects. It spoils the bounds in `rivals`."""
    X, z, d, halves = clusters.X, clusters.centers, clusters.d, prospects.halves
    farthest = prospects.split_gains  # which are worked out only afterward
    for j in range(clusters.k):
        show_cluster(rivals, clusters, j, (1.0, 1.0))
        prospects.removal_costs[j] = farthest[j] = 0.0
        for half in (2 * j, 2 * j + 1):
            copy(z[j], halves[half], d)
    for x in range(clusters.n):
        j = clusters.labels[x]
        own = distance_to(clusters, x, j)
        prospects.removal_costs[j] += distance_to_next(rivals, clusters, clock, x) - own
        # Each cut begins between the center and the farthest member.
        if own > farthest[j]:
            farthest[j] = own
            for f in range(d):
                halves[2 * j + 1][f] = z[j][f] + (X[x][f] - z[j][f]) / 8
    for _ in range(_SPLIT_ROUNDS):
        _improve_halves(prospects, clusters)
        count_work(clock, clusters.n * (2 * d + 8))
    for j in range(clusters.k):
        a, b = float(prospects.half_sizes[2 * j]), float(prospects.half_sizes[2 * j + 1])
        gap = squared_distance(halves[2 * j], halves[2 * j + 1], d)
        prospects.split_gains[j] = a * b / (a + b) * gap if a * b else 0.0


@helper
def _improve_halves(prospects: Prospects, clusters: Clusters) -> None:
    """One batch iteration with two centers, inside every cluster."""
    halves, sums, sizes, d = prospects.halves, prospects.half_sums, prospects.half_sizes, clusters.d
    for half in range(2 * clusters.k):
        fill(sums[half], 0.0, d)
        sizes[half] = 0
    for x in range(clusters.n):
        row, half = clusters.X[x], 2 * clusters.labels[x]
        half += squared_distance(row, halves[half + 1], d) < squared_distance(row, halves[half], d)
        sizes[half] += 1
        for f in range(d):
            sums[half][f] += row[f]
    for half in range(2 * clusters.k):
        if sizes[half]:
            for f in range(d):
                halves[half][f] = sums[half][f] / sizes[half]


@helper
def next_best_pair(prospects: Prospects, k: int, after: float) -> tuple[int, int, float]:
    """The center to remove and the cluster to split with the least net cost above `after`.

    Returns those two and that cost, or −1 for both if there are no more pairs.
    """
    center, cluster, least = -1, -1, np.inf
    for i in range(k):
        for j in range(k):
            cost = prospects.removal_costs[i] - prospects.split_gains[j]
            if after < cost < least and i != j:
                center, cluster, least = i, j, cost
    return center, cluster, least

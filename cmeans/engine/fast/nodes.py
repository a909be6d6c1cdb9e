"""The size, the mean and the id of every node of a tree of merges (see `record/merges.py`)."""

import numpy as np

from cmeans.engine.fast.arrays import copy
from cmeans.engine.fast.distances import squared_distance
from cmeans.engine.fast.sums import Sums, add_to_sum, divide_sum, join_sums
from cmeans.engine.jit import Floats, IntMatrix, Ints, Matrix, Struct, kernel


class Nodes(Struct):
    X: Matrix
    pairs: IntMatrix  # for each merge, the larger node and the smaller
    rises: Floats  # of J_c, at each merge
    # For each node:
    sizes: Ints
    means: Matrix
    ids: Ints
    ends: Ints  # the step at which it is merged, or n if it never is
    places: Ints  # of its first member, in an order that keeps each node's members together
    sums: Sums  # by id

    def __init__(self, X: np.ndarray, tree: np.ndarray) -> None:
        super().__init__(X=X, pairs=tree[:, :2].astype(np.int32, order="C"))
        (n, d), merges = X.shape, len(tree)
        per_node = dict.fromkeys(("sizes", "ids", "ends", "places"), n + merges)
        self.reserve(np.zeros, rises=merges, means=(n + merges, d), **per_node)
        self.sums.prepare(n, d)
        _describe(self, n, d, merges)


@kernel
def _describe(nodes: Nodes, n: int, d: int, merges: int) -> None:
    sizes, ids, places, means = nodes.sizes, nodes.ids, nodes.places, nodes.means
    for node in range(n + merges):
        sizes[node], nodes.ends[node] = 1, n
    for merge in range(merges):
        pair = nodes.pairs[merge]
        if sizes[pair[1]] > sizes[pair[0]]:
            pair[0], pair[1] = pair[1], pair[0]
        sizes[n + merge] = sizes[pair[0]] + sizes[pair[1]]
        nodes.ends[pair[0]] = nodes.ends[pair[1]] = merge + 1

    tops = place = 0
    for node in range(n + merges):
        if nodes.ends[node] == n:
            ids[node], places[node] = tops, place
            tops, place = tops + 1, place + sizes[node]
    for merge in range(merges - 1, -1, -1):
        kept, gone = nodes.pairs[merge][0], nodes.pairs[merge][1]
        ids[kept], ids[gone] = ids[n + merge], n - 1 - merge
        places[kept], places[gone] = places[n + merge], places[n + merge] + sizes[kept]

    for x in range(n):
        copy(nodes.X[x], means[x], d)
        add_to_sum(nodes.sums, ids[x], nodes.X[x], d, 1)
    for merge in range(merges):
        kept, gone, size = nodes.pairs[merge][0], nodes.pairs[merge][1], float(sizes[n + merge])
        join_sums(nodes.sums, ids[kept], ids[gone], d)
        divide_sum(nodes.sums, ids[kept], size, means[n + merge], d)
        factor = sizes[kept] / size * sizes[gone]
        nodes.rises[merge] = factor * squared_distance(means[kept], means[gone], d)

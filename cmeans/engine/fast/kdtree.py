"""A k-d tree that finds the samples near a sample, and from which samples can be taken out.

No list of neighbors is kept, so the memory is linear in n for any radius. Node 1 holds all samples,
and node i is halved into the nodes 2i and 2i + 1. The samples lie in *slots*, WIDTH to a tile.
"""

import numpy as np

from cmeans.engine.clock import Clock, count_work
from cmeans.engine.fast.distances import plain_squared_distances
from cmeans.engine.jit import (
    Floats,
    Indices,
    Ints,
    LaneMatrix,
    Matrix,
    Struct,
    helper,
    inline,
    lanes_in,
    listed,
)
from cmeans.engine.jit.lanes import WIDTH, greater, less_mask, lesser, numbers_in

_TILES_IN_A_LEAF = 4  # at most
_DEEPEST = 64


class KdTree(Struct):
    X: Matrix
    n: int
    d: int
    reach: float  # a neighbor's squared distance is below this
    leaves: int  # a power of two, which is also the number of the first leaf
    samples: Ints  # in each slot
    slots: Ints  # of each sample
    keys: Floats  # room to sort in
    # For each tile:
    tiles: LaneMatrix
    present: Ints  # a bit for each slot whose sample has not been taken out
    leaf_of: Ints
    # For each node:
    firsts: Ints  # its first tile
    ends: Ints
    counts: Ints  # of the samples that are present
    lows: Matrix  # the corners of its box
    highs: Matrix
    # For one search:
    waiting: Ints  # nodes
    found: Ints

    def prepare(self, X: np.ndarray, reach: float) -> None:
        (n, d), tiles = X.shape, -(-len(X) // WIDTH)
        leaves = 1 << ((tiles - 1) // _TILES_IN_A_LEAF).bit_length()
        self.set(X=X, n=n, d=d, reach=reach, leaves=leaves)
        self.reserve(np.empty, samples=n, slots=n, keys=n, found=n, waiting=_DEEPEST)
        self.reserve(np.zeros, tiles=(tiles, d), present=tiles, leaf_of=tiles)
        nodes = 2 * leaves
        self.reserve(np.empty, firsts=nodes, ends=nodes, counts=nodes)
        self.reserve(np.empty, lows=(nodes, d), highs=(nodes, d))


@helper
def plant(tree: KdTree, clock: Clock) -> None:
    """Halve each node across its widest feature."""
    for x in range(tree.n):
        tree.samples[x] = x
    tree.firsts[1], tree.ends[1] = 0, (tree.n + WIDTH - 1) // WIDTH
    for node in range(1, 2 * tree.leaves):
        first, end = tree.firsts[node], tree.ends[node]
        low, high = first * WIDTH, min(end * WIDTH, tree.n)
        tree.counts[node] = high - low
        widest = _fit_box(tree, node, low, high)
        if node < tree.leaves:
            middle = (first + end) // 2
            _part_at(tree, low, middle * WIDTH, high, widest)
            tree.firsts[2 * node], tree.ends[2 * node] = first, middle
            tree.firsts[2 * node + 1], tree.ends[2 * node + 1] = middle, end
        else:
            for slot in range(low, high):
                x, tile, lane = tree.samples[slot], slot // WIDTH, slot % WIDTH
                tree.slots[x], tree.leaf_of[tile] = slot, node
                tree.present[tile] |= 1 << lane
                for f in range(tree.d):
                    numbers_in(tree.tiles[tile], f)[lane] = tree.X[x][f]
        count_work(clock, (high - low) * (tree.d + 10))


@inline
def _fit_box(tree: KdTree, node: int, low: int, high: int) -> int:
    """Returns the feature along which the box is widest."""
    lows, highs, widest = tree.lows[node], tree.highs[node], 0
    for f in range(tree.d):
        lows[f], highs[f] = np.inf, -np.inf
    for slot in range(low, high):
        row = tree.X[tree.samples[slot]]
        for f in range(tree.d):
            lows[f], highs[f] = lesser(lows[f], row[f]), greater(highs[f], row[f])
    for f in range(tree.d):
        if highs[f] - lows[f] > highs[widest] - lows[widest]:
            widest = f
    return widest


@inline
def _part_at(tree: KdTree, low: int, middle: int, high: int, f: int) -> None:
    """Put the least values of feature f into the slots before `middle` (Hoare's selection)."""
    keys, samples, last, chance = tree.keys, tree.samples, high - 1, 1
    for slot in range(low, high):
        keys[slot] = tree.X[samples[slot]][f]
    while low < last:
        # A pivot from a fixed place would be slow on samples that come in a pattern.
        chance = chance * 48271 % (2**31 - 1)
        pivot, up, down = keys[low + chance % (last - low + 1)], low, last
        while up <= down:
            while keys[up] < pivot:
                up += 1
            while keys[down] > pivot:
                down -= 1
            if up <= down:
                keys[up], keys[down] = keys[down], keys[up]
                samples[up], samples[down] = samples[down], samples[up]
                up, down = up + 1, down - 1
        if down < middle:
            low = up
        if middle < up:
            last = down


@inline
def _gap(tree: KdTree, node: int, point: Floats) -> float:
    """The squared distance to the node's box, or infinity if no sample is left in it.

    It is rounded as the distances to the samples are, so it is never above one of those.
    """
    if not tree.counts[node]:
        return np.inf
    lows, highs, square = tree.lows[node], tree.highs[node], 0.0
    for f in range(tree.d):
        gap = greater(greater(lows[f] - point[f], point[f] - highs[f]), 0.0)
        square += gap * gap
    return square


@helper
def neighbors(tree: KdTree, clock: Clock, x: int, enough: int) -> Indices:
    """The samples near x that are still in the tree. The search ends once it has `enough`."""
    point, waiting = tree.X[x], tree.waiting
    # The search begins in x's own leaf. The other halves on the way up to the top wait.
    node, depth, found, work = tree.leaf_of[tree.slots[x] // WIDTH], 0, 0, 0
    while tree.leaves >> depth > 1:
        depth += 1
    for level in range(depth):
        waiting[depth - 1 - level] = (node >> level) ^ 1
    waiting[depth] = node
    while depth >= 0 and found < enough:
        node, depth, work = waiting[depth], depth - 1, work + 1
        if _gap(tree, node, point) >= tree.reach:
            continue
        if node < tree.leaves:
            waiting[depth + 1], waiting[depth + 2] = 2 * node, 2 * node + 1
            depth += 2
            continue
        for tile in range(tree.firsts[node], tree.ends[node]):
            squares = plain_squared_distances(tree.tiles[tile], point, tree.d)
            for lane in lanes_in(less_mask(squares, tree.reach) & tree.present[tile]):
                tree.found[found] = tree.samples[tile * WIDTH + lane]
                found += 1
    count_work(clock, work * (tree.d + 8) + found)
    return listed(tree.found, found)


@inline
def nearby_in_turn(tree: KdTree) -> Indices:
    """All samples, in an order in which one search finds what it needs in the CPU's cache."""
    return listed(tree.samples, tree.n)


@inline
def is_present(tree: KdTree, x: int) -> bool:
    slot = tree.slots[x]
    return tree.present[slot // WIDTH] >> slot % WIDTH & 1 == 1


@inline
def take_out(tree: KdTree, x: int) -> None:
    slot = tree.slots[x]
    tree.present[slot // WIDTH] &= ~(1 << slot % WIDTH)
    node = tree.leaf_of[slot // WIDTH]
    while node:
        tree.counts[node] -= 1
        node >>= 1

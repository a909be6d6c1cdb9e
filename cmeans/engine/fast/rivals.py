"""Finds a sample's *rivals*: the other clusters that are near enough to take it in a sweep.

A rule moves a sample only if (join factor × squared distance) for another cluster is below
(leave factor × squared distance) for its own. The bounds of `travel.py` show that most samples
have no rival at all. The rest are measured in float32, and exactly only against their rivals.
"""

import numpy as np

from cmeans.engine.clock import Clock, count_work
from cmeans.engine.clusters import Clusters
from cmeans.engine.fast import travel
from cmeans.engine.fast.distances import squared_distance, squared_distances
from cmeans.engine.fast.float32 import capped_root, position_error, relative_error
from cmeans.engine.jit import (
    Floats,
    Indices,
    Ints,
    SingleLaneMatrix,
    Singles,
    Struct,
    helper,
    inline,
    lanes_in,
    listed,
)
from cmeans.engine.jit.lanes import (
    ALL_LANES,
    WIDE,
    WIDTH,
    least,
    less_mask,
    lesser,
    load,
    magnitude,
    numbers_in,
    root,
    singles,
    store,
)
from cmeans.engine.ties import cheapest

_MOVES_PER_SNAPSHOT = 4  # for each cluster


class Rivals(Struct):
    """The bounds of a sweep."""

    travel: travel.Travel
    scale: float  # see float32.py
    moves: int  # since the last snapshot
    # For each cluster.
    leave: Floats
    join: Floats
    least_join: float
    norms: Floats  # no less than its center's distance from the origin
    center_tiles: SingleLaneMatrix  # the centers in float32, one in each lane
    barrier: Singles  # zeros but for one ∞: read from k − j on and added, it hides center j
    # For the sample in hand.
    point: Singles
    estimates: Singles  # of the squared distance to each center
    found: Ints
    squares: Floats  # the exact squared distance to its own center and to each rival's

    def prepare(self, n: int, d: int, k: int, scale: float) -> None:
        tiles = -(-k // WIDE)
        self.travel.prepare(n, d, k)
        self.scale = scale
        self.reserve(np.zeros, leave=k, join=k, norms=k, barrier=k + tiles * WIDE, squares=k)
        self.reserve(np.empty, center_tiles=(tiles, d), point=d, estimates=tiles * WIDE, found=k)
        self.center_tiles[-1] = self.barrier[k] = np.inf  # the lanes past the last center too


@inline
def show_cluster(rivals: Rivals, clusters: Clusters, j: int, factors: tuple[float, float]) -> None:
    """Take over cluster j's center, and its leave and join factors."""
    tile, center, scale = rivals.center_tiles[j // WIDE], clusters.centers[j], rivals.scale
    for f in range(clusters.d):
        numbers_in(tile, f)[j % WIDE] = center[f] * scale
    size = clusters.sizes[j]
    rivals.norms[j] = clusters.sums.magnitudes[j] / size * scale if size else 0.0
    rivals.leave[j], rivals.join[j] = factors


@helper
def forget_bounds(rivals: Rivals, clusters: Clusters) -> None:
    travel.forget_all(rivals.travel, clusters)
    tighten(rivals, clusters)


@helper
def tighten(rivals: Rivals, clusters: Clusters) -> None:
    """Start afresh with what only loosens from move to move."""
    travel.take_snapshot(rivals.travel, clusters)
    rivals.least_join, rivals.moves = 1.0, 0
    for j in range(clusters.k):
        rivals.least_join = min(rivals.least_join, rivals.join[j])


@inline
def note_move(rivals: Rivals, clusters: Clusters, x: int, source: int, target: int) -> None:
    """Allow for the move of sample x, which has shifted two centers."""
    travel.forget_sample(rivals.travel, x)
    for j in (source, target):
        travel.follow_center(rivals.travel, clusters, j, rivals.scale)
    rivals.least_join = min(rivals.least_join, rivals.join[source])
    rivals.moves += 1
    # A cluster that has just filled no longer holds the least join factor at 0.
    if rivals.moves >= _MOVES_PER_SNAPSHOT * clusters.k or clusters.sizes[target] == 1:
        tighten(rivals, clusters)


@inline
def _surely_stays(rivals: Rivals, own: int, upper: float, lower: float) -> bool:
    return lower * magnitude(lower) * rivals.least_join > upper * upper * rivals.leave[own]


@inline
def next_in_doubt(rivals: Rivals, clusters: Clusters, samples: Ints, place: int, end: int) -> int:
    """The first place from `place` on whose sample may have a rival, or else `end`."""
    while place < end:
        x = samples[place]
        own = clusters.labels[x]
        upper, lower = travel.bounds_of(rivals.travel, x, own)
        if not _surely_stays(rivals, own, upper, lower):
            break
        place += 1
    return place


@inline
def _estimate(rivals: Rivals, clusters: Clusters, x: int, d: int) -> tuple[float, float]:
    """Measure sample x against all centers in float32, and renew and return its bounds."""
    row, point, scale, k = clusters.X[x], rivals.point, rivals.scale, clusters.k
    for f in range(0, d & -WIDTH, WIDTH):
        store(point, f, load(row, f) * scale)
    for f in range(d & -WIDTH, d):
        point[f] = row[f] * scale
    own, nearest = clusters.labels[x], singles(np.inf)
    for tile in range((k + WIDE - 1) // WIDE):
        squares = squared_distances(rivals.center_tiles[tile], point, d)
        store(rivals.estimates, tile * WIDE, squares)
        nearest = lesser(nearest, squares + load(rivals.barrier, k - own + tile * WIDE))
    to_own, error = root(rivals.estimates[own]), relative_error(d)
    off = position_error(rivals.norms[own] + to_own)
    upper, lower = to_own * (1 + error) + off, capped_root(least(nearest)) * (1 - error) - off
    travel.set_bounds(rivals.travel, x, own, upper, lower)
    return upper, lower


@inline
def _list_within(
    rivals: Rivals, clusters: Clusters, x: int, d: int, upper: float, reach: float
) -> int:
    """After `_estimate`: list the other centers that may lie within `reach`, and measure them."""
    own, count = clusters.labels[x], 0
    limit = (reach + 4 * position_error(rivals.norms[own] + upper)) * (1 + 4 * relative_error(d))
    for first in range(0, clusters.k, WIDE):
        for lane in lanes_in(less_mask(limit * limit, load(rivals.estimates, first)) ^ ALL_LANES):
            j = first + lane
            if j != own and j < clusters.k:
                rivals.squares[j] = squared_distance(clusters.X[x], clusters.centers[j], d)
                rivals.found[count], count = j, count + 1
    return count


@inline
def _find(rivals: Rivals, clusters: Clusters, x: int, d: int, all_others: bool) -> int:
    own = clusters.labels[x]
    upper, lower = _estimate(rivals, clusters, x, d)
    if _surely_stays(rivals, own, upper, lower) and not all_others:
        return 0
    reach = np.inf if all_others else upper * root(rivals.leave[own] / rivals.least_join)
    rivals.squares[own] = squared_distance(clusters.X[x], clusters.centers[own], d)
    return _list_within(rivals, clusters, x, d, upper, reach)


@inline
def _count_search(clock: Clock, clusters: Clusters, found: int) -> None:
    count_work(clock, 20 + clusters.k * (clusters.d + 2) // 16 + found * (4 + clusters.d // 4))


@inline
def find_rivals(
    rivals: Rivals, clusters: Clusters, clock: Clock, x: int, all_others: bool
) -> Indices:
    """The rivals of sample x, or all other clusters. Their distances are in `rivals.squares`."""
    if clusters.d == 2:  # with the number of features known, the plane gets code of its own
        count = _find(rivals, clusters, x, 2, all_others)
    else:
        count = _find(rivals, clusters, x, clusters.d, all_others)
    _count_search(clock, clusters, count)
    return listed(rivals.found, count)


@inline
def distance_to_next(rivals: Rivals, clusters: Clusters, clock: Clock, x: int) -> float:
    """The squared distance from sample x to the nearest center but its own."""
    upper, lower = _estimate(rivals, clusters, x, clusters.d)
    count = _list_within(rivals, clusters, x, clusters.d, upper, lower)
    _count_search(clock, clusters, count)
    j = cheapest(rivals.squares, listed(rivals.found, count), -1)
    return rivals.squares[j] if j >= 0 else np.inf

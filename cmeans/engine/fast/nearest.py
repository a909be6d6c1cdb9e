"""Finds each sample's nearest center while computing few distances, and few of those exactly.

Each tile of samples keeps a margin for each center: how much farther that center is, at the
least, than a sample's nearest. Moving centers eat into the margins (after Elkan, "Using the
triangle inequality to accelerate k-means"). Centers with none left are the tile's contenders,
and only they are measured. That is done in float32, with a bound on its error; a sample that
the bound leaves in doubt gets the plain search. So the answer is always the exact one.
"""

import numpy as np

from cmeans.engine.clock import Clock, count_work
from cmeans.engine.clusters import Clusters, nearest_center
from cmeans.engine.fast.arrays import fetch_ahead, fill
from cmeans.engine.fast.distances import squared_distance, squared_distances_to_two
from cmeans.engine.fast.float32 import FAR, ROUNDING, TINY, capped_root, relative_error
from cmeans.engine.fast.tiles import NEAREST, POSITION_ERROR, SURENESS, Tiles, arrange, count_scan
from cmeans.engine.jit import (
    Indices,
    Ints,
    Matrix,
    SingleLaneRow,
    SingleMatrix,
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
    fma,
    greater,
    least,
    less_mask,
    lesser,
    load,
    magnitude,
    most,
    numbers_in,
    root,
    singles,
    store,
    where_less,
)


class Margins(Struct):
    """The bounds of an assign step."""

    tiles: Tiles
    margins: SingleMatrix  # for each tile and center
    seen_centers: Matrix  # where the centers were at the last search
    single_centers: SingleMatrix  # the same in float32
    shifts: Singles  # how far each has moved since the search before
    contenders: Ints  # of the tile in hand
    distances: SingleLaneRow  # from that tile to each contender
    misplaced: Ints  # the samples that `list_misplaced` found
    fetched: int  # the place among those that `fetch_next` has reached

    def prepare(self, n: int, d: int, k: int, scale: float) -> None:
        self.tiles.prepare(n, d, k, scale)
        padded = -(-k // WIDE) * WIDE
        self.reserve(np.zeros, shifts=padded, seen_centers=(k, d))
        self.reserve(
            np.empty,
            margins=(-(-n // WIDE), padded),
            single_centers=(k, d),
            contenders=k + 1,
            distances=k + 1,
            misplaced=n + 1,
        )


@helper
def find_nearest(bounds: Margins, clusters: Clusters, clock: Clock) -> Ints:
    """Each sample's nearest center, however the centers have moved since the last call."""
    tiles, k = bounds.tiles, clusters.k
    is_new = arrange(tiles, clusters, clock)
    _note_shifts(bounds, clusters, is_new)
    for t in range(tiles.count):
        if is_new:
            _forget(bounds.margins[t], k)
        count = _list_contenders(bounds, t, k)
        if count:
            _scan(bounds, clusters, clock, t, count)
            count_scan(tiles, clock, clusters.d, count)
    count_work(clock, tiles.count * (8 + k // 4))
    return tiles.nearest


@helper
def list_misplaced(bounds: Margins, clusters: Clusters, nearest: Ints) -> Indices:
    """The samples whose label is not their nearest center."""
    found, labels, count, whole = bounds.misplaced, clusters.labels, 0, clusters.n & -WIDE
    for first in range(0, whole, WIDE):
        for lane in lanes_in(less_mask(0, magnitude(load(labels, first) - load(nearest, first)))):
            found[count], count = first + lane, count + 1
    for x in range(whole, clusters.n):
        if labels[x] != nearest[x]:
            found[count], count = x, count + 1
    found[count] = bounds.fetched = 0
    return listed(found, count)


@inline
def fetch_next(bounds: Margins, clusters: Clusters) -> None:
    """While one misplaced sample is dealt with, the next can be on its way from memory."""
    bounds.fetched += 1
    fetch_ahead(clusters.X[bounds.misplaced[bounds.fetched]], clusters.d)


@inline
def _forget(margins: Singles, k: int) -> None:
    """Every center contends again. The lanes past the last center never do."""
    store(margins, (k - 1) & -WIDE, singles(np.inf))
    fill(margins, 0.0, k)


@helper
def _note_shifts(bounds: Margins, clusters: Clusters, all_moved: bool) -> None:
    scale = bounds.tiles.scale
    for j in range(clusters.k):
        center, seen = clusters.centers[j], bounds.seen_centers[j]
        shift = root(squared_distance(center, seen, clusters.d)) * scale
        bounds.shifts[j] = 0.0
        if shift > 0 or all_moved:
            bounds.shifts[j] = min(shift * (1 + 2 * ROUNDING) + TINY, 4 * FAR)
            for f in range(clusters.d):
                seen[f], bounds.single_centers[j][f] = center[f], center[f] * scale


@inline
def _list_contenders(bounds: Margins, t: int, k: int) -> int:
    """Take the shifts from tile t's margins, and count its contenders: 0 if it needs no scan."""
    margins, shifts, contenders = bounds.margins[t], bounds.shifts, bounds.contenders
    # A sample's nearest center has no margin, so this is the most that one can have receded.
    receded = singles(0.0)
    for first in range(0, k, WIDE):
        receded = greater(receded, where_less(0, load(margins, first), 0, load(shifts, first)))
    own, count, moved = most(receded), 0, 0
    for first in range(0, k, WIDE):
        left = load(margins, first) * (1 - ROUNDING) - (load(shifts, first) + own)
        store(margins, first, left)
        used_up = less_mask(0, left) ^ ALL_LANES
        moved |= used_up & less_mask(0, load(shifts, first))
        for lane in lanes_in(used_up):
            contenders[count], count = first + lane, count + 1
    return count if count > 1 and moved else 0


@inline
def _measure(bounds: Margins, tile: SingleLaneRow, d: int, count: int) -> None:
    contenders, centers = bounds.contenders, bounds.single_centers
    contenders[count] = contenders[0]  # so that the last of an odd number has a partner
    for place in range(0, count, 2):
        a, b = centers[contenders[place]], centers[contenders[place + 1]]
        to_a, to_b = squared_distances_to_two(tile, a, b, d)
        bounds.distances[place], bounds.distances[place + 1] = capped_root(to_a), capped_root(to_b)


@inline
def _scan(bounds: Margins, clusters: Clusters, clock: Clock, t: int, count: int) -> None:
    """Find the nearest contender for each sample of tile t, and renew the contenders' margins."""
    tiles, margins, d = bounds.tiles, bounds.margins[t], clusters.d
    tile = tiles.values[t]
    _measure(bounds, tile, d, count)
    best, second, nearest = singles(np.inf), singles(np.inf), singles(0.0)
    for place in range(count):
        distances = bounds.distances[place]
        nearest = where_less(distances, best, bounds.contenders[place], nearest)
        second = lesser(second, greater(best, distances))
        best = lesser(best, distances)

    error = relative_error(d)
    at_most = fma(best, 1 + error, 2 * tile[d + POSITION_ERROR])
    for place in range(count):
        margins[bounds.contenders[place]] = least(bounds.distances[place] * (1 - error) - at_most)
    tile[d + SURENESS] = 1 - best / second

    nearest = where_less(at_most, second * (1 - error), nearest, -1)  # −1 where in doubt
    news = less_mask(0, magnitude(nearest - tile[d + NEAREST])) | less_mask(nearest, 0)
    tile[d + NEAREST] = nearest
    for lane in lanes_in(news):
        x, j = tiles.samples[t * WIDE + lane], int(numbers_in(tile, d + NEAREST)[lane])
        tiles.nearest[x] = j if j >= 0 else nearest_center(clusters, clock, x)

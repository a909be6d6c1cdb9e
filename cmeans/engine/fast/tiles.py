"""A float32 copy of the samples, in tiles of WIDE that `nearest.py` scans or skips as one.

A tile can be skipped only if all of its samples can, so like is put with like. With up to three
features, that means samples from the same cell of a grid. With more, it means samples of one
cluster that are about equally sure of it, and these are sorted anew as the clusters change.
The arrangement bears on speed alone.
"""

import numpy as np

from cmeans.engine.clock import Clock, count_work
from cmeans.engine.clusters import Clusters
from cmeans.engine.fast.arrays import fetch_ahead, fill
from cmeans.engine.fast.float32 import TINY, position_error
from cmeans.engine.jit import Ints, SingleLaneMatrix, Struct, helper, inline
from cmeans.engine.jit.lanes import WIDE, WIDTH, doubles, gather, numbers_in, root, singles, store

# After its d features, a tile holds for each sample: how far rounding can have moved it, its
# nearest center, and how much nearer that is than the second, from 0 to 1.
POSITION_ERROR, NEAREST, SURENESS = range(3)

_GRID_FEATURES = 3
_SAMPLES_PER_CELL = 8
_SURENESS_LEVELS = 16
# Sorting is due when scans have cost as much as it does, and each time this much later.
_BACKOFF = 1.5
_LEAST_TO_SORT = 1000


class Tiles(Struct):
    scale: float  # see float32.py
    count: int
    values: SingleLaneMatrix  # a row for each tile
    samples: Ints  # the sample in each lane of each tile
    nearest: Ints  # each sample's nearest center, as last found
    keys: Ints  # by which the samples are sorted
    key_count: int
    key_places: Ints
    cycles: int  # spent on scans since the tiles were filled; −1 before they first are
    patience: float  # how many times its own cost the next sorting waits for

    def prepare(self, n: int, d: int, k: int, scale: float) -> None:
        count = -(-n // WIDE)
        keys = n // _SAMPLES_PER_CELL + 1 if d <= _GRID_FEATURES else k * _SURENESS_LEVELS
        self.set(scale=scale, count=count, key_count=keys, cycles=-1, patience=1.0)
        self.reserve(np.zeros, nearest=n)
        self.reserve(np.empty, values=(count, d + 3), samples=count * WIDE, keys=n, key_places=keys)


@inline
def _scan_cycles(d: int, centers: int) -> int:
    """About what it takes to measure a tile against so many centers."""
    return 60 + centers * (d + 16)


@inline
def count_scan(tiles: Tiles, clock: Clock, d: int, centers: int) -> None:
    tiles.cycles += _scan_cycles(d, centers)
    count_work(clock, _scan_cycles(d, centers) // 2)


@helper
def arrange(tiles: Tiles, clusters: Clusters, clock: Clock) -> bool:
    """Fill the tiles if they are empty or due to be sorted, and tell whether that was so."""
    n, d = clusters.n, clusters.d
    sorting = tiles.count * (WIDE * (12 + 2 * d) + _scan_cycles(d, clusters.k) // 2)
    if tiles.cycles < 0 and d <= _GRID_FEATURES:
        _key_by_cell(tiles, clusters)
    elif tiles.cycles < 0:
        fill(tiles.keys, 0, n)
    elif d > _GRID_FEATURES and n >= _LEAST_TO_SORT and tiles.cycles > tiles.patience * sorting:
        _key_by_cluster(tiles, n, d)
        tiles.patience = min(tiles.patience * _BACKOFF, _BACKOFF**5)
    else:
        return False
    _sort_by_key(tiles, n)
    for t in range(tiles.count):
        _fill_tile(tiles, clusters, t)
        count_work(clock, WIDE * (4 + d))
    tiles.cycles = 0
    return True


@helper
def _key_by_cell(tiles: Tiles, clusters: Clusters) -> None:
    X, n, side = clusters.X, clusters.n, 1
    while (side + 1) ** clusters.d <= tiles.key_count:
        side += 1
    fill(tiles.keys, 0, n)
    for f in range(clusters.d):
        # The range of a few samples, so that a rare outlier does not stretch the grid.
        low, high = np.inf, -np.inf
        for x in range(0, n, n // 64 + 1):
            low, high = min(low, X[x][f]), max(high, X[x][f])
        density = side / max(high - low, TINY / tiles.scale)
        for x in range(n):
            cell = min(max((X[x][f] - low) * density, 0.0), side - 1.0)
            tiles.keys[x] = tiles.keys[x] * side + int(cell)


@helper
def _key_by_cluster(tiles: Tiles, n: int, d: int) -> None:
    for place in range(n):
        x = tiles.samples[place]
        sureness = numbers_in(tiles.values[place // WIDE], d + SURENESS)[place % WIDE]
        # The fourth root gives most of the levels to the doubtful, who are scanned most often.
        level = int(root(root(sureness)) * (_SURENESS_LEVELS - 0.5)) if 0 < sureness <= 1 else 0
        tiles.keys[x] = tiles.nearest[x] * _SURENESS_LEVELS + level


@helper
def _sort_by_key(tiles: Tiles, n: int) -> None:
    """A counting sort. The lanes past the last sample repeat it."""
    keys, places = tiles.keys, tiles.key_places
    fill(places, 0, tiles.key_count)
    for x in range(n):
        places[keys[x]] += 1
    begin = 0
    for key in range(tiles.key_count):
        places[key], begin = begin, begin + places[key]
    for x in range(n):
        place = places[keys[x]]
        tiles.samples[place], places[keys[x]] = x, place + 1
    for place in range(n, tiles.count * WIDE):
        tiles.samples[place] = tiles.samples[n - 1]


@inline
def _eight_rows(X: np.ndarray, x: Ints, at: int) -> tuple[np.ndarray, ...]:
    low = X[x[at]], X[x[at + 1]], X[x[at + 2]], X[x[at + 3]]
    return (*low, X[x[at + 4]], X[x[at + 5]], X[x[at + 6]], X[x[at + 7]])


@inline
def _fill_tile(tiles: Tiles, clusters: Clusters, t: int) -> None:
    tile, scale, X, d = tiles.values[t], tiles.scale, clusters.X, clusters.d
    for lane in range(0, WIDE, WIDTH):
        ahead = min(t + 1, tiles.count - 1) * WIDE + lane
        for place in range(ahead, ahead + WIDTH):
            fetch_ahead(X[tiles.samples[place]], d)
        rows, squares = _eight_rows(X, tiles.samples, t * WIDE + lane), doubles(0.0)
        for f in range(d):
            values = gather(rows, f) * scale
            store(numbers_in(tile, f), lane, values)
            squares += values * values
        store(numbers_in(tile, d + POSITION_ERROR), lane, position_error(root(squares)))
    tile[d + SURENESS] = singles(1.0)
    for lane in range(WIDE):
        numbers_in(tile, d + NEAREST)[lane] = tiles.nearest[tiles.samples[t * WIDE + lane]]

"""A float32 copy of the samples, in tiles of WIDE that `nearest.py` scans or skips as one.

A tile can be skipped only if all of its samples can, so like is put with like. With up to three
features, that means samples from the same cell of a grid. With more, it means samples of one
cluster that are about equally sure of it, and these are sorted anew as the clusters change.
The arrangement bears on speed alone.
"""

import numpy as np

from cmeans.engine.distances import INF, fill
from cmeans.engine.jit import helper, inline
from cmeans.engine.jit.lanes import WIDE, WIDTH, doubles, gather, prefetch, root, singles, store
from cmeans.engine.rough import TINY, blur
from cmeans.engine.state import Run
from cmeans.engine.tape import spend

# After its d features, a tile has a row for each of these.
BLUR, NEAREST, SURENESS = range(3)

_GRID_FEATURES = 3
_SAMPLES_PER_CELL = 8
_SURENESS_LEVELS = 16
# Sorting is due when scans have cost as much as it does, and each time this much later.
_BACKOFF = 1.5
_LEAST_TO_SORT = 1000


def make_room_for_tiles(run: Run) -> None:
    n, d, k = run.n, run.d, run.k
    tiles, padded = -(-n // WIDE), -(-k // WIDE) * WIDE
    keys = n // _SAMPLES_PER_CELL + 1 if d <= _GRID_FEATURES else k * _SURENESS_LEVELS
    run.set(tile_count=tiles, key_count=keys, effort=-1, payback=1.0)
    run.reserve(np.zeros, nearest=n, shifts=padded, seen_centers=(k, d))
    run.reserve(
        np.empty,
        sample_tiles=(tiles, (d + 3) * WIDE),
        margins=(tiles, padded),
        tiled=tiles * WIDE,
        keys=n,
        key_counts=keys,
        single_centers=(k, d),
        contenders=k + 1,
        scanned=(k + 1) * WIDE,
    )


@inline
def scan_cost(run: Run, centers: int) -> int:
    """Roughly the cycles that it takes to measure a tile against so many centers."""
    return 60 + centers * (run.d + 16)


@helper
def arrange(run: Run) -> bool:
    """Fill the tiles if they are empty or due to be sorted, and tell whether that was so."""
    sorting_cost = run.tile_count * (WIDE * (12 + 2 * run.d) + scan_cost(run, run.k) // 2)
    gridded = run.d <= _GRID_FEATURES
    if run.effort < 0 and gridded:
        _key_by_cell(run)
    elif run.effort < 0:
        fill(run.keys, 0, run.n)
    elif not gridded and run.n >= _LEAST_TO_SORT and run.effort > run.payback * sorting_cost:
        _key_by_cluster(run)
        run.payback = min(run.payback * _BACKOFF, _BACKOFF**5)
    else:
        return False
    _sort_by_key(run)
    for t in range(run.tile_count):
        _fill_tile(run, t)
    run.effort = 0
    return True


@helper
def _key_by_cell(run: Run) -> None:
    side = 1
    while (side + 1) ** run.d <= run.key_count:
        side += 1
    fill(run.keys, 0, run.n)
    for f in range(run.d):
        # The range of a few samples, so that a rare outlier does not stretch the grid.
        low, high = INF, -INF
        for i in range(0, run.n, run.n // 64 + 1):
            low, high = min(low, run.X[i][f]), max(high, run.X[i][f])
        density = side / max(high - low, TINY / run.scale)
        for i in range(run.n):
            cell = min(max((run.X[i][f] - low) * density, 0.0), side - 1.0)
            run.keys[i] = run.keys[i] * side + int(cell)


@helper
def _key_by_cluster(run: Run) -> None:
    for place in range(run.n):
        i = run.tiled[place]
        sureness = run.sample_tiles[place // WIDE][(run.d + SURENESS) * WIDE + place % WIDE]
        # The fourth root gives most of the levels to the doubtful, who are scanned most often.
        level = int(root(root(sureness)) * (_SURENESS_LEVELS - 0.5)) if 0 < sureness <= 1 else 0
        run.keys[i] = run.nearest[i] * _SURENESS_LEVELS + level


@helper
def _sort_by_key(run: Run) -> None:
    keys, places = run.keys, run.key_counts
    fill(places, 0, run.key_count)
    for i in range(run.n):
        places[keys[i]] += 1
    begin = 0
    for key in range(run.key_count):
        places[key], begin = begin, begin + places[key]
    for i in range(run.n):
        place = places[keys[i]]
        run.tiled[place], places[keys[i]] = i, place + 1
    for place in range(run.n, run.tile_count * WIDE):
        run.tiled[place] = run.tiled[run.n - 1]


@inline
def fetch_ahead(run: Run, i: int) -> None:
    """Samples that are read out of order would each keep the CPU waiting for memory."""
    x = run.X[min(i, run.n - 1)]
    for f in range(0, run.d, WIDTH):
        prefetch(x, f)
    prefetch(x, run.d - 1)


@inline
def _rows(run: Run, at: int) -> tuple[np.ndarray, ...]:
    X, i = run.X, run.tiled
    low = X[i[at]], X[i[at + 1]], X[i[at + 2]], X[i[at + 3]]
    return (*low, X[i[at + 4]], X[i[at + 5]], X[i[at + 6]], X[i[at + 7]])


@inline
def _fill_tile(run: Run, t: int) -> None:
    tile, scale, d = run.sample_tiles[t], run.scale, run.d
    for lane in range(0, WIDE, WIDTH):
        ahead = min(t + 1, run.tile_count - 1) * WIDE + lane
        for place in range(ahead, ahead + WIDTH):
            fetch_ahead(run, run.tiled[place])
        rows, squares = _rows(run, t * WIDE + lane), doubles(0.0)
        for f in range(d):
            values = gather(rows, f) * scale
            store(tile, f * WIDE + lane, values)
            squares = squares + values * values
        store(tile, (d + BLUR) * WIDE + lane, blur(root(squares)))
    store(tile, (d + SURENESS) * WIDE, singles(1.0))
    for lane in range(WIDE):
        tile[(d + NEAREST) * WIDE + lane] = run.nearest[run.tiled[t * WIDE + lane]]
    margins = run.margins[t]
    for first in range(0, run.k, WIDE):
        store(margins, first, singles(INF))
    fill(margins, 0.0, run.k)
    spend(run, WIDE * (4 + d))

"""Finds a sample's best other cluster during a sweep, and skips samples that cannot move.

Each sample keeps an upper bound on the distance to its own center and a lower bound on that
to the others. Centers jitter with every move, so their travel is not summed move by move: it
is the net distance from a snapshot, which is renewed now and then.
"""

import numpy as np

from cmeans.engine.distances import (
    INF,
    SLACK,
    copy,
    fill,
    first_tied,
    squared_distance,
    tile_distances,
)
from cmeans.engine.jit import Ints, helper, inline
from cmeans.engine.jit.lanes import (
    WIDTH,
    doubles,
    lane_numbers,
    least,
    lesser,
    load,
    magnitude,
    root,
    store,
    where_less,
)
from cmeans.engine.state import Run
from cmeans.engine.tape import spend

_MOVES_PER_SNAPSHOT = 4  # for each cluster


def make_room_for_rivals(run: Run) -> None:
    n, d, k = run.n, run.d, run.k
    run.reserve(np.empty, upper=n, lower=n, snapshot=(k, d), offsets=k, travel=k, leave=k)
    tiles = -(-k // WIDTH)
    run.reserve(np.empty, center_tiles=(tiles, d * WIDTH), join=tiles * WIDTH)
    # The lanes past the last center are infinitely far away.
    run.center_tiles[-1], run.join[k:] = INF, 1.0


@inline
def show_center(run: Run, j: int) -> None:
    """Copy center j into the tiles that `least_cost` reads."""
    tile, center = run.center_tiles[j // WIDTH], run.centers[j]
    for f in range(run.d):
        tile[f * WIDTH + j % WIDTH] = center[f]


@inline
def least_cost(run: Run, i: int, own: int, own_distance: float, d: int) -> float:
    """The least of join factor × squared distance over the other clusters. Renews the bounds."""
    nearest = cheapest = doubles(INF)
    for first in range(0, run.k, WIDTH):
        distances = tile_distances(run.center_tiles[first // WIDTH], run.X[i], d)
        barred = where_less(magnitude(lane_numbers() + (first - own)), 0.5, INF, 0.0)
        costs = distances * load(run.join, first) + barred
        store(run.costs, first, costs)
        nearest, cheapest = lesser(nearest, distances + barred), lesser(cheapest, costs)
    run.upper[i] = root(own_distance) * (1 + SLACK) - (run.travel[own] - 2 * run.offsets[own])
    run.lower[i] = root(least(nearest)) * (1 - SLACK) + (run.widest_travel - 2 * run.widest_offset)
    spend(run, 30 + run.k * (d + 4) // 8)
    return least(cheapest)


@inline
def cheapest(run: Run, cost: float) -> int:
    """The cluster that has the `cost` which `least_cost` has just returned."""
    return first_tied(run.costs, cost)


@inline
def next_doubtful(run: Run, samples: Ints, place: int, count: int) -> int:
    """The first place from `place` on whose sample might move, or else `count`."""
    widest, least_join = run.widest_travel, run.least_join
    while place < count:
        i = samples[place]
        own = run.labels[i]
        upper, lower = run.upper[i] + run.travel[own], run.lower[i] - widest
        if not lower * magnitude(lower) * least_join > upper * upper * run.leave[own]:
            break
        place += 1
    return place


@inline
def doubt(run: Run, i: int) -> None:
    run.lower[i] = -INF


@helper
def forget_bounds(run: Run) -> None:
    fill(run.lower, -INF, run.n)
    fill(run.upper, 0.0, run.n)
    fill(run.travel, 0.0, run.k)
    run.widest_travel = 0.0
    _take_snapshot(run)


@helper
def _take_snapshot(run: Run) -> None:
    run.least_join = 1.0
    for j in range(run.k):
        copy(run.centers[j], run.snapshot[j], run.d)
        run.offsets[j] = 0.0
        run.travel[j] *= 1 + SLACK
        run.least_join = min(run.least_join, run.join[j])
    run.widest_travel *= 1 + SLACK
    run.widest_offset, run.moves_since_snapshot = 0.0, 0


@inline
def note_move(run: Run, i: int, source: int, target: int) -> None:
    """Allow for the move of sample i, which has shifted two centers."""
    doubt(run, i)
    for j in (source, target):
        offset = root(squared_distance(run.centers[j], run.snapshot[j], run.d)) * (1 + SLACK)
        if offset > run.offsets[j]:
            run.travel[j] = (run.travel[j] + (offset - run.offsets[j])) * (1 + 1e-15)
            run.offsets[j] = offset
        if offset > run.widest_offset:
            run.widest_travel = (run.widest_travel + (offset - run.widest_offset)) * (1 + 1e-15)
            run.widest_offset = offset
    run.least_join = min(run.least_join, run.join[source])
    run.moves_since_snapshot += 1
    if run.moves_since_snapshot >= _MOVES_PER_SNAPSHOT * run.k or run.sizes[target] == 1:
        _take_snapshot(run)
    spend(run, 100 + 4 * run.d)

"""Finds a sample's best other cluster during a sweep, and skips samples that cannot move.

Each sample keeps an upper bound on the distance to its own center and a lower bound on that
to the others (after Hamerly, "Making k-means even faster"). Centers jitter with every move, so
their travel is not summed move by move: it is the net distance from a snapshot, which is
renewed now and then. All of these are in the scaled units of `rough.py`.
"""

import numpy as np

from cmeans.engine.distances import INF, copy, fill, first_tied, squared_distance, tile_distances
from cmeans.engine.jit import Ints, helper, inline
from cmeans.engine.jit.lanes import (
    WIDE,
    WIDTH,
    first_lane,
    least,
    less_mask,
    lesser,
    load,
    magnitude,
    root,
    singles,
    store,
)
from cmeans.engine.rough import ALL_LANES, blur, relative_error, rough_root
from cmeans.engine.state import Run
from cmeans.engine.tape import spend

_MOVES_PER_SNAPSHOT = 4  # for each cluster
# Travel is rounded up by this factor, so that small steps are not lost in a large sum.
_UP = 1 + 1e-14


def make_room_for_rivals(run: Run) -> None:
    n, d, k = run.n, run.d, run.k
    tiles = -(-k // WIDE)
    padded = tiles * WIDE
    run.reserve(np.empty, upper=n, lower=n, squares=padded, single_point=d, rivals=k, norms=k)
    run.reserve(np.zeros, leave=k, join=k, offsets=k, travel=k, barrier=k + padded)
    run.reserve(np.empty, center_tiles=(tiles, d * WIDE), snapshot=(k, d))
    # The lanes past the last center are infinitely far away. Added from k − j on, the barrier
    # makes center j so too.
    run.center_tiles[-1] = run.barrier[k] = INF


@inline
def show_center(run: Run, j: int) -> None:
    """Copy center j into the tiles that `measure` reads."""
    tile, center, scale, norm = run.center_tiles[j // WIDE], run.centers[j], run.scale, 0.0
    for f in range(run.d):
        tile[f * WIDE + j % WIDE] = center[f] * scale
    if run.sizes[j]:
        norm = run.mass[j] / run.sizes[j] * scale
    run.norms[j] = norm  # no less than the center's distance from the origin


@inline
def measure(run: Run, i: int, d: int) -> tuple[float, float]:
    """Measure sample i roughly against all centers, into `run.squares`, and renew its bounds.

    Returns those: on the distance to its own center, and to the nearest other.
    """
    x, point, scale, own, k = run.X[i], run.single_point, run.scale, run.labels[i], run.k
    for f in range(0, d & -WIDTH, WIDTH):
        store(point, f, load(x, f) * scale)
    for f in range(d & -WIDTH, d):
        point[f] = x[f] * scale
    nearest = singles(INF)
    for tile in range((k + WIDE - 1) // WIDE):
        squares = tile_distances(run.center_tiles[tile], point, d)
        store(run.squares, tile * WIDE, squares)
        nearest = lesser(nearest, squares + load(run.barrier, k - own + tile * WIDE))
    to_own, error = root(run.squares[own]), relative_error(d)
    off = blur(run.norms[own] + to_own)
    upper, lower = to_own * (1 + error) + off, rough_root(least(nearest)) * (1 - error) - off
    run.upper[i] = upper - (run.travel[own] - 2 * run.offsets[own])
    run.lower[i] = lower + (run.widest_travel - 2 * run.widest_offset)
    spend(run, 20 + k * (d + 2) // 16)
    return upper, lower


@inline
def surely_stays(run: Run, own: int, upper: float, lower: float) -> bool:
    return lower * magnitude(lower) * run.least_join > upper * upper * run.leave[own]


@inline
def best_within(run: Run, i: int, upper: float, reach: float, d: int) -> tuple[int, float]:
    """The other cluster with the least join factor × squared distance, and that distance.

    This is exact, but looks only at the centers that `measure` has just put within `reach`
    (`upper` is what it returned). If there are none, it gives the sample's own cluster and ∞.
    """
    own, count, best = run.labels[i], 0, INF
    limit = (reach + 4 * blur(run.norms[own] + upper)) * (1 + 4 * relative_error(d))
    for first in range(0, run.k, WIDE):
        near = less_mask(limit * limit, load(run.squares, first)) ^ ALL_LANES
        while near:
            j, near = first + first_lane(near), near & (near - 1)
            if j != own and j < run.k:
                run.rivals[count] = j
                run.costs[count] = run.join[j] * squared_distance(run.X[i], run.centers[j], d)
                best, count = min(best, run.costs[count]), count + 1
    spend(run, count * (4 + d // 4))
    if count == 0:
        return own, INF
    j = run.rivals[first_tied(run.costs, best)]
    return j, squared_distance(run.X[i], run.centers[j], d)


@inline
def nearest_other(run: Run, i: int) -> float:
    """Where all join factors are 1: the squared distance to the nearest other center."""
    upper, lower = measure(run, i, run.d)
    return best_within(run, i, upper, lower, run.d)[1]


@inline
def next_doubtful(run: Run, samples: Ints, place: int, count: int) -> int:
    """The first place from `place` on whose sample might move, or else `count`."""
    while place < count and not run.record_stays:
        i = samples[place]
        own = run.labels[i]
        upper, lower = run.upper[i] + run.travel[own], run.lower[i] - run.widest_travel
        if not surely_stays(run, own, upper, lower):
            break
        place += 1
    return place


@helper
def forget_bounds(run: Run) -> None:
    fill(run.lower, -INF, run.n)
    fill(run.upper, 0.0, run.n)
    fill(run.travel, 0.0, run.k)
    run.widest_travel = 0.0
    take_snapshot(run)


@helper
def take_snapshot(run: Run) -> None:
    run.least_join = 1.0
    for j in range(run.k):
        copy(run.centers[j], run.snapshot[j], run.d)
        run.offsets[j] = 0.0
        run.least_join = min(run.least_join, run.join[j])
    run.widest_offset, run.moves_since_snapshot = 0.0, 0


@inline
def note_move(run: Run, i: int, source: int, target: int) -> None:
    """Allow for the move of sample i, which has shifted two centers."""
    run.lower[i] = -INF
    for j in (source, target):
        offset = root(squared_distance(run.centers[j], run.snapshot[j], run.d)) * run.scale
        run.travel[j] = (run.travel[j] + max(offset - run.offsets[j], 0.0)) * _UP
        run.widest_travel = (run.widest_travel + max(offset - run.widest_offset, 0.0)) * _UP
        run.offsets[j] = max(offset, run.offsets[j])
        run.widest_offset = max(offset, run.widest_offset)
    run.least_join = min(run.least_join, run.join[source])
    run.moves_since_snapshot += 1
    # A cluster that has just filled no longer holds the least join factor at 0.
    if run.moves_since_snapshot >= _MOVES_PER_SNAPSHOT * run.k or run.sizes[target] == 1:
        take_snapshot(run)
    spend(run, 80 + 4 * run.d)

"""Bounds on each sample's distances that stay true while a sweep moves the centers.

A sample has an upper bound on the distance to its own center, and a lower bound on that to the
others (after Hamerly, "Making k-means even faster"). Both loosen by as much as the centers have
traveled. Centers jitter with every move, so their travel is not summed move by move: it is the
net distance from a snapshot, which is renewed now and then. The units are those of `float32.py`.
"""

import numpy as np

from cmeans.engine.clusters import Clusters
from cmeans.engine.fast.arrays import copy_rows, fill
from cmeans.engine.fast.distances import squared_distance
from cmeans.engine.jit import Floats, Matrix, Struct, helper, inline
from cmeans.engine.jit.lanes import root

# Travel is rounded up by this factor, so that small steps are not lost in a large sum.
_UP = 1 + 1e-14


class Travel(Struct):
    # Each sample's bounds, less the travel up to the time when they were set.
    upper: Floats
    lower: Floats
    snapshot: Matrix
    offsets: Floats  # the farthest that each center has been from its snapshot
    traveled: Floats  # the sum of those offsets, over all snapshots
    widest_offset: float  # the same two, for whichever center went farthest
    widest_traveled: float

    def prepare(self, n: int, d: int, k: int) -> None:
        self.reserve(np.empty, upper=n, lower=n, snapshot=(k, d), offsets=k, traveled=k)


@inline
def set_bounds(travel: Travel, x: int, own: int, upper: float, lower: float) -> None:
    # A center that is `offset` from its snapshot can go twice that far with no new travel.
    travel.upper[x] = upper - (travel.traveled[own] - 2 * travel.offsets[own])
    travel.lower[x] = lower + (travel.widest_traveled - 2 * travel.widest_offset)


@inline
def bounds_of(travel: Travel, x: int, own: int) -> tuple[float, float]:
    return travel.upper[x] + travel.traveled[own], travel.lower[x] - travel.widest_traveled


@inline
def forget_sample(travel: Travel, x: int) -> None:
    travel.lower[x] = -np.inf


@helper
def forget_all(travel: Travel, clusters: Clusters) -> None:
    fill(travel.lower, -np.inf, clusters.n)
    fill(travel.upper, 0.0, clusters.n)
    fill(travel.traveled, 0.0, clusters.k)
    travel.widest_traveled = 0.0


@inline
def take_snapshot(travel: Travel, clusters: Clusters) -> None:
    copy_rows(clusters.centers, travel.snapshot, clusters.k, clusters.d)
    fill(travel.offsets, 0.0, clusters.k)
    travel.widest_offset = 0.0


@inline
def follow_center(travel: Travel, clusters: Clusters, j: int, scale: float) -> None:
    """Center j has moved."""
    offset = root(squared_distance(clusters.centers[j], travel.snapshot[j], clusters.d)) * scale
    travel.traveled[j] = (travel.traveled[j] + max(offset - travel.offsets[j], 0.0)) * _UP
    farther = max(offset - travel.widest_offset, 0.0)
    travel.widest_traveled = (travel.widest_traveled + farther) * _UP
    travel.offsets[j] = max(offset, travel.offsets[j])
    travel.widest_offset = max(offset, travel.widest_offset)

"""The plain search for the nearest center, WIDTH samples at a time and with no bounds.

It serves the algorithms whose centers jump, or whose distance is not the usual one.
"""

from typing import Any

import numpy as np

from cmeans.engine.distances import INF, TIE, tile_distances
from cmeans.engine.jit import Floats, Ints, Matrix, Struct, helper, kernel
from cmeans.engine.jit.lanes import WIDTH, doubles, lesser, load, magnitude, store, where_less
from cmeans.engine.job import Clock

# About this many coordinates are compared between two looks at the clock.
_WORK_BETWEEN_LOOKS = 20_000_000


class Search(Struct):
    X: Matrix
    n: int
    d: int
    k: int
    centers: Matrix
    city_block: bool
    labels: Ints
    tile: Floats  # the samples in hand, feature by feature
    distances: Floats  # from those samples to each center in turn; squared, unless city_block
    nearest: Floats  # the label of each of those samples

    def __init__(self, X: np.ndarray, centers: np.ndarray, **fields: Any) -> None:
        (n, d), k = X.shape, len(centers)
        super().__init__(X=X, n=n, d=d, k=k, centers=centers, **fields)
        self.reserve(np.zeros, labels=n, tile=d * WIDTH, distances=k * WIDTH, nearest=WIDTH)

    def spans(self) -> list[tuple[int, int]]:
        """The rows in whole tiles, cut into pieces that take some milliseconds each."""
        stride = WIDTH * (1 + _WORK_BETWEEN_LOOKS // (WIDTH * self.k * (self.d + 8)))
        return [(begin, min(begin + stride, self.n)) for begin in range(0, self.n, stride)]


@helper
def take_tile(search: Any, first: int) -> None:
    """Take the samples from row `first` on. Past the end, the last one is repeated."""
    for lane in range(WIDTH):
        x = search.X[min(first + lane, search.n - 1)]
        for f in range(search.d):
            search.tile[f * WIDTH + lane] = x[f]


@helper
def measure_tile(search: Any, centers: Matrix) -> Any:
    """Fill `distances` and `nearest`, and return each sample's least distance."""
    least = doubles(INF)
    for j in range(search.k):
        if search.city_block:
            distances = doubles(0.0)
            for f in range(search.d):
                distances = distances + magnitude(load(search.tile, f * WIDTH) - centers[j][f])
        else:
            distances = tile_distances(search.tile, centers[j], search.d)
        store(search.distances, j * WIDTH, distances)
        least = lesser(least, distances)
    nearest, tied = doubles(0.0), least * (1 + TIE)
    for j in range(search.k - 1, -1, -1):
        nearest = where_less(tied, load(search.distances, j * WIDTH), nearest, j)
    store(search.nearest, 0, nearest)
    return least


@kernel
def _label(search: Search, begin: int, end: int) -> None:
    for first in range(begin, end, WIDTH):
        take_tile(search, first)
        measure_tile(search, search.centers)
        for lane in range(min(WIDTH, end - first)):
            search.labels[first + lane] = int(search.nearest[lane])


def nearest_labels(
    X: np.ndarray, centers: np.ndarray, clock: Clock, *, city_block: bool = False
) -> np.ndarray:
    """Each sample's nearest center. The clock is only polled, so that a server can pause."""
    search = Search(X, centers, city_block=city_block)
    for begin, end in search.spans():
        if begin:
            clock()
        _label(search, begin, end)
    return search.labels

"""The plain search for the nearest center, a *block* of WIDTH samples at a time, with no bounds.

It serves the algorithms whose centers jump, or whose distance is not the usual one.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from cmeans.engine.clock import Deadline
from cmeans.engine.fast.distances import city_block_distances, squared_distances
from cmeans.engine.jit import Floats, Ints, LaneRow, Matrix, Struct, helper, inline, kernel
from cmeans.engine.jit.lanes import WIDTH, Lanes, doubles, lesser, load, numbers_in, where_less
from cmeans.engine.ties import TIE

# About this many coordinates are compared between two looks at the clock.
_WORK_BETWEEN_LOOKS = 20_000_000
_ONES_THEN_ZEROS = np.repeat([1.0, 0.0], WIDTH)


class Block(Struct):
    X: Matrix
    n: int
    d: int
    k: int
    piece_size: int  # so many rows, in whole blocks, take some milliseconds
    # The samples in hand, one in each lane.
    first: int
    size: int  # less than WIDTH only at the end of the data, where the last sample repeats
    features: LaneRow
    distances: LaneRow  # to each center
    nearest: LaneRow  # one entry: the nearest center of each
    ones_then_zeros: Floats

    def prepare(self, X: np.ndarray, k: int) -> None:
        n, d = X.shape
        piece_size = WIDTH * (1 + _WORK_BETWEEN_LOOKS // (WIDTH * k * (d + 8)))
        self.set(X=X, n=n, d=d, k=k, piece_size=piece_size, ones_then_zeros=_ONES_THEN_ZEROS)
        self.reserve(np.empty, features=d, distances=k, nearest=1)

    def work_in_pieces(self, work: Callable[..., None], state: Struct, deadline: Deadline) -> None:
        """Call `work(state, begin, end)` for all rows. It may pause, but always finishes."""
        n, size = self.n, self.piece_size
        for begin in range(0, n, size):
            if begin:
                deadline.pause_or_stop()
            work(state, begin, min(begin + size, n))


@helper
def take_block(block: Block, first: int) -> None:
    """Take the samples from row `first` on."""
    block.first, block.size = first, min(WIDTH, block.n - first)
    d = block.d
    for lane in range(WIDTH):
        row = block.X[min(first + lane, block.n - 1)]
        for f in range(d):
            numbers_in(block.features, f)[lane] = row[f]


@inline
def without_padding(block: Block, values: Lanes) -> Lanes:
    """The last block is padded with copies of the last sample. Their values become 0."""
    return values * load(block.ones_then_zeros, WIDTH - block.size)


@helper
def measure_block(
    block: Block, centers: Matrix, distances_to: Callable[..., Lanes]
) -> tuple[LaneRow, Lanes]:
    """The distances to each center, and the least of them. It also fills in `nearest`."""
    least, d, k = doubles(np.inf), block.d, block.k
    for j in range(k):
        block.distances[j] = distances = distances_to(block.features, centers[j], d)
        least = lesser(least, distances)
    nearest, tied = doubles(0.0), least * (1 + TIE)
    for j in range(k - 1, -1, -1):
        nearest = where_less(tied, block.distances[j], nearest, j)
    block.nearest[0] = nearest
    return block.distances, least


class _Search(Struct):
    block: Block
    centers: Matrix
    labels: Ints


def _search_by(distances_to: Callable[..., Lanes]) -> Any:
    def label(search: _Search, begin: int, end: int) -> None:
        for first in range(begin, end, WIDTH):
            take_block(search.block, first)
            measure_block(search.block, search.centers, distances_to)
            for lane in range(search.block.size):
                search.labels[first + lane] = int(numbers_in(search.block.nearest, 0)[lane])

    label.__qualname__ = f"label_by_{distances_to.__name__}"
    return kernel(label)


_SEARCHES = {
    "euclidean": _search_by(squared_distances),
    "city_block": _search_by(city_block_distances),
}


def nearest_labels(
    X: np.ndarray, centers: np.ndarray, metric: str, deadline: Deadline
) -> np.ndarray:
    """Each sample's nearest center. The work may pause, but it always finishes."""
    search = _Search(centers=centers)
    search.block.prepare(X, len(centers))
    search.reserve(np.empty, labels=len(X))
    search.block.work_in_pieces(_SEARCHES[metric], search, deadline)
    return search.labels

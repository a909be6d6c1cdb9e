"""Questions about the samples around a sample, by which DBSCAN's settings are chosen."""

import math
from typing import Any

import numpy as np

from cmeans.engine.clock import Deadline, ShouldStop
from cmeans.engine.samples import Samples, frozen
from cmeans.engine.settings import check_whole
from cmeans.engine.stream import sample_rows

# At worst, about this many coordinates are compared between two looks at the clock.
_WORK_BETWEEN_LOOKS = 100_000_000


def reach_of(eps: float) -> float:
    """A sample is within eps if its squared distance is below this.

    There is no margin for ties: at exactly eps, rounding decides as it does in scikit-learn.
    """
    return math.nextafter(eps * eps, math.inf)


def neighbors_of(X: np.ndarray, row: int, eps: float) -> np.ndarray:
    """The rows within eps of this one, itself included."""
    squares = np.zeros(len(X))
    for values in X.T:  # in the order of `plain_squared_distances`
        squares += np.square(values - values[row])
    return np.flatnonzero(squares < reach_of(eps))


def neighbor_distances(
    X: Any, min_samples: int, *, most: int | None = None, should_stop: ShouldStop | None = None
) -> np.ndarray:
    """Each sample's distance to its `min_samples`-th nearest sample, sorted from the least up.

    A sample is its own nearest, so it is core exactly if its distance is at most eps. With fewer
    than `min_samples` samples, the distances are infinite. With `most`, only so many samples are
    measured, always the same ones. `should_stop` may pause the work, but does not end it.
    """
    samples, rank = Samples.of(X), check_whole("min_samples", min_samples, 1)
    most = len(samples.X) if most is None else check_whole("most", most, 1)
    return frozen(np.sort(distances_at(samples.X, rank, most, Deadline(None, should_stop))))


def distances_at(X: np.ndarray, rank: int, most: int, deadline: Deadline) -> np.ndarray:
    """The distance to the neighbor of this rank, for at most `most` samples."""
    from scipy.spatial import KDTree

    rows = sample_rows(len(X), most, 0, "neighbors")
    if rank > len(X):
        return np.full(len(rows), np.inf)
    tree = KDTree(X, leafsize=32, balanced_tree=False, compact_nodes=False)
    size, parts = max(1, _WORK_BETWEEN_LOOKS // X.size), []
    for first in range(0, len(rows), size):
        deadline.pause_or_stop()
        parts.append(tree.query(X[rows[first : first + size]], [rank])[0][:, 0])
    return np.concatenate(parts)

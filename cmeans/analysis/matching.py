"""Which cluster of one partition is which of another."""

from collections.abc import Sequence

import numpy as np

from cmeans.analysis.scores import confusion


def match(labels: np.ndarray, reference: np.ndarray, k: int = 0) -> np.ndarray:
    """For each of at least k clusters, its number in `reference`, so that most samples agree.

    Clusters with no counterpart get numbers beyond the reference's.
    """
    from scipy.optimize import linear_sum_assignment

    k = max(k, int(labels.max()) + 1)
    overlap = confusion(labels, reference, k, max(k, int(reference.max()) + 1))
    # Of equally good matches, prefer the one that renumbers least.
    score = overlap + np.eye(*overlap.shape) / (k + 1)
    return linear_sum_assignment(score, maximize=True)[1]


def colors_by_id(ids: np.ndarray, places: np.ndarray, count: int) -> tuple[int, ...]:
    """A place in the palette for each of `count` ids, given the places of the final clusters.

    Clusters that vanish during the run take the lowest places that are free.
    """
    colors = np.full(count, -1)
    colors[ids] = places
    gone = colors < 0
    colors[gone] = np.setdiff1d(np.arange(count), places)[: gone.sum()]
    return tuple(colors.tolist())


def disagreements(partitions: Sequence[np.ndarray]) -> np.ndarray:
    """The samples that some partition puts elsewhere than the first does, numbering apart."""
    first, *others = partitions
    differs = [match(labels, first)[labels] != first for labels in others]
    return np.flatnonzero(np.any(differs, axis=0))

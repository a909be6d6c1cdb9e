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


def match_all(partitions: Sequence[np.ndarray], ks: Sequence[int] = ()) -> list[np.ndarray]:
    """For each partition, `match` in the numbering of the first.

    Each follows the earlier one that it is most like, so that equal partitions are numbered alike.
    """
    first, *others = partitions
    ks = ks or [int(labels.max()) + 1 for labels in partitions]
    matches, renumbered = [np.arange(ks[0])], [first]
    for labels, k in zip(others, ks[1:], strict=True):
        tried = [(match(labels, earlier, k), earlier) for earlier in renumbered]
        matches.append(max(tried, key=lambda pair: (pair[0][labels] == pair[1]).sum())[0])
        renumbered.append(matches[-1][labels])
    return matches


def disagreements(partitions: Sequence[np.ndarray]) -> np.ndarray:
    """The samples that some partition puts elsewhere than the first does, numbering apart."""
    pairs = zip(match_all(partitions), partitions, strict=True)
    first, *others = (numbers[labels] for numbers, labels in pairs)
    return np.flatnonzero(np.any([labels != first for labels in others], axis=0))

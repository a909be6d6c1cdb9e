"""Which cluster of one partition is which of another. Noise (−1) is in none, and stays noise."""

from collections.abc import Sequence

import numpy as np

from cmeans.analysis.scores import confusion

MOST_MATCHED = 1_000  # clusters; for more, a table of all their overlaps would be too large


def match(labels: np.ndarray, reference: np.ndarray, k: int = 0) -> np.ndarray:
    """For each of at least k clusters, its number in `reference`, so that most samples agree.

    Clusters with no counterpart get numbers beyond the reference's.
    """
    from scipy.optimize import linear_sum_assignment

    k = max(k, int(labels.max()) + 1)
    theirs = max(k, int(reference.max()) + 1)
    if theirs > MOST_MATCHED:
        return _match_greedily(labels, reference, k, theirs)
    overlap = confusion(labels, reference, k, theirs)
    # Of equally good matches, prefer the one that renumbers least.
    score = overlap + np.eye(*overlap.shape) / (k + 1)
    return linear_sum_assignment(score, maximize=True)[1]


def _match_greedily(labels: np.ndarray, reference: np.ndarray, k: int, theirs: int) -> np.ndarray:
    """The largest overlap first."""
    both = (labels >= 0) & (reference >= 0)
    pairs = labels[both].astype(np.int64) * theirs + reference[both]
    pairs, counts = np.unique(pairs, return_counts=True)
    numbers, is_free = np.full(k, -1), np.ones(theirs, bool)
    for pair in pairs[np.argsort(-counts, kind="stable")].tolist():
        own, other = divmod(pair, theirs)
        if numbers[own] < 0 and is_free[other]:
            numbers[own], is_free[other] = other, False
    left = numbers < 0
    numbers[left] = np.flatnonzero(is_free)[: left.sum()]
    return numbers


def _renumbered(labels: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    return np.append(numbers, -1)[labels]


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
        agreeing = [(_renumbered(labels, numbers) == earlier).sum() for numbers, earlier in tried]
        matches.append(tried[int(np.argmax(agreeing))][0])
        renumbered.append(_renumbered(labels, matches[-1]))
    return matches


def disagreements(partitions: Sequence[np.ndarray]) -> np.ndarray:
    """The samples that some partition puts elsewhere than the first does, numbering apart."""
    pairs = zip(match_all(partitions), partitions, strict=True)
    first, *others = (_renumbered(labels, numbers) for numbers, labels in pairs)
    return np.flatnonzero(np.any([labels != first for labels in others], axis=0))

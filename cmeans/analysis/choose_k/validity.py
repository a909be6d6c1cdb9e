"""How good a partition is, judged from the samples alone. NaN stands for "not defined"."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from cmeans.analysis.pausing import PauseOrStop, never
from cmeans.engine.dispersion import dispersion

_BLOCK = 64  # samples at a time, so that their distances stay in the processor's cache


def _renumbered(labels: np.ndarray) -> np.ndarray:
    """With no number left out, as happens when a sample of the data misses a cluster."""
    return (np.cumsum(np.bincount(labels) > 0) - 1)[labels]


def _members(labels: np.ndarray) -> Any:
    """The sparse 0/1 matrix with a column for each sample, and a 1 in each row that it names."""
    from scipy.sparse import csc_array

    begins = np.arange(0, labels.size + 1, labels.size // len(labels))
    return csc_array((np.ones(labels.size), labels.ravel(), begins))


def squared_errors(X: np.ndarray, labels: np.ndarray) -> float:
    """J_c of any partition."""
    return float(dispersion(X, labels).within.sum())


def anova_scores(X: np.ndarray, labels: np.ndarray) -> dict[str, float]:
    """The pseudo-F, the mixed F and the Davies-Bouldin index, which share their sums."""
    from scipy.spatial.distance import cdist

    sizes, means, within, distances = dispersion(X, labels)
    between = sizes @ np.square(means - sizes @ means / len(X))
    freedom, spreads = (len(X) - len(sizes)) / (len(sizes) - 1), distances / sizes
    apart = cdist(means, means)
    np.fill_diagonal(apart, np.inf)
    with np.errstate(divide="ignore", invalid="ignore"):
        return {
            "pseudo_f": float(freedom * (between.sum() / within.sum())),
            "mixed_f": float(freedom / (within / between)[within + between > 0].mean()),
            "davies_bouldin": float(((spreads[:, None] + spreads) / apart).max(axis=1).mean()),
        }


def silhouettes(
    X: np.ndarray, partitions: Sequence[np.ndarray], pause_or_stop: PauseOrStop = never
) -> np.ndarray | None:
    """Rousseeuw's silhouette of every sample, one row for each partition. None if stopped.

    The n² distances are the cost, so each is taken once for all the partitions. They are summed
    first over the groups of samples that no partition separates, and then over the clusters.
    """
    from scipy.spatial.distance import cdist

    labels = np.array([*map(_renumbered, partitions)])
    firsts = np.cumsum([0, *labels.max(axis=1) + 1])[:-1]
    clusters = np.ascontiguousarray(labels.T + firsts)  # of each sample, numbered through
    as_bytes = clusters.astype(">i4").view(f"V{4 * len(labels)}").ravel()
    _, one_of_each, group_of = np.unique(as_bytes, return_index=True, return_inverse=True)
    in_group, in_cluster = _members(group_of), _members(clusters[one_of_each]).tocsr()
    sizes = np.bincount(clusters.ravel())
    result = np.empty(labels.shape)
    for start in range(0, len(X), _BLOCK):
        if pause_or_stop():
            return None
        block = slice(start, start + _BLOCK)
        sums = in_cluster @ (in_group @ cdist(X, X[block]))
        result[:, block] = _from_sums(sums, sizes, firsts, labels[:, block])
    return result


def _from_sums(
    sums: np.ndarray, sizes: np.ndarray, firsts: np.ndarray, labels: np.ndarray
) -> np.ndarray:
    """`sums` has a column for each sample, and the rows of a partition begin at its `firsts`."""
    own = (labels + firsts[:, None], np.arange(sums.shape[1]))
    with np.errstate(divide="ignore", invalid="ignore"):
        inside = sums[own] / (sizes[own[0]] - 1)
        means = sums / sizes[:, None]
        means[own] = np.inf
        nearest = np.minimum.reduceat(means, firsts)
        # By convention a sample alone in its cluster scores 0.
        return np.nan_to_num((nearest - inside) / np.maximum(inside, nearest))


def fuzzy_scores(parts: Iterable[np.ndarray]) -> dict[str, float]:
    """Bezdek's partition coefficient and partition entropy. The memberships come in parts."""
    n, squares, entropy = 0, 0.0, 0.0
    for memberships in parts:
        n, held = n + len(memberships), memberships[memberships > 0]
        squares, entropy = squares + float(held @ held), entropy + float(held @ -np.log(held))
    return {"coefficient": squares / n, "entropy": entropy / n} if n else {}

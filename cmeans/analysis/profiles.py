"""What each cluster is like: how large and how tight, and how its members differ from the rest."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from cmeans.analysis.choose_k.validity import silhouettes
from cmeans.analysis.pausing import PauseOrStop, never
from cmeans.data.dataset import Dataset
from cmeans.engine.stream import sample_rows

MEMBERS = 3  # so many of a cluster's most typical members are kept, and as many least typical
# Silhouettes cost n² d, so beyond these they come from a sample of each cluster.
MOST_SAMPLED, MOST_TERMS, LEAST_OF_EACH = 5_000, 300_000_000, 20
_BLOCK = 250_000  # numbers at a time, so that a large table is never copied


@dataclass(frozen=True, eq=False)
class Profile:
    """Rows are the k clusters, in the order of their centers, and columns the d features.

    NaN stands for "not defined", as for the means of an empty cluster. A sample with no cluster
    counts nowhere, not even in the overall mean.
    """

    sizes: np.ndarray  # k
    shares: np.ndarray  # k: of J_c; NaN if that is 0
    silhouettes: np.ndarray  # k: the mean of the members'; NaN unless two clusters have members
    silhouette: float  # the mean over all samples
    sampled: int | None  # how many samples the silhouettes and `outranks` come from, if not all
    means: np.ndarray  # k × d, in the original units
    mean: np.ndarray  # d: over all samples
    spread: np.ndarray  # d: the standard deviation, which divides by n, as z-scores do
    differences: np.ndarray  # k × d: (means − mean) / spread, and 0 for a constant feature
    outranks: np.ndarray  # k × d: the chance that a member exceeds an outsider; a tie counts half
    typical: tuple[np.ndarray, ...]  # each cluster's samples nearest its center, the nearest first
    atypical: tuple[np.ndarray, ...]  # the farthest first; each is farther than all in `typical`


def profile(
    dataset: Dataset, labels: np.ndarray, centers: np.ndarray, pause_or_stop: PauseOrStop = never
) -> Profile:
    """`centers` are in the clustering space, as a history has them. A label of −1 is no cluster.

    A stop costs only the silhouettes, which are then NaN.
    """
    k, labels = len(centers), np.asarray(labels, np.intp)
    if not k:
        return _of_no_cluster(dataset.d)
    order = np.argsort(labels, kind="stable")
    _, *members = np.split(order, np.searchsorted(labels[order], np.arange(k)))
    sizes = np.array([len(rows) for rows in members])
    errors = [
        _squared_distances(dataset.X, rows, center, pause_or_stop)
        for rows, center in zip(members, centers, strict=True)
    ]
    typical, atypical = zip(*map(_extremes, members, errors), strict=True)
    totals = np.array([one.sum() for one in errors])
    chosen = _sample_of_each(members, dataset.d)
    rows = np.concatenate(chosen)
    with np.errstate(divide="ignore", invalid="ignore"):
        means, mean, spread, differences = _moments(dataset.raw, members, pause_or_stop)
        widths = _silhouettes(dataset.X[rows], labels[rows], k, pause_or_stop)
        return Profile(
            sizes=sizes,
            shares=totals / totals.sum(),
            silhouettes=widths,
            silhouette=float(np.sum((sizes * widths)[sizes > 0]) / sizes.sum()),
            sampled=len(rows) if len(rows) < sizes.sum() else None,
            means=means,
            mean=mean,
            spread=spread,
            differences=differences,
            outranks=_outranks(dataset.raw[rows], labels[rows], sizes),
            typical=typical,
            atypical=atypical,
        )


def _of_no_cluster(d: int) -> Profile:
    none, rows, unknown = np.empty(0), np.empty((0, d)), np.full(d, np.nan)
    sizes = np.empty(0, int)
    return Profile(sizes, none, none, np.nan, None, rows, unknown, unknown, rows, rows, (), ())


def largest(sizes: np.ndarray, most: int) -> np.ndarray:
    """The places of at most so many clusters, in their own order."""
    return np.sort(np.argsort(-sizes, kind="stable")[:most])


def _blocks(rows: np.ndarray, d: int) -> list[np.ndarray]:
    return np.array_split(rows, len(rows) * d // _BLOCK + 1)


def _squared_distances(
    X: np.ndarray, rows: np.ndarray, center: np.ndarray, pause: PauseOrStop
) -> np.ndarray:
    parts = []
    for block in _blocks(rows, X.shape[1]):
        pause()
        parts.append(np.square(X[block] - center).sum(axis=1))
    return np.concatenate(parts)


def _extremes(rows: np.ndarray, errors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The nearest and the farthest members. Of equally far ones, the earlier comes first."""
    if not len(rows):
        return rows, rows
    # Rounding must not make one of two members the more typical.
    errors = (errors / (errors.max() or 1)).round(10) ** 0.5
    count = min(MEMBERS, (len(rows) + 1) // 2)
    near, far = (np.argsort(key, kind="stable")[:count] for key in (errors, -errors))
    if errors[far[0]] > errors[near[0]]:
        near = near[errors[near] < errors[far[0]]]
    return rows[near], rows[far[errors[far] > errors[near[-1]]]]


def _moments(
    raw: np.ndarray, members: list[np.ndarray], pause: PauseOrStop
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The clusters' means, the overall mean and spread, and the differences.

    All are taken of values scaled to 0–1, which keeps the digits of data far from 0.
    """
    low, d = raw.min(axis=0), raw.shape[1]
    span = raw.max(axis=0) - low
    span[span == 0] = 1
    sizes, sums = np.array([len(rows) for rows in members]), np.zeros((len(members), d))
    blocks = [(j, block) for j, rows in enumerate(members) for block in _blocks(rows, d)]
    for j, block in blocks:
        pause()
        sums[j] += ((raw[block] - low) / span).sum(axis=0)
    means, mean = sums / sizes[:, None], sums.sum(axis=0) / sizes.sum()
    squares = np.zeros(d)
    for _, block in blocks:
        pause()
        squares += np.square((raw[block] - low) / span - mean).sum(axis=0)
    spread = np.sqrt(squares / sizes.sum())
    differences = (means - mean) / np.where(spread > 0, spread, np.inf)
    return _unscaled(means, low, span), _unscaled(mean, low, span), span * spread, differences


def _unscaled(shares: np.ndarray, low: np.ndarray, span: np.ndarray) -> np.ndarray:
    """In the original units. A mean of −1 and 1 is then 0, and not what rounding leaves of it."""
    values = low + span * shares
    return np.where(np.abs(values) < 1e-13 * np.abs(low), 0.0, values)


def _sample_of_each(members: list[np.ndarray], d: int) -> list[np.ndarray]:
    """Small clusters are taken whole, and the large ones share the room that is left."""
    room = min(MOST_SAMPLED, int((MOST_TERMS / d) ** 0.5))
    sizes = np.sort([len(rows) for rows in members])
    left = room - (np.cumsum(sizes) - sizes)
    most = max(LEAST_OF_EACH, int((left // np.arange(len(sizes), 0, -1)).max()))
    return [rows[sample_rows(len(rows), most, 0, "profile")] for rows in members]


def _silhouettes(X: np.ndarray, labels: np.ndarray, k: int, stop: PauseOrStop) -> np.ndarray:
    counts = np.bincount(labels, minlength=k)
    # With thousands of clusters, even a few samples of each are too many.
    is_possible = np.count_nonzero(counts) > 1 and len(X) <= 2 * MOST_SAMPLED
    each = silhouettes(X, [labels], stop) if is_possible else None
    return np.full(k, np.nan) if each is None else np.bincount(labels, each[0], k) / counts


def _outranks(raw: np.ndarray, labels: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Mann and Whitney's statistic, from a sample in which each row stands for several."""
    shares, counts = sizes / sizes.sum(), np.bincount(labels, minlength=len(sizes))
    weights, ranks = (shares / counts)[labels], np.empty((len(sizes), raw.shape[1]))
    for feature, column in enumerate(raw.T):
        places = np.unique(column, return_inverse=True)[1]
        tied = np.bincount(places, weights)
        below = np.cumsum(tied) - tied / 2
        ranks[:, feature] = np.bincount(labels, below[places], len(sizes)) / counts
    outside = np.where(shares < 1, 1 - shares, np.nan)
    return (ranks - shares[:, None] / 2) / outside[:, None]

"""How the samples of a partition lie around their means, summed with no copy of the data."""

from typing import NamedTuple

import numpy as np

from cmeans.engine.jit import Floats, Ints, Matrix, Struct, kernel
from cmeans.engine.jit.lanes import WIDTH, doubles, load, root, store, total


class Dispersion(NamedTuple):
    """For the clusters that have members."""

    sizes: np.ndarray
    means: np.ndarray  # less the first sample, which keeps the digits of data far from 0
    within: np.ndarray  # for each feature, the sum of the squared deviations from the means
    distances: np.ndarray  # for each cluster, the sum of its members' distances to its mean


class _Deviations(Struct):
    X: Matrix
    labels: Ints
    sizes: Ints
    means: Matrix
    within: Floats
    distances: Floats


def dispersion(X: np.ndarray, labels: np.ndarray) -> Dispersion:
    if len(X) != len(labels):
        raise ValueError("each sample needs one label")
    sizes, (n, d) = np.bincount(labels), X.shape
    sums = _Deviations(X=np.ascontiguousarray(X, float), labels=labels.astype(np.int32))
    sums.sizes = sizes.astype(np.int32)
    sums.reserve(np.zeros, means=(len(sizes), d), within=d, distances=len(sizes))
    _sum_up(sums, n, d, len(sizes))
    used = sizes > 0
    return Dispersion(sizes[used], sums.means[used], sums.within, sums.distances[used])


@kernel
def _sum_up(sums: _Deviations, n: int, d: int, k: int) -> None:
    first, within, whole = sums.X[0], sums.within, d & -WIDTH
    for x in range(n):
        row, mean = sums.X[x], sums.means[sums.labels[x]]
        for f in range(d):
            mean[f] += row[f] - first[f]
    for j in range(k):
        for f in range(d):
            sums.means[j][f] /= max(sums.sizes[j], 1)
    for x in range(n):
        row, mean, lanes = sums.X[x], sums.means[sums.labels[x]], doubles(0.0)
        for f in range(0, whole, WIDTH):
            gaps = load(row, f) - load(first, f) - load(mean, f)
            store(within, f, load(within, f) + gaps * gaps)
            lanes += gaps * gaps
        square = total(lanes)
        for f in range(whole, d):
            gap = row[f] - first[f] - mean[f]
            within[f] += gap * gap
            square += gap * gap
        sums.distances[sums.labels[x]] += root(square)

"""A partition with the running sums of its clusters.

Each sum is kept as a rounded part and the error of that rounding. So a mean comes out
correctly rounded, whichever samples have come and gone, and a history can work its centers
out from its labels and need not store them.
"""

from typing import Any

import numpy as np

from cmeans.engine.distances import fill
from cmeans.engine.jit import Floats, Ints, Matrix, Struct, helper, inline
from cmeans.engine.jit.lanes import WIDTH, doubles, fma, load, magnitude, store, total

# Sums are taken afresh once a cluster's values have shrunk to this share of what they were.
_SHRUNK = 1e-6


class Clusters(Struct):
    X: Matrix  # n × d, measured from the origin
    n: int
    d: int
    k: int
    labels: Ints  # −1 for a sample that is in no cluster yet
    sizes: Ints
    centers: Matrix
    sums: Matrix
    errors: Matrix  # what rounding has cut from the sums
    mass: Floats  # Σ |x| over each cluster's members and features
    peak_mass: Floats
    changed: Ints  # whether the members have changed since the center was their mean

    def __init__(self, X: np.ndarray, k: int) -> None:
        n, d = X.shape
        super().__init__(X=X, n=n, d=d, k=k)
        self.reserve(np.zeros, labels=n, sizes=k, changed=k, mass=k, peak_mass=k)
        self.reserve(np.zeros, centers=(k, d), sums=(k, d), errors=(k, d))


@inline
def _two_sum(a: Any, b: Any) -> tuple[Any, Any]:
    """a + b, and exactly what rounding cut from it (Knuth)."""
    rounded = a + b
    part = rounded - a
    return rounded, (a - (rounded - part)) + (b - part)


@inline
def _count_in(clusters: Clusters, i: int, j: int, sign: int) -> None:
    x, sums, errors = clusters.X[i], clusters.sums[j], clusters.errors[j]
    mass, whole = 0.0, clusters.d & -WIDTH
    if whole:
        masses = doubles(0.0)
        for f in range(0, whole, WIDTH):
            values = load(x, f)
            rounded, cut = _two_sum(load(sums, f), values * sign)
            store(sums, f, rounded)
            store(errors, f, load(errors, f) + cut)
            masses = masses + magnitude(values)
        mass = total(masses)
    for f in range(whole, clusters.d):
        value = x[f]
        sums[f], error = _two_sum(sums[f], value * sign)
        errors[f] += error
        mass += magnitude(value)
    if sign < 0:
        clusters.peak_mass[j] = max(clusters.peak_mass[j], clusters.mass[j])
    clusters.mass[j] += mass * sign
    clusters.sizes[j] += sign
    clusters.changed[j] = True


@inline
def relabel(clusters: Clusters, i: int, target: int) -> None:
    """Put sample i into the cluster `target`. The centers stay where they are."""
    if clusters.labels[i] >= 0:
        _count_in(clusters, i, clusters.labels[i], -1)
    _count_in(clusters, i, target, 1)
    clusters.labels[i] = target


@helper
def recount(clusters: Clusters, first: int, last: int) -> None:
    """Take the sums of the clusters first..last−1 afresh from the labels."""
    for j in range(first, last):
        fill(clusters.sums[j], 0.0, clusters.d)
        fill(clusters.errors[j], 0.0, clusters.d)
        clusters.sizes[j] = 0
        clusters.mass[j] = clusters.peak_mass[j] = 0.0
    for i in range(clusters.n):
        if first <= clusters.labels[i] < last:
            _count_in(clusters, i, clusters.labels[i], 1)


@inline
def _quotient(rounded: Any, error: Any, size: float, share: float) -> Any:
    rounded, error = _two_sum(rounded, error)
    guess = rounded * share
    return fma(fma(guess, -size, rounded) + error, share, guess)


@inline
def move_to_mean(clusters: Clusters, j: int) -> None:
    """Make center j the mean of its members. With no members it stays put."""
    if clusters.mass[j] < _SHRUNK * clusters.peak_mass[j]:
        recount(clusters, j, j + 1)
    clusters.changed[j] = False
    size = float(clusters.sizes[j])
    if size:
        center, sums, errors = clusters.centers[j], clusters.sums[j], clusters.errors[j]
        share, whole = 1 / size, clusters.d & -WIDTH
        for f in range(0, whole, WIDTH):
            store(center, f, _quotient(load(sums, f), load(errors, f), size, share))
        for f in range(whole, clusters.d):
            center[f] = _quotient(sums[f], errors[f], size, share)

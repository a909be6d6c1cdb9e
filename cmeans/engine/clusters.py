"""The partition: which cluster each sample is in, and where the centers are."""

from typing import Self

import numpy as np

from cmeans.engine.clock import Clock, count_work
from cmeans.engine.fast.arrays import copy
from cmeans.engine.fast.distances import same_point, squared_distance
from cmeans.engine.fast.sums import Sums, add_to_sum, clear_sum, divide_sum, has_shrunk
from cmeans.engine.jit import Floats, Ints, Matrix, Struct, helper, inline
from cmeans.engine.ties import TIE, is_less


class Clusters(Struct):
    X: Matrix  # n × d, measured from the origin
    n: int
    d: int
    k: int
    labels: Ints  # −1 for a sample that is in no cluster yet
    sizes: Ints
    centers: Matrix
    sums: Sums
    put_on: Ints  # the sample that each center was put on, or −1
    changed: Ints  # for each cluster, whether its members have changed since its center was set
    centers_are_means: bool  # true after an update, until a label or a center is changed

    def prepare(self, X: np.ndarray, k: int) -> Self:
        n, d = X.shape
        self.set(X=X, n=n, d=d, k=k)
        self.reserve(np.zeros, labels=n, sizes=k, centers=(k, d), put_on=k, changed=k)
        self.sums.prepare(k, d)
        return self


@inline
def has_labels(clusters: Clusters) -> bool:
    """Whether the samples are in clusters yet. None is at the start, and all are after one pass."""
    return clusters.labels[0] >= 0


@inline
def distance_to(clusters: Clusters, x: int, j: int) -> float:
    """‖x − z_j‖²."""
    return squared_distance(clusters.X[x], clusters.centers[j], clusters.d)


@helper
def nearest_center(clusters: Clusters, clock: Clock, x: int) -> int:
    """The plain search. It goes downward, so that the lowest index has the last word in a tie."""
    nearest, least = 0, np.inf
    for j in range(clusters.k - 1, -1, -1):
        distance = distance_to(clusters, x, j)
        least = min(least, distance)
        if distance <= least * (1 + TIE):
            nearest = j
    count_work(clock, clusters.k * (clusters.d + 4))
    return nearest


@inline
def _count_in(clusters: Clusters, x: int, j: int, sign: int) -> None:
    add_to_sum(clusters.sums, j, clusters.X[x], clusters.d, sign)
    clusters.sizes[j] += sign
    clusters.changed[j] = True


@inline
def relabel(clusters: Clusters, x: int, j: int) -> None:
    """Put sample x into cluster j. The centers stay where they are."""
    if clusters.labels[x] >= 0:
        _count_in(clusters, x, clusters.labels[x], -1)
    _count_in(clusters, x, j, 1)
    clusters.labels[x] = j


@helper
def recount(clusters: Clusters, first: int, last: int) -> None:
    """Take the sizes and sums of the clusters first..last−1 afresh from the labels."""
    for j in range(first, last):
        clear_sum(clusters.sums, j, clusters.d)
        clusters.sizes[j] = 0
    for x in range(clusters.n):
        if first <= clusters.labels[x] < last:
            _count_in(clusters, x, clusters.labels[x], 1)


@inline
def take_mean(clusters: Clusters, j: int) -> None:
    """z_j = (the sum of cluster j's members) / n_j. With no members, the center stays put."""
    if has_shrunk(clusters.sums, j):
        recount(clusters, j, j + 1)
    clusters.changed[j] = False
    if clusters.sizes[j]:
        divide_sum(clusters.sums, j, float(clusters.sizes[j]), clusters.centers[j], clusters.d)


@helper
def take_means(clusters: Clusters) -> None:
    """Make all centers the means of the labels, whatever was there before."""
    recount(clusters, 0, clusters.k)
    for j in range(clusters.k):
        take_mean(clusters, j)


@helper
def put_center(clusters: Clusters, j: int, x: int) -> None:
    """Put center j on sample x."""
    copy(clusters.X[x], clusters.centers[j], clusters.d)
    clusters.put_on[j] = x


@inline
def has_empty(clusters: Clusters) -> bool:
    empty = 0
    for j in range(clusters.k):
        empty += clusters.sizes[j] == 0
    return empty > 0


@helper
def take_farthest(clusters: Clusters, distances: Floats) -> int:
    """The sample with the largest of `distances`. It and its equals are struck out of them."""
    largest, found = 0.0, 0
    for x in range(clusters.n):
        largest = max(largest, distances[x])
    while is_less(distances[found], largest) and found < clusters.n - 1:
        found += 1
    for x in range(clusters.n):
        if same_point(clusters.X[x], clusters.X[found], clusters.d):
            distances[x] = -1.0
    return found

"""The methods that choose the starting centers."""

import math
from collections.abc import Callable

import numpy as np

from cmeans.engine.clock import count_work
from cmeans.engine.clusters import Clusters, put_center, take_farthest, take_means
from cmeans.engine.fast.arrays import copy, copy_rows, fill
from cmeans.engine.fast.distances import same_point, squared_distance
from cmeans.engine.jit import helper, kernel
from cmeans.engine.run.state import Run
from cmeans.engine.stream import draw, draw_index
from cmeans.engine.ties import is_less


@helper
def given_centers(run: Run) -> None:
    copy_rows(run.start.given, run.clusters.centers, run.clusters.k, run.clusters.d)
    copy(run.start.rows, run.clusters.put_on, run.clusters.k)


@helper
def random_samples(run: Run) -> None:
    """k samples with distinct values."""
    for j in range(run.clusters.k):
        put_center(run.clusters, j, _random_new_sample(run, j))


@helper
def first_samples(run: Run) -> None:
    _take_first_distinct(run.clusters)


@helper
def random_partition(run: Run) -> None:
    """The means of k parts. Each first gets one random sample, so that none is empty."""
    clusters, stream, parts = run.clusters, run.start.stream, 0
    fill(clusters.labels, -1, clusters.n)
    while parts < clusters.k:
        x = draw_index(stream, clusters.n)
        if clusters.labels[x] < 0:
            clusters.labels[x] = parts
            parts += 1
    for x in range(clusters.n):
        if clusters.labels[x] < 0:
            clusters.labels[x] = draw_index(stream, clusters.k)
    take_means(clusters)


@helper
def uniform_in_box(run: Run) -> None:
    low, high = run.start.given[0], run.start.given[1]
    for j in range(run.clusters.k):
        for f in range(run.clusters.d):
            run.clusters.centers[j][f] = low[f] + draw(run.start.stream) * (high[f] - low[f])


@helper
def farthest_first(run: Run) -> None:
    """Each next center is the sample that is farthest from those chosen."""
    _one_by_one(run, _farthest)


@helper
def plus_plus(run: Run) -> None:
    """k-means++ (Arthur and Vassilvitskii): a sample's chance is in proportion to its D²."""
    _one_by_one(run, _draw_by_distance)


@helper
def greedy_plus_plus(run: Run) -> None:
    """The same, but of 2 + ⌊ln k⌋ such draws the one that leaves the least Σ D² is kept."""
    _one_by_one(run, _best_of_several)


@helper
def _one_by_one(run: Run, pick: Callable[[Run, float], int]) -> None:
    """A random sample, and then always `pick(run, Σ D²)`.

    `run.distances` holds D²: each sample's squared distance to the nearest center so far.
    """
    fill(run.distances, np.inf, run.clusters.n)
    x = draw_index(run.start.stream, run.clusters.n)
    put_center(run.clusters, 0, x)
    for j in range(1, run.clusters.k):
        x = pick(run, _error_with(run, x, True))
        if not _is_new(run.clusters, x, j):  # only where the squares of all distances underflow
            x = _random_new_sample(run, j)
        put_center(run.clusters, j, x)


@helper
def _farthest(run: Run, error: float) -> int:
    count_work(run.clock, 4 * run.clusters.n)
    return take_farthest(run.clusters, run.distances)


@helper
def _draw_by_distance(run: Run, error: float) -> int:
    x, rest = 0, draw(run.start.stream) * error
    while rest >= run.distances[x] and x < run.clusters.n - 1:
        rest -= run.distances[x]
        x += 1
    return x


@helper
def _best_of_several(run: Run, error: float) -> int:
    best, least = 0, np.inf
    for _ in range(2 + int(math.log(run.clusters.k))):
        x = _draw_by_distance(run, error)
        left = _error_with(run, x, False)
        if is_less(left, least):
            best, least = x, left
    return best


@helper
def _error_with(run: Run, center: int, is_chosen: bool) -> float:
    """Σ D² with a center on the sample `center`. If that is chosen, D² is brought up to date."""
    X, n, d, error = run.clusters.X, run.clusters.n, run.clusters.d, 0.0
    for x in range(n):
        distance = min(run.distances[x], squared_distance(X[x], X[center], d))
        error += distance
        if is_chosen:
            run.distances[x] = distance
    count_work(run.clock, n * (d + 2))
    return error


@helper
def _is_new(clusters: Clusters, x: int, chosen: int) -> bool:
    """Whether sample x differs from the first `chosen` centers."""
    j = 0
    while j < chosen and not same_point(clusters.X[x], clusters.centers[j], clusters.d):
        j += 1
    return j == chosen


@helper
def _random_new_sample(run: Run, chosen: int) -> int:
    # This ends, because k is never more than the number of distinct samples.
    while True:
        x = draw_index(run.start.stream, run.clusters.n)
        if _is_new(run.clusters, x, chosen):
            return x


@helper
def _take_first_distinct(clusters: Clusters) -> int:
    """Put the centers on the first distinct samples, and return how many were found."""
    found = 0
    for x in range(clusters.n):
        if _is_new(clusters, x, found):
            put_center(clusters, found, x)
            found += 1
            if found == clusters.k:
                break
    return found


_count_distinct, _take_means = kernel(_take_first_distinct), kernel(take_means)


def count_distinct(X: np.ndarray, enough: int) -> int:
    """The number of distinct samples, counted only as far as `enough`."""
    if len(set(X[: 4 * enough, 0].tolist())) >= enough:  # as nearly always, and quicker to see
        return enough
    return _count_distinct(Clusters().prepare(X, enough))


def with_means(clusters: Clusters, labels: np.ndarray) -> Clusters:
    """Give the clusters these labels, and their means as centers."""
    clusters.labels[:] = labels
    _take_means(clusters)
    return clusters

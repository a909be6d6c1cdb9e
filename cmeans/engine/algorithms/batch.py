"""The batch method: k-means, Lloyd's algorithm, hard C-means, C-means I."""

from collections.abc import Callable

import numpy as np

from cmeans.engine.clock import time_is_up
from cmeans.engine.clusters import (
    Clusters,
    distance_to,
    has_empty,
    has_labels,
    put_center,
    take_farthest,
)
from cmeans.engine.fast.distances import squared_distance
from cmeans.engine.jit import Floats, helper, inline
from cmeans.engine.run.settings import FARTHEST, STOP, RunSettings
from cmeans.engine.run.state import Run
from cmeans.engine.run.verbs import (
    misplaced_samples,
    move_to_mean,
    nearest_centers,
    reassign,
    record_assign,
    record_update,
)
from cmeans.engine.stops import CONVERGED, EMPTY, GO_ON, JC_TOL, MAX_ITER, TIME, TOL


@helper
def batch(run: Run) -> int:
    """Assign and update in turn, and return the reason for stopping."""
    previous_jc = np.inf
    for _ in range(run.settings.max_iter):
        run.iteration += 1
        assign(run)
        if run.clusters.centers_are_means:  # still, because no sample has changed its cluster
            return CONVERGED
        shift, jc = update(run), run.criterion.jc
        reason = reason_to_stop(run.settings, has_empty(run.clusters), shift, previous_jc, jc)
        if reason != GO_ON:
            return reason
        if time_is_up(run.clock):
            return TIME
        previous_jc = jc
    return MAX_ITER


@helper
def assign(run: Run) -> None:
    """Every sample joins its nearest center."""
    nearest = nearest_centers(run)
    misplaced = misplaced_samples(run, nearest)
    for x in misplaced:
        reassign(run, x, nearest[x])
    record_assign(run, len(misplaced))


@helper
def update(run: Run) -> float:
    """Every center becomes the mean of its members. Returns the longest move of a center."""
    shift = 0.0
    for j in range(run.clusters.k):
        shift = max(shift, move_to_mean(run, j))
    shift = max(shift, treat_empty(run.settings, run.clusters, squared_distance, run.distances))
    record_update(run, shift)
    return shift


@helper
def start_from_means(run: Run) -> None:
    """What is still needed for every sample to have a cluster, and every center to be its mean."""
    if not has_labels(run.clusters):
        assign(run)
    if not run.clusters.centers_are_means:
        update(run)


# medians.py also calls `reason_to_stop` and `treat_empty`. That is why they are given the
# criterion and the way to measure a distance, and not a whole Run.


@inline
def reason_to_stop(
    settings: RunSettings, any_empty: bool, shift: float, previous: float, criterion: float
) -> int:
    """The rules that can end a run after an update. `previous` is the criterion of the last one."""
    if any_empty and settings.empty == STOP:
        return EMPTY
    if shift < settings.tol:
        return TOL
    if settings.jc_tol > 0 and previous - criterion < settings.jc_tol * previous:
        return JC_TOL
    return GO_ON


@helper
def treat_empty(
    settings: RunSettings, clusters: Clusters, measure: Callable[..., float], distances: Floats
) -> float:
    """With empty="farthest", put each empty cluster's center on a sample far from its own center.

    Those are distinct samples, the farthest first. Returns the longest move of a center.
    `distances` is only room to work in, for each sample's distance to its own center.
    """
    if settings.empty != FARTHEST or not has_empty(clusters):
        return 0.0
    for x in range(clusters.n):
        distances[x] = measure(clusters.X[x], clusters.centers[clusters.labels[x]], clusters.d)
    shift = 0.0
    for j in range(clusters.k):
        if clusters.sizes[j] == 0:
            x = take_farthest(clusters, distances)
            shift = max(shift, np.sqrt(distance_to(clusters, x, j)))
            put_center(clusters, j, x)
    return shift

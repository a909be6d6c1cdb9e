"""k-medians: batch with the city-block distance, and the median of each coordinate.

With center="mean" it is the Manhattan k-means of many homework sheets. A mean does not make the
sum of city-block distances least, so no criterion is then sure to fall, and a run can cycle.
"""

import math

import numpy as np

from cmeans.engine.algorithms.batch import reason_to_stop, treat_empty
from cmeans.engine.clusters import Clusters, take_means
from cmeans.engine.fast.arrays import fill
from cmeans.engine.fast.blocks import nearest_labels
from cmeans.engine.fast.distances import city_block_distance
from cmeans.engine.jit import Floats, IntMatrix, Ints, helper, kernel
from cmeans.engine.record.events import Assigned, Updated
from cmeans.engine.record.recorder import LiveStage
from cmeans.engine.run.settings import RunSettings
from cmeans.engine.stops import GO_ON, STOP_REASONS

CENTERS = ("median", "mean")


def medians(stage: LiveStage) -> tuple[str, int]:
    """Assign and update in turn, under batch's rules for stopping and for empty clusters."""
    run, previous = _Medians(stage), math.inf
    last_seen: dict[bytes, int] = {}  # the iteration that last ended with these centers
    for iteration in range(1, stage.settings["max_iter"] + 1):
        run.labels = nearest_labels(stage.X, run.centers, "city_block", stage.deadline)
        assigned = Assigned(int(np.count_nonzero(run.labels != stage.labels)))
        l1, jc = criteria(run)
        stage.record("assign", iteration, labels=run.labels, jc=jc, criterion=l1, event=assigned)
        if iteration > 1 and not assigned.changed:
            return "converged", iteration

        update(run)
        empty, rows = np.flatnonzero(run.sizes == 0).tolist(), run.put_on[run.put_on >= 0].tolist()
        moved = Updated(stage.longest_move_to(run.centers), tuple(empty), tuple(rows))
        l1, jc = criteria(run)
        stage.record("update", iteration, centers=run.centers, jc=jc, criterion=l1, event=moved)
        if (
            reason := reason_to_stop(run.settings, bool(empty), moved.shift, previous, l1)
        ) != GO_ON:
            return STOP_REASONS[reason], iteration
        if run.takes_means:
            # The same centers twice in a row are no cycle: the next assign confirms them.
            if last_seen.get(run.centers.tobytes(), iteration) < iteration - 1:
                return "cycle", iteration
            last_seen[run.centers.tobytes()] = iteration
        if stage.deadline.pause_or_stop():
            return "time", iteration
        previous = l1
    return "max_iter", iteration


class _Medians(Clusters):
    settings: RunSettings
    takes_means: bool
    ranked: IntMatrix  # for each feature, the samples in the order of their values
    passed: Ints  # a count for each cluster
    distances: Floats  # room for `treat_empty` to work in

    def __init__(self, stage: LiveStage) -> None:
        super().__init__(takes_means=stage.settings["center"] == "mean")
        (n, d), k = stage.X.shape, len(stage.centers)
        self.prepare(stage.X, k).centers[:] = stage.centers
        self.settings.prepare(stage.settings, recording=True)
        self.reserve(np.empty, ranked=(0 if self.takes_means else d, n), passed=k, distances=n)
        for f in range(len(self.ranked)):
            self.ranked[f] = stage.X[:, f].argsort()
            stage.deadline.pause_or_stop()


@kernel
def update(run: _Medians) -> None:
    if run.takes_means:
        take_means(run)
    else:
        take_medians(run)
    fill(run.put_on, -1, run.k)
    treat_empty(run.settings, run, city_block_distance, run.distances)


@helper
def take_medians(run: _Medians) -> None:
    """Every center becomes the median of its members, one feature at a time."""
    fill(run.sizes, 0, run.k)
    for x in range(run.n):
        run.sizes[run.labels[x]] += 1
    for f in range(run.d):
        # Walk up the feature's values, and note where half of a cluster has been passed.
        fill(run.passed, 0, run.k)
        for rank in range(run.n):
            x = run.ranked[f][rank]
            j = run.labels[x]
            lead = 2 * run.passed[j] + 1 - run.sizes[j]  # the members below x, less those above
            run.passed[j] += 1
            if lead == 0 or lead == -1:
                run.centers[j][f] = run.X[x][f]
            elif lead == 1:  # an even number of members has two in the middle
                run.centers[j][f] = (run.centers[j][f] + run.X[x][f]) / 2


@kernel
def criteria(run: _Medians) -> tuple[float, float]:
    """The sum of the city-block distances, and J_c."""
    l1 = jc = 0.0
    for x in range(run.n):
        row, center = run.X[x], run.centers[run.labels[x]]
        for f in range(run.d):
            gap = row[f] - center[f]
            l1 += abs(gap)
            jc += gap * gap
    return l1, jc

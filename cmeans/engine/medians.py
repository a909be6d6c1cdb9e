"""k-medians: batch with the city-block distance, and the median of each coordinate."""

import math

import numpy as np

from cmeans.engine.distances import TIE, fill
from cmeans.engine.events import Assigned, Updated
from cmeans.engine.jit import Ints, Matrix, Struct, kernel
from cmeans.engine.job import Job
from cmeans.engine.search import nearest_labels


class _Medians(Struct):
    X: Matrix
    n: int
    d: int
    k: int
    labels: Ints
    centers: Matrix
    ranked: Ints  # for each feature in turn, the rows in the order of their values
    sizes: Ints
    passed: Ints


@kernel
def _take_medians(run: _Medians) -> None:
    """Walk up each feature's values, and note where half of a cluster has been passed."""
    fill(run.sizes, 0, run.k)
    for i in range(run.n):
        run.sizes[run.labels[i]] += 1
    for f in range(run.d):
        fill(run.passed, 0, run.k)
        for rank in range(f * run.n, (f + 1) * run.n):
            i = run.ranked[rank]
            j = run.labels[i]
            lead = 2 * run.passed[j] + 1 - run.sizes[j]
            run.passed[j] += 1
            if abs(lead) <= 1:
                # An even number of members has two in the middle, with the leads −1 and 1.
                value = run.X[i][f]
                run.centers[j][f] = (run.centers[j][f] + value) / 2 if lead == 1 else value


@kernel
def _criteria(run: _Medians) -> tuple[float, float]:
    """The sum of the city-block distances, and J_c."""
    l1 = jc = 0.0
    for i in range(run.n):
        x, center = run.X[i], run.centers[run.labels[i]]
        for f in range(run.d):
            gap = x[f] - center[f]
            l1 += abs(gap)
            jc += gap * gap
    return l1, jc


def medians(job: Job) -> tuple[str, int]:
    """Assign and update in turn, under the same rules for stopping as batch."""
    run, settings, previous = _prepare(job), job.settings, math.inf
    for iteration in range(1, settings["max_iter"] + 1):
        run.labels = nearest_labels(job.X, run.centers, job.stopped, city_block=True)
        event = Assigned(int(np.count_nonzero(run.labels != job.labels)))
        l1, jc = _criteria(run)
        job.record("assign", iteration, labels=run.labels, jc=jc, criterion=l1, event=event)
        if iteration > 1 and not event.changed:
            return "converged", iteration
        moved = _update(run, job)
        l1, jc = _criteria(run)
        job.record("update", iteration, centers=run.centers, jc=jc, criterion=l1, event=moved)
        if moved.empty and settings["empty"] == "stop":
            return "empty", iteration
        if moved.shift < (settings["tol"] or 0):
            return "tol", iteration
        if settings["jc_tol"] and previous - l1 < settings["jc_tol"] * previous:
            return "jc_tol", iteration
        if job.stopped():
            return "time", iteration
        previous = l1
    return "max_iter", iteration


def _prepare(job: Job) -> _Medians:
    (n, d), k = job.X.shape, len(job.centers)
    run = _Medians(X=job.X, n=n, d=d, k=k, centers=job.centers.copy())
    run.reserve(np.empty, sizes=k, passed=k, ranked=(d, n))
    for f in range(d):
        run.ranked[f] = job.X[:, f].argsort()
        job.stopped()  # only polled, so that a server can pause
    return run


def _update(run: _Medians, job: Job) -> Updated:
    """Every center becomes the median of its members. With none, it follows the rule `empty`."""
    _take_medians(run)
    empty, rows = np.flatnonzero(run.sizes == 0).tolist(), []
    if empty and job.settings["empty"] == "farthest":
        far = np.abs(run.X - run.centers[run.labels]).sum(axis=1)
        for j in empty:
            rows.append(int(np.argmax(far >= far.max() * (1 - TIE))))
            run.centers[j] = run.X[rows[-1]]
            far[(run.centers[j] == run.X).all(axis=1)] = -1
    shift = math.sqrt(np.square(run.centers - job.centers).sum(axis=1).max())
    return Updated(shift, tuple(empty), tuple(rows))

"""The verbs of `swap`: move a center, try that off the record, and take it back."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from cmeans.engine.clock import count_work
from cmeans.engine.clusters import nearest_center, relabel, take_mean
from cmeans.engine.fast.arrays import copy, copy_rows
from cmeans.engine.fast.criterion import set_jc, sum_jc
from cmeans.engine.jit import Floats, helper, inline
from cmeans.engine.record import tape
from cmeans.engine.run import prospects
from cmeans.engine.run.state import Run
from cmeans.engine.run.sweeps import prepare_sweeps
from cmeans.engine.run.verbs import record
from cmeans.engine.stream import draw_index, stream_key


def prepare_trials(run: Run, settings: Mapping[str, Any], seed: int) -> None:
    n, d, k, _ = run.dimensions
    prepare_sweeps(run, settings, seed)
    run.trials.prospects.prepare(k, d)
    run.trials.stream.key = stream_key(seed, "swap")
    run.trials.reserve(np.empty, labels=n, centers=(k, d))


@helper
def keep_as_best(run: Run) -> None:
    """Remember the present state to come back to, and estimate its prospects."""
    best, clusters = run.trials, run.clusters
    prospects.estimate(best.prospects, clusters, run.rivals, run.clock)
    copy(clusters.labels, best.labels, clusters.n)
    copy_rows(clusters.centers, best.centers, clusters.k, clusters.d)
    best.jc, best.jc_error, best.iteration = run.criterion.jc, run.criterion.error, run.iteration


@helper
def promising_swap(run: Run, after: float) -> tuple[int, Floats, float]:
    """A center, its new place and the estimated net cost, which is the least above `after`.

    Once all pairs of clusters have had their turn, it is a random swap.
    """
    known, k = run.trials.prospects, run.clusters.k
    center, cluster, cost = prospects.next_best_pair(known, k, after)
    count_work(run.clock, k * k)
    if center < 0:
        return (*random_swap(run), after)
    return center, known.halves[2 * cluster + 1], cost


@helper
def random_swap(run: Run) -> tuple[int, Floats]:
    """Any center, and any sample as its new place."""
    center = draw_index(run.trials.stream, run.clusters.k)
    return center, run.clusters.X[draw_index(run.trials.stream, run.clusters.n)]


@helper
def move_center(run: Run, j: int, place: Floats, tried: int) -> None:
    """The members left behind join their nearest centers, which keeps J_c on the chart."""
    clusters = run.clusters
    copy(place, clusters.centers[j], clusters.d)
    clusters.changed[j], clusters.centers_are_means = True, False
    for x in range(clusters.n):
        if clusters.labels[x] == j:
            nearest = nearest_center(clusters, run.clock, x)
            if nearest != j:
                relabel(clusters, x, nearest)
                tape.write_change(run.tape, x, nearest)
    sum_jc(run.criterion, clusters, run.clock)
    tape.drop_anchor(run.tape)
    record(run, tape.SWAP, (float(j), float(tried), 0.0, 0.0, 0.0))


@inline
def begin_trial(run: Run) -> None:
    run.trials.count += 1
    run.trials.recording, run.tape.recording = run.tape.recording, False


@helper
def take_back(run: Run) -> None:
    """End a trial: everything is again as at `keep_as_best`."""
    best, clusters = run.trials, run.clusters
    for x in range(clusters.n):
        if clusters.labels[x] != best.labels[x]:
            relabel(clusters, x, best.labels[x])
    for j in range(clusters.k):
        take_mean(clusters, j)
    copy_rows(best.centers, clusters.centers, clusters.k, clusters.d)
    set_jc(run.criterion, best.jc, best.jc_error)
    run.iteration, run.tape.recording = best.iteration, best.recording
    clusters.centers_are_means = True


@inline
def allow_stop(run: Run, allowed: bool) -> None:
    run.clock.must_finish = not allowed

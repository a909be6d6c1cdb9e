"""What a rule can do to a run. The bounds, the exact sums, J_c and the record live in here."""

import numpy as np

from cmeans.engine.clock import count_work
from cmeans.engine.clusters import nearest_center, relabel, take_mean
from cmeans.engine.fast import criterion, nearest
from cmeans.engine.fast.arrays import copy
from cmeans.engine.fast.distances import same_point, squared_distance
from cmeans.engine.jit import Indices, Ints, helper, inline
from cmeans.engine.jit.lanes import root
from cmeans.engine.record import tape
from cmeans.engine.run.state import Run


@inline
def record(run: Run, phase: int, details: tape.Details) -> None:
    """Record the present state as a step."""
    run.clock.has_steps = True
    if run.tape.recording:
        are_means = run.clusters.centers_are_means
        tape.write_step(run.tape, phase, run.iteration, run.criterion.jc, are_means, details)


@inline
def cluster_of(run: Run, x: int) -> int:
    return np.int64(run.clusters.labels[x]).item()  # as wide as any other int


@inline
def nearest_center_of(run: Run, x: int) -> int:
    """The j with the least ‖x − z_j‖, for one sample."""
    return nearest_center(run.clusters, run.clock, x)


@helper
def sample_on_center(run: Run, j: int) -> int:
    """The sample that the start put center j on, or else an unplaced one that lies there, or −1."""
    clusters = run.clusters
    if clusters.put_on[j] >= 0:
        return clusters.put_on[j]
    for x in range(clusters.n):
        if clusters.labels[x] < 0 and same_point(clusters.X[x], clusters.centers[j], clusters.d):
            return x
    return -1


# An assign step.


@inline
def nearest_centers(run: Run) -> Ints:
    """For each sample, the j with the least ‖x − z_j‖."""
    return nearest.find_nearest(run.margins, run.clusters, run.clock)


@inline
def misplaced_samples(run: Run, wanted: Ints) -> Indices:
    """The samples whose label is not the wanted one."""
    return nearest.list_misplaced(run.margins, run.clusters, wanted)


@inline
def reassign(run: Run, x: int, j: int) -> None:
    """The next misplaced sample x joins cluster j. The centers stay where they are."""
    nearest.fetch_next(run.margins, run.clusters)
    criterion.note_new_label(run.criterion, run.clusters, x, j)
    relabel(run.clusters, x, j)
    tape.write_change(run.tape, x, j)
    count_work(run.clock, 10 + run.clusters.d)


@inline
def record_assign(run: Run, changed: int) -> None:
    criterion.apply_new_labels(run.criterion, run.clusters, run.clock, changed)
    run.clusters.centers_are_means &= changed == 0
    record(run, tape.ASSIGN, (float(changed), 0.0, 0.0, 0.0, 0.0))


# An update step.


@inline
def move_to_mean(run: Run, j: int) -> float:
    """z_j becomes the mean of cluster j, if that has members. Returns how far it moved."""
    clusters = run.clusters
    clusters.put_on[j] = -1
    if not clusters.changed[j]:
        return 0.0
    copy(clusters.centers[j], run.point, clusters.d)
    take_mean(clusters, j)
    squared_shift = squared_distance(run.point, clusters.centers[j], clusters.d)
    criterion.note_new_mean(run.criterion, clusters, j, squared_shift)
    if clusters.sizes[j] == 0:
        tape.ask_for_keyframe(run.tape)
    return root(squared_shift)


@inline
def record_update(run: Run, shift: float) -> None:
    clusters = run.clusters
    criterion.apply_new_means(run.criterion, clusters, run.clock)
    for j in range(clusters.k):
        if clusters.put_on[j] >= 0:
            tape.ask_for_keyframe(run.tape)
    clusters.centers_are_means = True
    record(run, tape.UPDATE, (shift, 0.0, 0.0, 0.0, 0.0))
    count_work(run.clock, clusters.k * (clusters.d + 20))


# The steps of a sweep.


@helper
def move(run: Run, x: int, l: int, rho_ii: float, rho_il: float) -> None:
    """Sample x moves from its cluster i to l. Both means follow, and J_c falls by ρ_ii − ρ_il."""
    clusters, i, size = run.clusters, cluster_of(run, x), 0.0
    relabel(clusters, x, l)
    # The means come from exact sums. Stepping them by (z − x) / (n ± 1) would let them drift.
    for j in (i, l):
        take_mean(clusters, j)
        size += clusters.sums.magnitudes[j] / clusters.sizes[j]
    size = rho_ii + root(rho_ii) * size
    criterion.lower_jc(run.criterion, clusters, run.clock, rho_ii - rho_il, size)
    tape.write_change(run.tape, x, l)
    d2 = run.rivals.squares
    record(run, tape.MOVE, (float(x), float(i), float(l), d2[i], d2[l]))


@inline
def stay(run: Run, x: int, runner_up: int) -> None:
    """Sample x stays, which is a step only with `record_stays`.

    That step names the best other cluster, `runner_up`. If there is no other, give x's own.
    """
    if run.settings.record_stays:
        i, d2 = cluster_of(run, x), run.rivals.squares
        other, distance = (float(runner_up), d2[runner_up]) if runner_up != i else (-1.0, 0.0)
        record(run, tape.STAY, (float(x), float(i), other, d2[i], distance))


@helper
def place(run: Run, x: int, j: int, d2: float, rise: float) -> None:
    """Sample x, which has no cluster yet, joins cluster j, whose center becomes the mean.

    d2 is ‖x − z_j‖² before that, and J_c grows by `rise`.
    """
    clusters = run.clusters
    relabel(clusters, x, j)
    take_mean(clusters, j)
    clusters.centers_are_means = True
    size = rise + root(rise) * clusters.sums.magnitudes[j] / clusters.sizes[j]
    criterion.lower_jc(run.criterion, clusters, run.clock, -rise, size)
    tape.write_change(run.tape, x, j)
    record(run, tape.MOVE, (float(x), -1.0, float(j), 0.0, d2))


@inline
def record_sweep(run: Run, moves: int) -> None:
    record(run, tape.SWEEP, (float(moves), 0.0, 0.0, 0.0, 0.0))

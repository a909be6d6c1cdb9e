"""MacQueen's sequential method.

A sample with a strictly nearer center than its own goes to the nearest, and both means change
at once. That is the sweep of `transfer.py` with plain squared distances in place of ρ, so
only the online first pass of MacQueen's paper is written here.
"""

from cmeans.engine.clusters import move_to_mean, relabel
from cmeans.engine.criterion import lower_jc
from cmeans.engine.distances import same_point, squared_distance
from cmeans.engine.jit import helper
from cmeans.engine.jit.lanes import root
from cmeans.engine.nearest import nearest_center
from cmeans.engine.state import Run
from cmeans.engine.tape import SWEEP, record, record_change, record_visit
from cmeans.engine.transfer import join_factor


@helper
def online_pass(run: Run) -> None:
    """Place the samples one by one. The centers move from the first sample on."""
    run.iteration += 1
    run.jc, run.jc_error, run.settled = 0.0, 0.0, True
    for j in range(run.k):
        row = run.rows[j] if run.rows[j] >= 0 else _sample_at_center(run, j)
        if row >= 0:
            _place(run, row, j)
    for place in range(run.n):
        i = run.order[place]
        if run.labels[i] < 0:
            _place(run, i, nearest_center(run, i))
    record(run, SWEEP, run.n, 0)


@helper
def _place(run: Run, i: int, j: int) -> None:
    distance = squared_distance(run.X[i], run.centers[j], run.d)
    go = join_factor(run.sizes[j]) * distance
    relabel(run, i, j)
    move_to_mean(run, j)
    lower_jc(run, -go, go + root(go) * run.mass[j] / run.sizes[j])
    record_change(run, i, j)
    record_visit(run, i, -1, j, 0.0, distance)


@helper
def _sample_at_center(run: Run, j: int) -> int:
    """The first unplaced sample that lies on center j, or −1."""
    for i in range(run.n):
        if run.labels[i] < 0 and same_point(run.X[i], run.centers[j], run.d):
            return i
    return -1

"""Which center is least needed, and which cluster would gain most from a second one."""

import numpy as np

from cmeans.engine import rivals
from cmeans.engine.distances import copy, fill, squared_distance
from cmeans.engine.jit import helper, kernel
from cmeans.engine.state import Run
from cmeans.engine.tape import spend

_SPLIT_ROUNDS = 2


def make_room_for_survey(run: Run) -> None:
    k, halves = run.k, (2 * run.k, run.d)
    run.reserve(np.empty, removal_costs=k, split_gains=k)
    run.reserve(np.empty, halves=halves, half_sums=halves, half_sizes=2 * k)


@kernel
def survey(run: Run) -> None:
    """Fill `removal_costs` and `split_gains`. Row 2j + 1 of `halves` is where j wants a center."""
    for j in range(run.k):
        run.join[j] = 1.0
        rivals.show_center(run, j)
        run.removal_costs[j] = run.split_gains[j] = 0.0
        for half in (2 * j, 2 * j + 1):
            copy(run.centers[j], run.halves[half], run.d)
    for i in range(run.n):
        j = run.labels[i]
        own = squared_distance(run.X[i], run.centers[j], run.d)
        run.removal_costs[j] += rivals.nearest_other(run, i) - own
        # Each split begins between the center and the farthest member.
        if own > run.split_gains[j]:
            run.split_gains[j] = own
            for f in range(run.d):
                run.halves[2 * j + 1][f] = run.centers[j][f] + (run.X[i][f] - run.centers[j][f]) / 8
    for _ in range(_SPLIT_ROUNDS):
        _improve_halves(run)
    for j in range(run.k):
        a, b = float(run.half_sizes[2 * j]), float(run.half_sizes[2 * j + 1])
        gap = squared_distance(run.halves[2 * j], run.halves[2 * j + 1], run.d)
        run.split_gains[j] = a * b / (a + b) * gap if a * b else 0.0


@helper
def _improve_halves(run: Run) -> None:
    """One batch iteration with two centers, inside every cluster."""
    fill(run.half_sums[0], 0.0, 2 * run.k * run.d)
    fill(run.half_sizes, 0, 2 * run.k)
    for i in range(run.n):
        x, half = run.X[i], 2 * run.labels[i]
        first = squared_distance(x, run.halves[half], run.d)
        half += squared_distance(x, run.halves[half + 1], run.d) < first
        run.half_sizes[half] += 1
        for f in range(run.d):
            run.half_sums[half][f] += x[f]
    for half in range(2 * run.k):
        if run.half_sizes[half]:
            for f in range(run.d):
                run.halves[half][f] = run.half_sums[half][f] / run.half_sizes[half]
    spend(run, run.n * (2 * run.d + 8))

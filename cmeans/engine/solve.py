"""The one door to the compiled algorithms. A recorded run is a series of one."""

import numpy as np

from cmeans.engine.batch import batch
from cmeans.engine.clusters import recount
from cmeans.engine.criterion import sum_jc
from cmeans.engine.distances import copy, fill
from cmeans.engine.jit import helper, kernel
from cmeans.engine.sequential import online_pass
from cmeans.engine.starts import place_centers
from cmeans.engine.state import BATCH, SWAP, TIME, Run
from cmeans.engine.stream import bits
from cmeans.engine.swap import swap
from cmeans.engine.tape import spend
from cmeans.engine.transfer import transfer


@kernel
def solve(run: Run) -> None:
    """Do `run.count` runs. Each leaves its J_c, iterations and stop reason in `run.outcomes`."""
    for index in range(run.count):
        if not run.recording:
            place_centers(run)
            run.settled = False
            if run.swept_center >= 0:
                copy(run.positions[index], run.centers[run.swept_center], run.d)
        reason = _solve_one(run)
        outcome = run.outcomes[index]
        outcome[0], outcome[1], outcome[2] = run.jc, run.iteration, reason
        if reason == TIME:
            return
        if not run.recording:
            run.partitions[index] = partition_hash(run)
        if run.keep_centers:
            copy(run.centers[0], run.final_centers[index], run.k * run.d)
        run.finished += 1
        run.number += run.swept_center < 0
        spend(run, 500 + 4 * run.n)
        if run.stopped:
            return


@helper
def _solve_one(run: Run) -> int:
    run.iteration = 0
    recount(run, 0, run.k)
    if run.labels[0] >= 0:
        sum_jc(run)
    elif run.online:
        online_pass(run)
    if run.algorithm == BATCH:
        return batch(run)
    return swap(run) if run.algorithm == SWAP else transfer(run)


@kernel
def partition_hash(run: Run) -> np.uint64:
    """Equal for partitions that differ only in numbering: a cluster goes by its first member."""
    names = run.rows
    fill(names, -1, run.k)
    result = np.uint64(0)
    for i in range(run.n):
        j = run.labels[i]
        if names[j] < 0:
            names[j] = i
        result += bits(np.uint64(names[j]), np.uint64(i))
    return result

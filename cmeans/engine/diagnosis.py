"""Questions about one partition: would a transfer help, and which center is misplaced?"""

from typing import Any

import numpy as np

from cmeans.engine import rivals
from cmeans.engine.distances import INF, TIE
from cmeans.engine.events import Visit, visit_event
from cmeans.engine.init import partition_state
from cmeans.engine.jit import kernel
from cmeans.engine.job import Clock, ShouldStop, call_kernel
from cmeans.engine.samples import Samples
from cmeans.engine.state import Run
from cmeans.engine.survey import make_room_for_survey, survey
from cmeans.engine.transfer import best_move, join_factor, leave_factor, weigh_all


@kernel
def _best_transfer(run: Run) -> tuple[int, int]:
    run.weighted = True
    weigh_all(run)
    sample, target, best = -1, -1, 0.0
    for i in range(run.n):
        upper, _ = rivals.measure(run, i, run.d)
        other, _, _, gain = best_move(run, i, upper, run.d)
        if gain > best * (1 + TIE):
            sample, target, best = i, other, gain
    return sample, target


def helpful_transfer(
    X: Any, labels: Any, k: int, *, should_stop: ShouldStop | None = None
) -> Visit | None:
    """The single transfer that would lower J_c most, or None if there is none.

    Here and below, `should_stop` is only polled, so that a server can pause the work.
    """
    run = partition_state(Samples.of(X), labels, k)
    rivals.make_room_for_rivals(run)
    sample, target = call_kernel(_best_transfer, run, Clock(None, should_stop))
    if sample < 0:
        return None
    pair = [int(run.labels[sample]), target]
    n_source, n_target = run.sizes[pair].tolist()
    d_source, d_target = np.square(run.X[sample] - run.centers[pair]).sum(axis=1).tolist()
    distances = d_source, d_target if n_target else 0.0
    return visit_event(sample, (pair[0], target), (n_source, n_target), distances, True)


def transfer_costs(X: Any, labels: Any, k: int) -> np.ndarray:
    """The n × k values of ρ: ρ_ii in each sample's own column, and ρ_ij in the others."""
    run = partition_state(Samples.of(X), labels, k)
    costs = np.empty((run.n, run.k))
    for j, size in enumerate(run.sizes.tolist()):
        factors = np.where(run.labels == j, leave_factor(size), join_factor(size))
        costs[:, j] = factors * np.square(run.X - run.centers[j]).sum(axis=1)
    return costs


def swap_prospects(
    X: Any, labels: Any, k: int, *, should_stop: ShouldStop | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Each cluster's removal cost and split gain, from which `swap` chooses.

    The cost is what J_c would gain if the members went to their next nearest centers. The gain
    is what J_c would lose if the cluster were cut in two, by a quick and not the best cut.
    """
    run = partition_state(Samples.of(X), labels, k)
    run.centers[run.sizes == 0] = INF
    rivals.make_room_for_rivals(run)
    make_room_for_survey(run)
    call_kernel(survey, run, Clock(None, should_stop))
    return run.removal_costs, run.split_gains


def removal_costs(X: Any, labels: Any, k: int) -> np.ndarray:
    return swap_prospects(X, labels, k)[0]

"""Fuzzy C-means (Bezdek), which lowers J_m = Σ_x Σ_j u_j^m ‖x − z_j‖².

assign:  u_j = 1 / Σ_l (‖x − z_j‖ / ‖x − z_l‖)^(2 / (m − 1))
update:  z_j = Σ_x u_j^m x / Σ_x u_j^m

Read `share_out` as if it treated one sample x. It treats a *block* of eight side by side, so each
of its numbers is really eight, and a `LaneRow` such as u holds one of those for each cluster.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from cmeans.engine.clock import Deadline
from cmeans.engine.fast import sharing
from cmeans.engine.fast.blocks import measure_block, without_padding
from cmeans.engine.fast.distances import squared_distances
from cmeans.engine.fast.sharing import FuzzyState, begin_update, end_update, ratio_of
from cmeans.engine.fast.weighted import total_weight, weighted_sum
from cmeans.engine.jit import LaneRow, Matrix, helper, kernel
from cmeans.engine.jit.lanes import zeros_for
from cmeans.engine.jit.powers import power
from cmeans.engine.record.events import Updated
from cmeans.engine.record.recorder import LiveStage
from cmeans.engine.record.track import Model

SETTLED = 1e-6  # the run has converged when no membership changes by more


@dataclass(frozen=True)
class Shared:
    """The event of a fuzzy `assign`."""

    changed: int  # how many samples now have their largest membership elsewhere
    change: float | None  # the largest change of a membership; None if there were none before


@helper
def share_out(state: FuzzyState, z: Matrix, u: LaneRow, weights: LaneRow) -> None:
    """Work out the memberships u_j of x, and their weights u_j^m.

    With ratio_j = (the least d2) / d2_j, which lies between 0 and 1 so that no power overflows,
    the rule reads u_j = ratio_j^(1 / (m − 1)) / Σ_l ratio_l^(1 / (m − 1)).
    """
    block, m, ratio, total = state.block, state.m, state.ratios, zeros_for(u)
    d2, least_d2 = measure_block(block, z, squared_distances)  # d2[j] = ‖x − z_j‖²
    for j in range(block.k):
        ratio[j] = ratio_of(least_d2, d2[j])
        u[j] = power(ratio[j], 1 / (m - 1))
        total += u[j]
    scale = without_padding(block, 1 / total)  # which makes the memberships add up to 1
    scale_power = power(scale, m - 1)
    for j in range(block.k):
        u[j] *= scale
        weights[j] = u[j] * ratio[j] * scale_power  # u^m, as u^(m−1) = ratio · scale^(m−1)


@kernel
def update(state: FuzzyState) -> float:
    """Every center becomes the weighted mean of all samples. Returns the longest move."""
    begin_update(state)
    # At J_m = 0 the centers are the means already, and rounding could only spoil them.
    is_perfect = state.scores.jm == 0 and state.scores.jc == 0
    for j in range(state.block.k):
        weight = total_weight(state.sums, j)  # Σ_x u_j^m
        if weight > 0 and not is_perfect:
            for f in range(state.block.d):
                state.centers[j][f] = weighted_sum(state.sums, j, f) / weight
    return end_update(state)


def fuzzy(stage: LiveStage) -> tuple[str, int]:
    """Assign and update in turn, until no membership changes by more than SETTLED."""
    state = FuzzyState(stage.X, stage.centers.copy(), stage.settings["m"])
    state.prepare_passes()
    scores = state.scores
    assign(state, stage.deadline)
    shared = Shared(int(np.count_nonzero(scores.labels != stage.labels)), None)
    for iteration in range(1, stage.settings["max_iter"] + 1):
        labels, jc, jm = scores.labels if shared.changed else None, scores.jc, scores.jm
        stage.record("assign", iteration, labels=labels, jc=jc, criterion=jm, event=shared)
        if shared.change is not None and shared.change <= SETTLED:
            return "converged", iteration

        moved = Updated(update(state), state.empty_clusters())
        assign(state, stage.deadline)  # the next iteration's, which also scores this update
        jc, jm = scores.update_jc, scores.update_jm
        stage.record("update", iteration, centers=state.centers, jc=jc, criterion=jm, event=moved)
        if stage.deadline.pause_or_stop():
            return "time", iteration
        shared = Shared(scores.changed, scores.change)
    return "max_iter", iteration


def assign(state: FuzzyState, deadline: Deadline) -> None:
    """Share out every sample, and gather Σ u^m x and Σ u^m for the next update."""
    state.block.work_in_pieces(_assign_rows, state, deadline)


def memberships(X: np.ndarray, model: Model, settings: Mapping[str, Any]) -> np.ndarray:
    """The n × k memberships that follow from the centers."""
    state = FuzzyState(X, model.centers, settings["m"])
    state.table = np.empty((len(X), len(model.centers)))
    _fill_table(state)
    return state.table


@kernel
def _assign_rows(state: FuzzyState, begin: int, end: int) -> None:
    sharing.share_rows(state, share_out, begin, end)


@kernel
def _fill_table(state: FuzzyState) -> None:
    sharing.fill_table(state, share_out)

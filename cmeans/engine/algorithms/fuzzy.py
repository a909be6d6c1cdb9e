"""Fuzzy C-means (Bezdek), which lowers J_m = Σ_x Σ_j u_j^m ‖x − z_j‖².

assign:  u_j = 1 / Σ_l (‖x − z_j‖ / ‖x − z_l‖)^(2 / (m − 1))
update:  z_j = Σ_x u_j^m x / Σ_x u_j^m

The samples are taken in blocks, so a name such as u[j] stands for eight samples' values at once.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from cmeans.engine.clock import Deadline
from cmeans.engine.fast.blocks import Block, measure_block, present, take_block
from cmeans.engine.fast.distances import squared_distances
from cmeans.engine.fast.scores import Scores, end_span, kept_row, score_block
from cmeans.engine.fast.weighted import (
    WeightedSums,
    add_weighted,
    clear_sums,
    total_weight,
    weighted_sum,
)
from cmeans.engine.jit import Floats, LaneRow, Matrix, Struct, helper, kernel
from cmeans.engine.jit.lanes import WIDTH, doubles, numbers_in, where_less
from cmeans.engine.jit.powers import power
from cmeans.engine.record.events import Updated
from cmeans.engine.record.recorder import LiveStage

SETTLED = 1e-6  # the run has converged when no membership changes by more


@dataclass(frozen=True)
class Shared:
    """The event of a fuzzy `assign`."""

    changed: int  # how many samples now have their largest membership elsewhere
    change: float | None  # the largest change of a membership; None if there were none before


class _Fuzzy(Struct):
    m: float
    centers: Matrix
    earlier: Matrix  # the centers before the last update
    total_weights: Floats  # Σ u^m for each center
    block: Block
    u: LaneRow
    weights: LaneRow  # u^m
    sums: WeightedSums
    scores: Scores
    table: Matrix  # all memberships, n × k, for `memberships`

    def __init__(self, X: np.ndarray, centers: np.ndarray, m: float) -> None:
        super().__init__(m=m, centers=centers)
        k, d = centers.shape
        self.block.prepare(X, k)
        self.reserve(np.zeros, earlier=(k, d), total_weights=k, u=k, weights=k)


@helper
def share_out(block: Block, centers: Matrix, m: float, u: LaneRow, weights: LaneRow) -> None:
    """The memberships u of a block's samples, and their weights u^m."""
    least, d2, whole = measure_block(block, centers, squared_distances), block.distances, doubles(0)
    ratio = weights  # which are worked out from it below
    for j in range(block.k):
        # Ratios to the least distance cannot overflow, and are 1 or 0 for a sample on a center.
        ratio[j] = where_less(least, d2[j], least / d2[j], 1.0)
        u[j] = power(ratio[j], 1 / (m - 1))
        whole += u[j]
    largest = present(block) / whole  # the membership in the nearest cluster
    factor = power(largest, m - 1)
    for j in range(block.k):
        u[j] *= largest
        weights[j] = u[j] * ratio[j] * factor  # as u^(m−1) = ratio · largest^(m−1)


@kernel
def assign_rows(run: _Fuzzy, begin: int, end: int) -> None:
    """Share out these rows, and gather Σ u^m x and Σ u^m for the next update."""
    block, scores = run.block, run.scores
    for first in range(begin, end, WIDTH):
        take_block(block, first)
        row = kept_row(scores, block)
        if row == scores.spare:  # there was no room to keep this block's old memberships
            share_out(block, run.earlier, run.m, scores.old_u[row], scores.old_weights[row])
        share_out(block, run.centers, run.m, run.u, run.weights)
        score_block(scores, block, run.u, run.weights)
        for j in range(block.k):
            add_weighted(run.sums, j, block, run.weights[j])
    end_span(scores)


@kernel
def update(run: _Fuzzy) -> tuple[float, int]:
    """Move the centers to their weighted means. Returns the longest move, and the weightless."""
    z, longest, weightless = run.centers, 0.0, 0
    # At J_m = 0 the centers are the means already, and rounding could only spoil them.
    is_perfect = run.scores.jm == 0 and run.scores.jc == 0
    for j in range(run.block.k):
        run.total_weights[j] = weight = total_weight(run.sums, j)
        weightless += weight == 0
        moved = 0.0
        for f in range(run.block.d):
            run.earlier[j][f] = z[j][f]
            if weight > 0 and not is_perfect:
                z[j][f] = weighted_sum(run.sums, j, f) / weight
            moved += (z[j][f] - run.earlier[j][f]) ** 2
        longest = max(longest, moved)
        clear_sums(run.sums, j, run.block.d)
    return math.sqrt(longest), weightless


def fuzzy(stage: LiveStage) -> tuple[str, int]:
    """Assign and update in turn, until no membership changes by more than SETTLED."""
    run = _Fuzzy(stage.X, stage.centers.copy(), stage.settings["m"])
    run.sums.prepare(*stage.centers.shape)
    scores, spans = run.scores, run.block.spans()
    scores.prepare(len(stage.X), len(stage.centers))
    assign(run, spans, stage.deadline)
    shared = Shared(int(np.count_nonzero(scores.labels != stage.labels)), None)
    for iteration in range(1, stage.settings["max_iter"] + 1):
        labels, jc, jm = scores.labels if shared.changed else None, scores.jc, scores.jm
        stage.record("assign", iteration, labels=labels, jc=jc, criterion=jm, event=shared)
        if shared.change is not None and shared.change <= SETTLED:
            return "converged", iteration

        shift, weightless = update(run)
        empty = tuple(np.flatnonzero(run.total_weights == 0).tolist()) if weightless else ()
        assign(run, spans, stage.deadline)  # the next one, which also scores this update
        moved, jc, jm = Updated(shift, empty), scores.update_jc, scores.update_jm
        stage.record("update", iteration, centers=run.centers, jc=jc, criterion=jm, event=moved)
        if stage.deadline.pause_or_stop():
            return "time", iteration
        shared = Shared(scores.changed, scores.change)
    return "max_iter", iteration


def assign(run: _Fuzzy, spans: list[tuple[int, int]], deadline: Deadline) -> None:
    for begin, end in spans:
        if begin:
            deadline.pause_or_stop()
        assign_rows(run, begin, end)


def memberships(X: np.ndarray, centers: np.ndarray, settings: Mapping[str, Any]) -> np.ndarray:
    """The n × k memberships that follow from these centers."""
    run = _Fuzzy(X, centers, settings["m"])
    run.table = np.empty((len(X), len(centers)))
    _tabulate(run)
    return run.table


@kernel
def _tabulate(run: _Fuzzy) -> None:
    for first in range(0, run.block.n, WIDTH):
        take_block(run.block, first)
        share_out(run.block, run.centers, run.m, run.u, run.weights)
        for lane in range(run.block.size):
            for j in range(run.block.k):
                run.table[first + lane][j] = numbers_in(run.u, j)[lane]

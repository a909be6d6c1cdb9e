"""The state of fuzzy C-means, and how its rule is taken through the samples, a block at a time.

One pass shares the samples out, gathers the sums for the next update, and works out the scores.
"""

import math
from collections.abc import Callable

import numpy as np

from cmeans.engine.fast.arrays import copy
from cmeans.engine.fast.blocks import Block, take_block
from cmeans.engine.fast.scores import Scores, end_piece, row_of_old_u, score_block
from cmeans.engine.fast.weighted import WeightedSums, add_weighted, clear_sums, total_weight
from cmeans.engine.jit import Floats, LaneRow, Matrix, Struct, inline
from cmeans.engine.jit.lanes import WIDTH, Lanes, numbers_in, where_less


class FuzzyState(Struct):
    m: float
    centers: Matrix
    old_centers: Matrix  # as they were before the last update
    total_weights: Floats  # Σ u^m of each cluster, at the last update
    empty_count: int  # how many of those are 0
    sums: WeightedSums  # for the next update
    scores: Scores
    table: Matrix  # all memberships, n × k, if they are asked for
    # The samples in hand, and their numbers for each cluster.
    block: Block
    ratios: LaneRow
    u: LaneRow
    weights: LaneRow  # u^m

    def __init__(self, X: np.ndarray, centers: np.ndarray, m: float) -> None:
        super().__init__(m=m, centers=centers)
        k, d = centers.shape
        self.block.prepare(X, k)
        self.reserve(np.zeros, old_centers=(k, d), total_weights=k, ratios=k, u=k, weights=k)

    def prepare_passes(self) -> None:
        self.sums.prepare(*self.centers.shape)
        self.scores.prepare(self.block.n, self.block.k)

    def empty_clusters(self) -> tuple[int, ...]:
        """Those in which no sample had any share at the last update."""
        return tuple(np.flatnonzero(self.total_weights == 0).tolist()) if self.empty_count else ()


# The rule: share_out(state, centers, u, weights) fills u and weights for the samples in hand.
ShareOut = Callable[[FuzzyState, Matrix, LaneRow, LaneRow], None]


@inline
def ratio_of(least: Lanes, distance: Lanes) -> Lanes:
    """least / distance, which is 1 for the nearest center even if the sample lies on it."""
    return where_less(least, distance, least / distance, 1.0)


@inline
def share_rows(state: FuzzyState, share_out: ShareOut, begin: int, end: int) -> None:
    """One piece of a pass: the samples begin..end−1."""
    block, scores = state.block, state.scores
    for first in range(begin, end, WIDTH):
        take_block(block, first)
        row = row_of_old_u(scores, block)
        if row == scores.kept_blocks:  # its old memberships were not kept, so work them out again
            share_out(state, state.old_centers, scores.old_u[row], scores.old_weights[row])
        share_out(state, state.centers, state.u, state.weights)
        score_block(scores, block, state.u, state.weights)
        for j in range(block.k):
            add_weighted(state.sums, j, block, state.weights[j])
    end_piece(scores)


@inline
def fill_table(state: FuzzyState, share_out: ShareOut) -> None:
    block = state.block
    for first in range(0, block.n, WIDTH):
        take_block(block, first)
        share_out(state, state.centers, state.u, state.weights)
        for lane in range(block.size):
            for j in range(block.k):
                state.table[first + lane][j] = numbers_in(state.u, j)[lane]


@inline
def begin_update(state: FuzzyState) -> None:
    for j in range(state.block.k):
        copy(state.centers[j], state.old_centers[j], state.block.d)


@inline
def end_update(state: FuzzyState) -> float:
    """Note the empty clusters and clear the sums. Returns the longest move of a center."""
    longest, state.empty_count = 0.0, 0
    for j in range(state.block.k):
        state.total_weights[j] = total_weight(state.sums, j)
        state.empty_count += state.total_weights[j] == 0
        clear_sums(state.sums, j, state.block.d)
        moved = 0.0
        for f in range(state.block.d):
            moved += (state.centers[j][f] - state.old_centers[j][f]) ** 2
        longest = max(longest, moved)
    return math.sqrt(longest)

"""What one pass of fuzzy C-means finds out beside the memberships: J_m, J_c and the changes.

A pass measures every sample against the centers of the last `update`. With the old memberships
those distances score that update, and with the new ones the `assign`. So one pass serves both.
"""

import numpy as np

from cmeans.engine.fast.blocks import Block
from cmeans.engine.jit import Ints, LaneMatrix, LaneRow, Struct, inline
from cmeans.engine.jit.lanes import WIDTH, doubles, fma, greater, magnitude, most, numbers_in, total

# So many memberships are kept from pass to pass. The rest are worked out again.
_MOST_KEPT = 2_000_000
_UPDATE_JM, _JM, _CHANGE = range(3)


class Scores(Struct):
    labels: Ints
    # The u and u^m of the pass before: a row for each of the first `kept_blocks` blocks, and
    # one more, which all later blocks use in turn.
    old_u: LaneMatrix
    old_weights: LaneMatrix
    kept_blocks: int
    # The piece of the pass in hand (see `Block.work_in_pieces`).
    lanes: LaneRow  # _UPDATE_JM, _JM and _CHANGE, lane by lane
    piece_update_jc: float
    piece_jc: float
    # The pass so far.
    update_jm: float
    update_jc: float
    jm: float
    jc: float
    change: float  # the largest change of a membership
    changed: int  # how many labels have changed

    def prepare(self, n: int, k: int) -> None:
        self.kept_blocks = kept = min(n + WIDTH - 1, _MOST_KEPT // k) // WIDTH
        self.reserve(np.zeros, labels=n, old_u=(kept + 1, k), old_weights=(kept + 1, k), lanes=3)


@inline
def row_of_old_u(scores: Scores, block: Block) -> int:
    """If the block gets the last row, which is shared, the caller must fill that first."""
    return min(block.first // WIDTH, scores.kept_blocks)


@inline
def score_block(scores: Scores, block: Block, u: LaneRow, weights: LaneRow) -> None:
    """Count a block that has been measured and shared out, and keep its memberships."""
    if block.first == 0:
        scores.update_jm = scores.update_jc = scores.jm = scores.jc = scores.change = 0.0
        scores.changed = 0
    update_jc, jc, changed = scores.piece_update_jc, scores.piece_jc, scores.changed
    first = block.first
    for lane in range(block.size):
        before, label = scores.labels[first + lane], int(numbers_in(block.nearest, 0)[lane])
        update_jc += numbers_in(block.distances, before)[lane]
        jc += numbers_in(block.distances, label)[lane]
        changed += label != before
        scores.labels[first + lane] = label
    scores.piece_update_jc, scores.piece_jc, scores.changed = update_jc, jc, changed

    row, lanes = row_of_old_u(scores, block), scores.lanes
    old_u, old_weights = scores.old_u[row], scores.old_weights[row]
    update_jm, jm, change = lanes[_UPDATE_JM], lanes[_JM], lanes[_CHANGE]
    for j in range(block.k):
        change = greater(change, magnitude(u[j] - old_u[j]))
        update_jm = fma(old_weights[j], block.distances[j], update_jm)
        jm = fma(weights[j], block.distances[j], jm)
        old_u[j], old_weights[j] = u[j], weights[j]
    lanes[_UPDATE_JM], lanes[_JM], lanes[_CHANGE] = update_jm, jm, change


@inline
def end_piece(scores: Scores) -> None:
    lanes = scores.lanes
    scores.update_jm += total(lanes[_UPDATE_JM])
    scores.jm += total(lanes[_JM])
    scores.change = max(scores.change, most(lanes[_CHANGE]))
    scores.update_jc += scores.piece_update_jc
    scores.jc += scores.piece_jc
    lanes[_UPDATE_JM] = lanes[_JM] = lanes[_CHANGE] = doubles(0.0)
    scores.piece_update_jc = scores.piece_jc = 0.0

"""Weighted sums of the samples, Σ w x and Σ w for each center, gathered a block at a time."""

import numpy as np

from cmeans.engine.fast.arrays import fill
from cmeans.engine.fast.blocks import Block
from cmeans.engine.jit import LaneMatrix, LaneRow, Struct, inline
from cmeans.engine.jit.lanes import WIDTH, Lanes, doubles, fma, load, numbers_in, total

# Weights are summed at this scale, so that a tiny one times a tiny coordinate does not vanish.
# It cancels in a mean.
_BOOST = 2.0**470


class WeightedSums(Struct):
    groups: int  # of WIDTH features
    grouped: LaneMatrix  # for each center and group, with a feature in each lane
    single: LaneMatrix  # for each center and other feature, with a share of the sum in each lane
    weights: LaneRow  # for each center, in the same way
    in_hand: LaneRow  # one entry: the weights that are being added

    def prepare(self, k: int, d: int) -> None:
        self.groups, rest = divmod(d, WIDTH)
        self.reserve(np.zeros, grouped=(k, d // WIDTH), single=(k, rest), weights=k, in_hand=1)


@inline
def add_weighted(sums: WeightedSums, j: int, block: Block, weights: Lanes) -> None:
    """Add the samples of a block to the sums of center j."""
    weights, whole = weights * _BOOST, block.d & -WIDTH
    if whole:
        sums.in_hand[0] = weights
        grouped, each, first, last = (
            sums.grouped[j],
            numbers_in(sums.in_hand, 0),
            block.first,
            block.n - 1,
        )
        for group in range(sums.groups):
            added = grouped[group]
            for lane in range(WIDTH):
                added = fma(
                    load(block.X[min(first + lane, last)], group * WIDTH), each[lane], added
                )
            grouped[group] = added
    single = sums.single[j]
    for f in range(block.d - whole):
        single[f] = fma(block.features[whole + f], weights, single[f])
    sums.weights[j] += weights


@inline
def weighted_sum(sums: WeightedSums, j: int, f: int) -> float:
    """Σ w x for center j and feature f."""
    if f < sums.groups * WIDTH:
        return numbers_in(sums.grouped[j], f // WIDTH)[f % WIDTH]
    return total(sums.single[j][f % WIDTH])


@inline
def total_weight(sums: WeightedSums, j: int) -> float:
    return total(sums.weights[j])


@inline
def clear_sums(sums: WeightedSums, j: int, d: int) -> None:
    fill(sums.grouped[j], doubles(0.0), sums.groups)
    fill(sums.single[j], doubles(0.0), d % WIDTH)
    sums.weights[j] = doubles(0.0)

"""The state of a mixture, and how its rule is taken through the samples, a chunk at a time.

One pass shares the samples out, gathers the sums for the next update, and records the scores.
"""

from collections.abc import Callable

import numpy as np

from cmeans.engine.clock import Clock, count_work
from cmeans.engine.fast.arrays import fill
from cmeans.engine.fast.gaussians import (
    CHUNK,
    TILES,
    Gaussians,
    add_squares,
    entry,
    factor,
    gaps_to,
    measure_chunk,
)
from cmeans.engine.fast.moments import Moments, add_chunk, add_waiting, clear_moments
from cmeans.engine.jit import Floats, LaneRow, Matrix, Struct, inline, lanes_in
from cmeans.engine.jit.lanes import (
    WIDTH,
    Lanes,
    doubles,
    fma,
    greater,
    less_mask,
    lesser,
    magnitude,
    numbers_in,
    total,
    where_less,
)
from cmeans.engine.record import passes
from cmeans.engine.record.passes import Passes, end_row, write_change
from cmeans.engine.record.track import Model
from cmeans.engine.ties import TIE


class MixtureState(Struct):
    n: int
    gaussians: Gaussians
    moments: Moments
    floors: Floats  # what an update adds to each feature's variance; 0 for a constant feature
    is_spherical: bool
    max_iter: int
    iteration: int
    shift: float  # the longest move of a center in the last update
    clock: Clock
    passes: Passes
    # For each tile of samples:
    present: LaneRow  # 1, or 0 for the copies that fill the last chunk
    labels: LaneRow
    # Of the last pass:
    log_likelihood: float
    rise: float  # of that, per sample, since the pass before
    table: Matrix  # a number for each sample and Gaussian, if that is asked for

    def __init__(self, X: np.ndarray, model: Model) -> None:
        super().__init__(n=len(X))
        self.gaussians.prepare(X, *map(np.array, model))

    def prepare_passes(self, box: np.ndarray, labels: np.ndarray) -> None:
        self.moments.prepare(self.gaussians, box)
        tiles = TILES * -(-self.n // CHUNK)
        self.reserve(np.zeros, present=tiles, labels=tiles)
        self.present.ravel()[: self.n], self.labels.ravel()[: self.n] = 1, labels


# The rule: share_out(gaussians, log_densities, memberships) fills the last, and returns ln p(x).
ShareOut = Callable[[Gaussians, LaneRow, LaneRow], Lanes]


@inline
def nearest_squares(state: MixtureState) -> float:
    """Σ_x ‖x − z‖² for the nearest center z, over the features that are not constant."""
    gaussians, zero = state.gaussians, doubles(0.0)
    sums, least = zero, gaussians.whitened
    for number in range((state.n + CHUNK - 1) // CHUNK):
        fill(least, doubles(np.inf), TILES)
        for j in range(gaussians.k):
            squares = (zero, zero, zero, zero)
            for f in range(gaussians.d):
                if state.floors[f] > 0:
                    gaps = gaps_to(gaussians.chunks[number], f, gaussians.centers[j][f])
                    squares = add_squares(gaps, squares)
            for t in range(TILES):
                least[t] = lesser(least[t], squares[t])
        for t in range(TILES):
            sums = fma(least[t], state.present[TILES * number + t], sums)
        count_work(state.clock, 2 * gaussians.k * gaussians.d)
    return total(sums)


@inline
def share_all(state: MixtureState, share_out: ShareOut) -> None:
    gaussians, k = state.gaussians, state.gaussians.k
    factor(gaussians)
    clear_moments(state.moments, gaussians)
    work = k * (4 * gaussians.d + entry(gaussians, gaussians.d - 1, 0) + 30)
    likelihood = jc = update_jc = doubles(0.0)
    changes_before = state.passes.changes_held
    for number in range((state.n + CHUNK - 1) // CHUNK):
        measure_chunk(gaussians, gaussians.chunks[number])
        for t in range(TILES):
            shares, present = gaussians.memberships[t], state.present[TILES * number + t]
            log_p = share_out(gaussians, gaussians.log_densities[t], shares)
            old_square, square = _label(state, TILES * number + t, shares, gaussians.squares[t])
            likelihood = fma(log_p, present, likelihood)
            jc, update_jc = fma(square, present, jc), fma(old_square, present, update_jc)
        add_chunk(state.moments, gaussians, gaussians.chunks[number])
        count_work(state.clock, work)
    add_waiting(state.moments, gaussians)
    state.rise = (total(likelihood) - state.log_likelihood) / state.n
    state.log_likelihood = total(likelihood)
    _write_row(state, total(update_jc), total(jc), state.passes.changes_held - changes_before)


@inline
def _label(
    state: MixtureState, tile: int, shares: LaneRow, squares: LaneRow
) -> tuple[Lanes, Lanes]:
    """Give the samples their new labels. Returns ‖x − z‖² by the old labels and by the new."""
    present, old = state.present[tile], state.labels[tile]
    label = largest = square = old_square = doubles(0.0)
    for j in range(state.gaussians.k):
        largest = greater(largest, shares[j])
    for j in range(state.gaussians.k - 1, -1, -1):
        label = where_less(shares[j], largest * (1 - TIE), label, j)
        square = where_less(shares[j], largest * (1 - TIE), square, squares[j])
        old_square = where_less(j, old, old_square, squares[j])
        shares[j] *= present
    changed = less_mask(doubles(0.0), magnitude(label - old) * present)
    state.labels[tile] = label
    for lane in lanes_in(changed):
        write_change(state.passes, tile * WIDTH + lane, int(numbers_in(state.labels, tile)[lane]))
    return old_square, square


@inline
def _write_row(state: MixtureState, update_jc: float, jc: float, changed: int) -> None:
    gaussians, row = state.gaussians, state.passes.rows[state.passes.rows_held]
    row[passes.NLL], row[passes.RISE] = 0.0 - state.log_likelihood, state.rise
    row[passes.SHIFT], row[passes.UPDATE_JC] = state.shift, update_jc
    row[passes.JC], row[passes.CHANGED] = jc, changed
    k, d = gaussians.k, gaussians.d
    size = entry(gaussians, d - 1, d - 1) + 1
    for j in range(k):
        for f in range(d):
            row[passes.MODEL + j * d + f] = gaussians.centers[j][f]
        row[passes.MODEL + k * d + j] = gaussians.weights[j]
        for at in range(size):
            row[passes.MODEL + k * (d + 1) + j * size + at] = gaussians.covariances[j][at]
    end_row(state.passes)


@inline
def fill_table(state: MixtureState, share_out: ShareOut, with_densities: bool) -> None:
    """With the memberships, or else with the logarithms of the densities."""
    gaussians = state.gaussians
    factor(gaussians)
    for first in range(0, state.n, WIDTH):
        t = first // WIDTH % TILES
        if t == 0:
            measure_chunk(gaussians, gaussians.chunks[first // CHUNK])
        values = gaussians.log_densities[t]
        if not with_densities:
            share_out(gaussians, values, gaussians.memberships[t])
            values = gaussians.memberships[t]
        for lane in range(min(WIDTH, state.n - first)):
            for j in range(gaussians.k):
                state.table[first + lane][j] = numbers_in(values, j)[lane]

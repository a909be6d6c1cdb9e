"""The state of a mixture, and how its rule is taken through the samples, a chunk at a time.

One pass shares the samples out, gathers the sums for the next update, and works out the scores.
"""

from collections.abc import Callable

import numpy as np

from cmeans.engine.clock import Clock, count_work
from cmeans.engine.fast.gaussians import CHUNK, TILES, Gaussians, entry, factor, measure_chunk
from cmeans.engine.fast.moments import Moments, add_chunk, clear_moments
from cmeans.engine.jit import Callback, Floats, LaneRow, Matrix, Struct, inline
from cmeans.engine.jit.lanes import (
    WIDTH,
    Lanes,
    doubles,
    fma,
    greater,
    magnitude,
    numbers_in,
    total,
    where_less,
)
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
    recording: bool
    record_assign: Callback
    record_update: Callback  # it answers whether to stop
    # For each tile of samples:
    present: LaneRow  # 1, or 0 for the copies that fill the last chunk
    labels: LaneRow
    old_labels: LaneRow  # from the pass before
    # The scores of the last pass.
    log_likelihood: float
    rise: float  # of that, per sample, since the pass before
    changed: int
    jc: float
    update_jc: float  # with the old labels
    table: Matrix  # a number for each sample and Gaussian, if that is asked for

    def __init__(self, X: np.ndarray, model: Model) -> None:
        super().__init__(n=len(X))
        self.gaussians.prepare(X, *map(np.array, model))

    def prepare_passes(self, box: np.ndarray, labels: np.ndarray) -> None:
        self.moments.prepare(self.gaussians, box)
        tiles = TILES * -(-self.n // CHUNK)
        self.reserve(np.zeros, present=tiles, labels=tiles, old_labels=tiles)
        self.present.ravel()[: self.n], self.labels.ravel()[: self.n] = 1, labels

    def whole_labels(self, old: bool = False) -> np.ndarray:
        return (self.old_labels if old else self.labels).ravel()[: self.n].astype(np.int32)

    def model(self) -> Model:
        """A copy of the parameters as they stand."""
        gaussians = self.gaussians
        covariances, d = gaussians.covariances.copy(), gaussians.d
        shaped = covariances.reshape(-1, d, d) if gaussians.is_full else covariances
        return Model(gaussians.centers.copy(), gaussians.weights.copy(), shaped)


# The rule: share_out(gaussians, log_densities, memberships) fills the last, and returns ln p(x).
ShareOut = Callable[[Gaussians, LaneRow, LaneRow], Lanes]


@inline
def share_all(state: MixtureState, share_out: ShareOut) -> None:
    gaussians, k = state.gaussians, state.gaussians.k
    factor(gaussians)
    clear_moments(state.moments, gaussians)
    work = k * (4 * gaussians.d + entry(gaussians, gaussians.d - 1, 0) + 30)
    likelihood = changed = jc = update_jc = doubles(0.0)
    for number in range((state.n + CHUNK - 1) // CHUNK):
        measure_chunk(gaussians, gaussians.chunks[number])
        for t in range(TILES):
            tile, shares, squares = (
                TILES * number + t,
                gaussians.memberships[t],
                gaussians.squares[t],
            )
            present, old = state.present[tile], state.labels[tile]
            log_p = share_out(gaussians, gaussians.log_densities[t], shares)
            label = largest = own = old_own = doubles(0.0)
            for j in range(k):
                largest = greater(largest, shares[j])
            for j in range(k - 1, -1, -1):
                label = where_less(shares[j], largest * (1 - TIE), label, j)
                own = where_less(shares[j], largest * (1 - TIE), own, squares[j])
                old_own = where_less(j, old, old_own, squares[j])
                shares[j] *= present
            state.old_labels[tile], state.labels[tile] = old, label
            likelihood = fma(log_p, present, likelihood)
            changed += where_less(magnitude(label - old), 0.5, 0.0, present)
            jc, update_jc = fma(own, present, jc), fma(old_own, present, update_jc)
        add_chunk(state.moments, gaussians, gaussians.chunks[number])
        count_work(state.clock, work)
    state.rise = (total(likelihood) - state.log_likelihood) / state.n
    state.log_likelihood, state.changed = total(likelihood), int(total(changed))
    state.jc, state.update_jc = total(jc), total(update_jc)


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

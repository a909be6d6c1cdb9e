"""The weighted means and covariances of an M-step, gathered during the E-step before it.

The sums are taken about an *anchor* near each mean, since Σ γ x xᵀ − N z zᵀ would lose the digits.
With many features, most samples have next to no share in most Gaussians. Where a chunk has only a
few that count, those wait in the Gaussian's own chunk until it is full.
"""

import numpy as np

from cmeans.engine.fast.arrays import fill
from cmeans.engine.fast.gaussians import (
    CHUNK,
    TILES,
    Four,
    Gaussians,
    entry,
    first_partner,
    four_of,
    gaps_to,
    put_four,
)
from cmeans.engine.jit import (
    Floats,
    Ints,
    LaneMatrix,
    LaneRow,
    Matrix,
    Struct,
    helper,
    inline,
    lanes_in,
)
from cmeans.engine.jit.lanes import (
    WIDTH,
    Lanes,
    doubles,
    fma,
    less_mask,
    numbers_in,
    total,
    where_less,
)

_NO_SHARE = 1e-22  # of the mass so far. Even a million such samples would not change a digit


class Moments(Struct):
    box: Matrix  # the lowest and the highest value of each feature
    anchors: Matrix
    # Each lane holds a share of a sum.
    masses: LaneRow  # Σ γ
    firsts: LaneMatrix  # Σ γ (x − a)
    seconds: LaneMatrix  # Σ γ (x − a)(x − a)ᵀ: its lower triangle, or its diagonal
    gaps: LaneRow  # room for x − a, as a chunk
    offsets: Floats  # room for z − a
    few: int  # up to so many samples, waiting is quicker than adding the whole chunk
    # For each Gaussian:
    waiting: LaneMatrix  # a chunk
    waiting_shares: LaneMatrix
    waiting_count: Ints

    def prepare(self, gaussians: Gaussians, box: np.ndarray) -> None:
        self.box, (k, d) = box, gaussians.centers.shape
        self.reserve(np.empty, anchors=(k, d), masses=k, firsts=(k, d), gaps=TILES * d)
        self.reserve(np.empty, offsets=d, seconds=(k, d * (d + 1) // 2 if gaussians.is_full else d))
        self.reserve(np.zeros, waiting=(k, TILES * d), waiting_shares=(k, TILES), waiting_count=k)
        cycles = 8 * d + 2 * d * d * gaussians.is_full  # for a chunk; to copy a sample, 2d + 30
        self.few = int(cycles / (2 * d + 30 + cycles / CHUNK))


@inline
def _place(gaussians: Gaussians, f: int, g: int) -> int:
    return (f * (f + 1) >> 1) + g if gaussians.is_full else f


@helper
def clear_moments(moments: Moments, gaussians: Gaussians) -> None:
    d, low, high = gaussians.d, moments.box[0], moments.box[1]
    for j in range(gaussians.k):
        for f in range(d):  # a start may lie far outside the data, but no mean does
            moments.anchors[j][f] = min(max(gaussians.centers[j][f], low[f]), high[f])
        moments.masses[j] = doubles(0.0)
        fill(moments.firsts[j], doubles(0.0), d)
        for f in range(d):
            for g in range(first_partner(gaussians, f), f + 1):
                moments.seconds[j][_place(gaussians, f, g)] = doubles(0.0)


@inline
def _add_products(a: Four, b: Four, sums: Lanes) -> Lanes:
    return fma(a[3], b[3], fma(a[2], b[2], fma(a[1], b[1], fma(a[0], b[0], sums))))


@inline
def _add(moments: Moments, gaussians: Gaussians, j: int, chunk: LaneRow, shares: Four) -> None:
    a, b, c, d = shares
    moments.masses[j] += (a + b) + (c + d)
    anchor, firsts, seconds = moments.anchors[j], moments.firsts[j], moments.seconds[j]
    gaps, is_full, size = moments.gaps, gaussians.is_full, gaussians.d
    for f in range(size):
        gap = gaps_to(chunk, f, anchor[f])
        weighted = a * gap[0], b * gap[1], c * gap[2], d * gap[3]
        firsts[f] += (weighted[0] + weighted[1]) + (weighted[2] + weighted[3])
        if is_full:
            put_four(gaps, f, gap)
            for g in range(f + 1):
                at = _place(gaussians, f, g)
                seconds[at] = _add_products(weighted, four_of(gaps, g), seconds[at])
        else:
            seconds[f] = _add_products(weighted, gap, seconds[f])


@helper
def _add_those_waiting(moments: Moments, gaussians: Gaussians, j: int) -> None:
    _add(moments, gaussians, j, moments.waiting[j], four_of(moments.waiting_shares[j], 0))
    fill(moments.waiting_shares[j], doubles(0.0), TILES)
    moments.waiting_count[j] = 0


@helper
def add_chunk(moments: Moments, gaussians: Gaussians, chunk: LaneRow) -> None:
    """Add the samples in hand, weighted by their memberships."""
    rows = gaussians.memberships
    for j in range(gaussians.k):
        least, counts, mask = _NO_SHARE * mass_of(moments, j), doubles(0.0), 0
        for t in range(TILES):
            counts += where_less(least, rows[t][j], 1.0, 0.0)
            mask |= less_mask(least, rows[t][j]) << t * WIDTH
        if total(counts) > moments.few:
            _add(moments, gaussians, j, chunk, (rows[0][j], rows[1][j], rows[2][j], rows[3][j]))
            continue
        for lane in lanes_in(mask):
            place = moments.waiting_count[j]
            for f in range(gaussians.d):
                value = numbers_in(chunk, TILES * f + lane // WIDTH)[lane % WIDTH]
                numbers_in(moments.waiting[j], TILES * f + place // WIDTH)[place % WIDTH] = value
            share = numbers_in(rows[lane // WIDTH], j)[lane % WIDTH]
            numbers_in(moments.waiting_shares[j], place // WIDTH)[place % WIDTH] = share
            moments.waiting_count[j] = place + 1
            if place + 1 == CHUNK:
                _add_those_waiting(moments, gaussians, j)


@inline
def add_waiting(moments: Moments, gaussians: Gaussians) -> None:
    for j in range(gaussians.k):
        if moments.waiting_count[j]:
            _add_those_waiting(moments, gaussians, j)


@inline
def mass_of(moments: Moments, j: int) -> float:
    """N_j = Σ γ."""
    return total(moments.masses[j])


@inline
def _offset(moments: Moments, j: int, f: int, mass: float) -> float:
    return total(moments.firsts[j][f]) / mass


@inline
def weighted_mean(moments: Moments, j: int, f: int, mass: float) -> float:
    """Σ γ x_f / N_j."""
    return moments.anchors[j][f] + _offset(moments, j, f, mass)


@helper
def take_covariance(moments: Moments, gaussians: Gaussians, j: int, mass: float) -> None:
    """Σ_j = Σ γ (x − z_j)(x − z_j)ᵀ / N_j, about the weighted mean z_j."""
    covariance, offsets = gaussians.covariances[j], moments.offsets
    for f in range(gaussians.d):
        offsets[f] = _offset(moments, j, f, mass)
        for g in range(first_partner(gaussians, f), f + 1):
            value = (
                total(moments.seconds[j][_place(gaussians, f, g)]) / mass - offsets[f] * offsets[g]
            )
            covariance[entry(gaussians, f, g)] = covariance[entry(gaussians, g, f)] = value

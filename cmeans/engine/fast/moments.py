"""The weighted means and covariances of an M-step, gathered during the E-step before it.

The sums are taken about an *anchor* near each mean, since Σ γ x xᵀ − N z zᵀ would lose the digits.
"""

import numpy as np

from cmeans.engine.fast.arrays import fill
from cmeans.engine.fast.gaussians import (
    TILES,
    Four,
    Gaussians,
    entry,
    first_partner,
    four_of,
    gaps_to,
    put_four,
)
from cmeans.engine.jit import LaneMatrix, LaneRow, Matrix, Struct, helper, inline
from cmeans.engine.jit.lanes import Lanes, doubles, fma, most, total


class Moments(Struct):
    box: Matrix  # the lowest and the highest value of each feature
    anchors: Matrix
    # Each lane holds a share of a sum.
    masses: LaneRow  # Σ γ
    firsts: LaneMatrix  # Σ γ (x − a)
    seconds: LaneMatrix  # Σ γ (x − a)(x − a)ᵀ, laid out as the covariances are
    gaps: LaneRow  # room for x − a, as a chunk

    def prepare(self, gaussians: Gaussians, box: np.ndarray) -> None:
        self.box, (k, d) = box, gaussians.centers.shape
        self.reserve(np.empty, anchors=(k, d), masses=k, firsts=(k, d), gaps=TILES * d)
        self.reserve(np.empty, seconds=gaussians.covariances.shape)


@helper
def clear_moments(moments: Moments, gaussians: Gaussians) -> None:
    d, low, high = gaussians.d, moments.box[0], moments.box[1]
    for j in range(gaussians.k):
        for f in range(d):  # a start may lie far outside the data, but no mean does
            moments.anchors[j][f] = min(max(gaussians.centers[j][f], low[f]), high[f])
        moments.masses[j] = doubles(0.0)
        fill(moments.firsts[j], doubles(0.0), d)
        fill(moments.seconds[j], doubles(0.0), entry(gaussians, d - 1, d - 1) + 1)


@inline
def _add_products(a: Four, b: Four, sums: Lanes) -> Lanes:
    return fma(a[3], b[3], fma(a[2], b[2], fma(a[1], b[1], fma(a[0], b[0], sums))))


@helper
def add_chunk(moments: Moments, gaussians: Gaussians, chunk: LaneRow) -> None:
    """Add the samples in hand, weighted by their memberships."""
    shares, gaps = gaussians.memberships, moments.gaps
    for j in range(gaussians.k):
        a, b, c, d = shares[0][j], shares[1][j], shares[2][j], shares[3][j]
        mass = (a + b) + (c + d)
        if most(mass) == 0:
            continue
        moments.masses[j] += mass
        anchor, firsts, seconds = moments.anchors[j], moments.firsts[j], moments.seconds[j]
        for f in range(gaussians.d):
            gap = gaps_to(chunk, f, anchor[f])
            weighted = a * gap[0], b * gap[1], c * gap[2], d * gap[3]
            firsts[f] += (weighted[0] + weighted[1]) + (weighted[2] + weighted[3])
            at = entry(gaussians, f, f)
            seconds[at] = _add_products(weighted, gap, seconds[at])
            if gaussians.is_full:
                put_four(gaps, f, gap)
            for g in range(first_partner(gaussians, f), f):
                at = f * gaussians.d + g
                seconds[at] = _add_products(weighted, four_of(gaps, g), seconds[at])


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
    covariance = gaussians.covariances[j]
    for f in range(gaussians.d):
        offset = _offset(moments, j, f, mass)
        for g in range(first_partner(gaussians, f), f + 1):
            at = entry(gaussians, f, g)
            value = total(moments.seconds[j][at]) / mass - offset * _offset(moments, j, g, mass)
            covariance[at] = covariance[entry(gaussians, g, f)] = value

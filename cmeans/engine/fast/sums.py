"""The sum of each cluster's members, kept exact while samples come and go.

A sum is held as a rounded part and what that rounding cut off. So a mean comes out correctly
rounded whatever happened before, and a history can work its centers out from its labels.
"""

import numpy as np

from cmeans.engine.fast.arrays import fill
from cmeans.engine.jit import Floats, Matrix, Struct, inline
from cmeans.engine.jit.lanes import WIDTH, Lanes, doubles, fma, load, magnitude, store, total

# A sum is taken afresh once its cluster's values have shrunk to this share of what they were.
_SHRUNK = 1e-6


class Sums(Struct):
    rounded: Matrix
    cut_off: Matrix
    magnitudes: Floats  # Σ |x| over each cluster's members and features, which rounding follows
    peaks: Floats  # the most that each of those has been

    def prepare(self, k: int, d: int) -> None:
        self.reserve(np.zeros, rounded=(k, d), cut_off=(k, d), magnitudes=k, peaks=k)


@inline
def _two_sum(a: Lanes, b: Lanes) -> tuple[Lanes, Lanes]:
    """a + b, and exactly what rounding cut from it (Knuth)."""
    rounded = a + b
    part = rounded - a
    return rounded, (a - (rounded - part)) + (b - part)


@inline
def add_to_sum(sums: Sums, j: int, point: Floats, d: int, sign: int) -> None:
    """Add a point to sum j, or with the sign −1 take it away."""
    rounded, cut_off = sums.rounded[j], sums.cut_off[j]
    size, whole = 0.0, d & -WIDTH
    if whole:
        sizes = doubles(0.0)
        for f in range(0, whole, WIDTH):
            values = load(point, f)
            result, cut = _two_sum(load(rounded, f), values * sign)
            store(rounded, f, result)
            store(cut_off, f, load(cut_off, f) + cut)
            sizes += magnitude(values)
        size = total(sizes)
    for f in range(whole, d):
        value = point[f]
        rounded[f], error = _two_sum(rounded[f], value * sign)
        cut_off[f] += error
        size += magnitude(value)
    if sign < 0:
        sums.peaks[j] = max(sums.peaks[j], sums.magnitudes[j])
    sums.magnitudes[j] += size * sign


@inline
def join_sums(sums: Sums, j: int, other: int, d: int) -> None:
    """Add sum `other` to sum j."""
    for f in range(d):
        sums.rounded[j][f], error = _two_sum(sums.rounded[j][f], sums.rounded[other][f])
        sums.cut_off[j][f] += sums.cut_off[other][f] + error
    sums.magnitudes[j] += sums.magnitudes[other]


@inline
def clear_sum(sums: Sums, j: int, d: int) -> None:
    fill(sums.rounded[j], 0.0, d)
    fill(sums.cut_off[j], 0.0, d)
    sums.magnitudes[j] = sums.peaks[j] = 0.0


@inline
def has_shrunk(sums: Sums, j: int) -> bool:
    """Whether large values have left sum j, whose rounding could swamp the small ones."""
    return sums.magnitudes[j] < _SHRUNK * sums.peaks[j]


@inline
def _quotient(rounded: Lanes, cut_off: Lanes, count: float, share: float) -> Lanes:
    rounded, cut_off = _two_sum(rounded, cut_off)
    guess = rounded * share
    return fma(fma(guess, -count, rounded) + cut_off, share, guess)


@inline
def divide_sum(sums: Sums, j: int, count: float, result: Floats, d: int) -> None:
    """Write sum j / count into `result`."""
    rounded, cut_off = sums.rounded[j], sums.cut_off[j]
    share, whole = 1 / count, d & -WIDTH
    for f in range(0, whole, WIDTH):
        store(result, f, _quotient(load(rounded, f), load(cut_off, f), count, share))
    for f in range(whole, d):
        result[f] = _quotient(rounded[f], cut_off[f], count, share)

"""Distances in float32, which is twice as fast, with bounds on their error.

They only ever rule centers out. Whatever they leave in doubt is settled in float64.
"""

import math
from typing import Any

from cmeans.engine.jit import Singles, inline
from cmeans.engine.jit.lanes import WIDE, fma, lesser, load, root, singles

# float32 rounds by a quarter of this, which leaves room for the rounding in the bounds too.
ROUGH = 2.0**-22
# The data is scaled to below _TOP, so squares stay finite. Below TINY they lose their precision.
_TOP = 2.0**40
TINY = 2.0**-50
# Distances are cut off here, far beyond the data, so that no ∞ − ∞ can arise.
FAR = 2.0**60
ALL_LANES = 2**WIDE - 1


def scale_for(largest: float) -> float:
    """A power of two, so that scaling by it rounds nothing."""
    return math.ldexp(_TOP, -math.frexp(largest)[1])


@inline
def relative_error(d: int) -> float:
    """Of a distance, from the arithmetic over d features."""
    return (d + 16) * (ROUGH / 4)


@inline
def blur(norm: Any) -> Any:
    """How far a distance can be off because a sample this far from the origin was rounded."""
    return norm * ROUGH + TINY


@inline
def rough_root(squares: Any) -> Any:
    return lesser(root(squares), FAR)


@inline
def _add_square(tile: Singles, point: Singles, f: int, sums: Any) -> Any:
    gaps = load(tile, f * WIDE) - point[f]
    return fma(gaps, gaps, sums)


@inline
def squares_to_one(tile: Singles, point: Singles, d: int) -> Any:
    """The squared distances from `point` to a tile: WIDE points, stored feature by feature."""
    first, whole = singles(0.0), d & -4
    if whole:
        # Four sums, so that no addition waits for the one before.
        second = third = fourth = first
        for f in range(0, whole, 4):
            first = _add_square(tile, point, f, first)
            second = _add_square(tile, point, f + 1, second)
            third = _add_square(tile, point, f + 2, third)
            fourth = _add_square(tile, point, f + 3, fourth)
        first = (first + second) + (third + fourth)
    for f in range(whole, d):
        first = _add_square(tile, point, f, first)
    return first


@inline
def squares_to_two(tile: Singles, a: Singles, b: Singles, d: int) -> tuple[Any, Any]:
    """The same for two points at once, which reads the tile half as often."""
    a_even = a_odd = b_even = b_odd = singles(0.0)
    for f in range(1, d, 2):
        a_even, b_even = _add_square(tile, a, f - 1, a_even), _add_square(tile, b, f - 1, b_even)
        a_odd, b_odd = _add_square(tile, a, f, a_odd), _add_square(tile, b, f, b_odd)
    if d & 1:
        a_even, b_even = _add_square(tile, a, d - 1, a_even), _add_square(tile, b, d - 1, b_even)
    return a_even + a_odd, b_even + b_odd

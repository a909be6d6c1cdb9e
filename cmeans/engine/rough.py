"""Distances in float32, which is twice as fast, with bounds on their error.

They only ever rule centers out. Whatever they leave in doubt is settled in float64.
"""

import math
from typing import Any

from cmeans.engine.jit import inline
from cmeans.engine.jit.lanes import WIDE, lesser, root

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

"""Distances in float32, which is twice as fast as float64, with bounds on their error.

They only ever rule centers out. Whatever they leave in doubt is settled in float64.
"""

import math

from cmeans.engine.jit import inline
from cmeans.engine.jit.lanes import Lanes, lesser, root

# Four times what float32 rounds by, which leaves room for the rounding in the bounds too.
ROUNDING = 2.0**-22
# The data is scaled to below _TOP, so squares stay finite. Below TINY they lose their precision.
_TOP = 2.0**40
TINY = 2.0**-50
# Distances are cut off here, far beyond the data, so that no ∞ − ∞ can arise.
FAR = 2.0**60


def scale_for(largest: float) -> float:
    """What the data is multiplied by. It is a power of two, so that this rounds nothing."""
    return math.ldexp(_TOP, -math.frexp(largest)[1])


@inline
def relative_error(d: int) -> float:
    """How far the arithmetic over d features can put a distance off, as a share of it."""
    return (d + 16) * (ROUNDING / 4)


@inline
def position_error(norm: Lanes) -> Lanes:
    """How far rounding to float32 can move a point that lies `norm` from the origin."""
    return norm * ROUNDING + TINY


@inline
def capped_root(squares: Lanes) -> Lanes:
    return lesser(root(squares), FAR)

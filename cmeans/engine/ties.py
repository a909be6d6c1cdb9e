"""The rule for ties. Without it, rounding would decide between values that are really equal."""

import numpy as np

from cmeans.engine.jit import Floats, Indices, inline

# Values this close, relative to their size, are tied, and the lowest index wins.
TIE = 1e-12


@inline
def is_less(a: float, b: float) -> bool:
    """Whether a is below b, and not tied with it."""
    return a < b * (1 - TIE)


@inline
def cheapest(costs: Floats, among: Indices, if_none: int) -> int:
    """The first index of `among` whose cost is tied with the least, or `if_none` if it is empty."""
    least = np.inf
    for j in among:
        least = min(least, costs[j])
    for j in among:
        if costs[j] <= least * (1 + TIE):
            return j
    return if_none

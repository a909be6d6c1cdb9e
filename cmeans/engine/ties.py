"""The rule for ties. Without it, rounding would decide between values that are really equal."""

import numpy as np

from cmeans.engine.jit import Floats, Listed, inline

# Values this close, relative to their size, are tied, and the lowest index wins.
TIE = 1e-12


@inline
def is_less(a: float, b: float) -> bool:
    """Whether a is below b, and not tied with it."""
    return a < b * (1 - TIE)


@inline
def cheapest(costs: Floats, among: Listed, otherwise: int) -> int:
    """The first index of `among` whose cost is tied with the least, or `otherwise` for none."""
    least = np.inf
    for j in among:
        least = min(least, costs[j])
    for j in among:
        if costs[j] <= least * (1 + TIE):
            return j
    return otherwise

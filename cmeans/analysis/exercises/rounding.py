"""How a student with a pencil shortens numbers, and which results can come of that."""

from __future__ import annotations

import itertools
import math

import numpy as np
from numpy.typing import ArrayLike

USUAL_PLACES = 2  # what most students keep along the way
_MORE_PLACES = 3  # beyond this many further decimals, rounding no longer shows
_FLOAT_ERROR = 1e-9  # so that 0.29 is not cut to 0.28 for being stored as 0.28999…


def places_for(scale: float) -> int:
    """How many decimals numbers of this size need: 5.7, 0.47 and 0.056, but 123."""
    unit = min(scale / 10, max(0.1, scale / 100))
    return max(0, math.ceil(-math.log10(unit) - _FLOAT_ERROR)) if unit > 0 else 0


def mean_places(span: float, size: float) -> int:
    """For a mean of values up to `size`, in a column whose range is `span`.

    Small values count even if the column has large ones: they keep two digits, or one where
    that takes more than the usual decimals.
    """
    two, one = places_for(size), places_for(10 * size)
    return max(places_for(span), min(two, max(one, USUAL_PLACES)))


def shortened(values: ArrayLike, places: ArrayLike) -> list[np.ndarray]:
    """The values rounded as at school, with halves going up, and the values cut off."""
    scale = 10.0 ** np.asarray(places)
    size = np.abs(values) * scale + _FLOAT_ERROR
    return [np.sign(values) * np.floor(size + half) / scale for half in (0.5, 0)]


def square_places(places: np.ndarray) -> int:
    """The most decimals that a square needs, if the coordinates need `places`."""
    return max(USUAL_PLACES, 2 * int(places.max()))


def rounded_costs(x: np.ndarray, z: np.ndarray, factor: float, places: np.ndarray) -> np.ndarray:
    """Each factor × ‖x − z‖² that comes of shortening the center, the squares and the factor.

    They are listed one by one, because an interval around them would accept many mistakes too.
    """
    squares = np.square(_gaps(x, z, places))
    distances = [squares.sum(axis=1)]
    most = square_places(places)
    fewest = min(max(places_for(distances[0][0]), USUAL_PLACES), most)
    for kept in range(fewest, most + _MORE_PLACES):
        distances += shortened(distances[0], kept)
        distances += [terms.sum(axis=1) for terms in shortened(squares, kept)]
    factors = np.append(shortened(factor, USUAL_PLACES + np.arange(_MORE_PLACES)), factor)
    careful = np.outer(np.unique(distances), np.unique(factors))
    # A center may also be rounded to as few decimals as a batch round accepts.
    return np.append(careful, factors * np.square(x - shortened(z, places)[0]).sum())


def _gaps(x: np.ndarray, z: np.ndarray, places: np.ndarray) -> np.ndarray:
    """x − z, and then the same with two decimals or more, and at least each column's `places`."""
    gaps = [x - z]
    for least in range(USUAL_PLACES, max(USUAL_PLACES, int(places.max())) + _MORE_PLACES):
        kept = np.maximum(places, least)
        ways = [*(x - center for center in shortened(z, kept)), *shortened(x - z, kept)]
        gaps += map(np.array, itertools.product(*map(set, np.transpose(ways))))
    return np.array(gaps)

"""Squared distances, always from differences, and the rule for ties."""

from typing import Any

import numpy as np

from cmeans.engine.jit import Floats, inline
from cmeans.engine.jit.lanes import WIDTH, doubles, fma, load, total, width, zeros_for

# Values this close, relative to their size, are tied, and the lowest index wins.
TIE = 1e-12
INF = np.inf


@inline
def squared_distance(a: Floats, b: Floats, d: int) -> float:
    result, whole = 0.0, d & -WIDTH
    if whole:
        lanes = doubles(0.0)
        for f in range(0, whole, WIDTH):
            gaps = load(a, f) - load(b, f)
            lanes = fma(gaps, gaps, lanes)
        result = total(lanes)
    for f in range(whole, d):
        gap = a[f] - b[f]
        result = fma(gap, gap, result)
    return result


@inline
def _add_square(tile: Any, point: Any, f: int, sums: Any) -> Any:
    gaps = load(tile, f * width(tile)) - point[f]
    return fma(gaps, gaps, sums)


@inline
def tile_distances(tile: Any, point: Any, d: int) -> Any:
    """The squared distances from `point` to a tile: a point a lane, stored feature by feature."""
    first, whole = zeros_for(tile), d & -4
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
def tile_distances_to_two(tile: Any, a: Any, b: Any, d: int) -> tuple[Any, Any]:
    """The same for two points at once, which reads the tile half as often."""
    a_even = a_odd = b_even = b_odd = zeros_for(tile)
    for f in range(1, d, 2):
        a_even, b_even = _add_square(tile, a, f - 1, a_even), _add_square(tile, b, f - 1, b_even)
        a_odd, b_odd = _add_square(tile, a, f, a_odd), _add_square(tile, b, f, b_odd)
    if d & 1:
        a_even, b_even = _add_square(tile, a, d - 1, a_even), _add_square(tile, b, d - 1, b_even)
    return a_even + a_odd, b_even + b_odd


@inline
def first_tied(values: Floats, best: float) -> int:
    """The lowest index whose value is tied with `best`, which is the least of `values`."""
    index = 0
    while values[index] > best * (1 + TIE):
        index += 1
    return index


@inline
def same_point(a: Floats, b: Floats, d: int) -> bool:
    f = 0
    while f < d and a[f] == b[f]:
        f += 1
    return f == d


@inline
def copy(source: Any, target: Any, count: int) -> None:
    for index in range(count):
        target[index] = source[index]


@inline
def fill(target: Any, value: float, count: int) -> None:
    for index in range(count):
        target[index] = value

"""Distances, always from differences: ‖x‖² − 2x·z + ‖z‖² would lose digits far from the origin."""

from cmeans.engine.jit import Floats, LaneRow, inline
from cmeans.engine.jit.lanes import WIDTH, Lanes, doubles, fma, load, magnitude, total, zeros_for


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
def city_block_distance(a: Floats, b: Floats, d: int) -> float:
    result = 0.0
    for f in range(d):
        result += abs(a[f] - b[f])
    return result


@inline
def same_point(a: Floats, b: Floats, d: int) -> bool:
    f = 0
    while f < d and a[f] == b[f]:
        f += 1
    return f == d


# A tile is a set of points, one in each lane: tile[f] holds feature f of them all.


@inline
def _add_square(tile: LaneRow, point: Floats, f: int, sums: Lanes) -> Lanes:
    gaps = tile[f] - point[f]
    return fma(gaps, gaps, sums)


@inline
def squared_distances(tile: LaneRow, point: Floats, d: int) -> Lanes:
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
def plain_squared_distances(tile: LaneRow, point: Floats, d: int) -> Lanes:
    """The same with every square rounded and added in turn, which gives scikit-learn's digits."""
    sums = zeros_for(tile)
    for f in range(d):
        gaps = tile[f] - point[f]
        sums += gaps * gaps
    return sums


@inline
def squared_distances_to_two(tile: LaneRow, a: Floats, b: Floats, d: int) -> tuple[Lanes, Lanes]:
    """The same for two points at once, which reads the tile half as often."""
    a_even = a_odd = b_even = b_odd = zeros_for(tile)
    for pair in range(d >> 1):  # over range(1, d, 2), LLVM runs out of registers
        f = 2 * pair
        a_even, b_even = _add_square(tile, a, f, a_even), _add_square(tile, b, f, b_even)
        a_odd, b_odd = _add_square(tile, a, f + 1, a_odd), _add_square(tile, b, f + 1, b_odd)
    if d & 1:
        a_even, b_even = _add_square(tile, a, d - 1, a_even), _add_square(tile, b, d - 1, b_even)
    return a_even + a_odd, b_even + b_odd


@inline
def city_block_distances(tile: LaneRow, point: Floats, d: int) -> Lanes:
    sums = zeros_for(tile)
    for f in range(d):
        sums += magnitude(tile[f] - point[f])
    return sums

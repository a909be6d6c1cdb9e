"""Squared distances, always from differences, and the rule for ties."""

from typing import Any

import numpy as np

from cmeans.engine.jit import Floats, inline
from cmeans.engine.jit.lanes import WIDTH, doubles, fma, load, total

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

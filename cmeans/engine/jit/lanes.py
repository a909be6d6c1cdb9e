"""Arithmetic on WIDTH float64 or WIDE float32 values at once, in any CPU's vector registers.

Compilers vectorize a sum or a minimum only if they may reorder it, and then results depend
on the CPU. Here the order is written out. `+ - * /` and the functions below take lanes,
numbers or both; a number counts for all lanes, and numbers alone give a number.

In plain Python, lanes are short NumPy arrays, and each body gives what the machine code gives.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from cmeans.engine.jit import fused, vectors
from cmeans.engine.jit.compiler import intrinsic

WIDTH, WIDE = vectors.WIDTH, vectors.WIDE
ALL_LANES = 2**WIDE - 1  # as a mask
Lanes = Any


def _alike(*values: Any) -> list[Any]:
    """In the precision of the lanes among them."""
    kind = next((value.dtype.type for value in values if np.ndim(value)), np.float64)
    # `[()]` gives a number for a number. Before NumPy 2.4, kind(value) did so for one lane too.
    return [np.asarray(value, kind)[()] for value in values]


@intrinsic(partial(vectors.spread, vectors.DOUBLES))
def doubles(number: float) -> Lanes:
    return np.full(WIDTH, number, np.float64)


@intrinsic(partial(vectors.spread, vectors.SINGLES))
def singles(number: float) -> Lanes:
    return np.full(WIDE, number, np.float32)


def _fused(a: Any, b: Any, c: Any) -> Any:
    """For one lane, by way of exact fractions."""
    if not (math.isfinite(a) and math.isfinite(b)):
        return a * b + c
    if not math.isfinite(c):
        return c
    exact, kind = Fraction(float(a)) * Fraction(float(b)) + Fraction(float(c)), type(a)
    try:
        near = float(exact)
    except OverflowError:
        return kind(math.inf if exact > 0 else -math.inf)
    if kind is np.float32 and near != exact and not np.float64(near).view(np.int64) & 1:
        # Rounding twice could go wrong on a tie, unless the first rounding is to an odd number.
        near = math.nextafter(near, math.inf if exact > near else -math.inf)
    return kind(near) if exact else a * b + c


@intrinsic(fused.fma)
def fma(a: Lanes, b: Lanes, c: Lanes) -> Lanes:
    """a·b + c, rounded once, as IEEE 754 defines it for every CPU.

    Only float32 lanes are rounded twice on a CPU without the instruction. They give bounds that
    allow for it, and never a result.
    """
    a, b, c = _alike(a, b, c)
    if a.dtype == np.float32 and not fused.cpu_has_fma():
        return a * b + c
    lanes = np.broadcast(a, b, c)
    results = [_fused(*lane) for lane in lanes]
    return np.array(results) if lanes.ndim else results[0]


@intrinsic(partial(vectors.builtin, "sqrt"))
def root(a: Lanes) -> Lanes:
    return np.sqrt(*_alike(a))


@intrinsic(partial(vectors.builtin, "fabs"))
def magnitude(a: Lanes) -> Lanes:
    return np.abs(*_alike(a))


@intrinsic(vectors.where_less)
def where_less(a: Lanes, b: Lanes, if_less: Lanes, otherwise: Lanes) -> Lanes:
    a, b, if_less, otherwise = _alike(a, b, if_less, otherwise)
    chosen: Any = np.where(a < b, if_less, otherwise)
    return chosen if chosen.ndim else chosen[()]


@intrinsic(vectors.lesser)
def lesser(a: Lanes, b: Lanes) -> Lanes:
    return where_less(a, b, a, b)


@intrinsic(vectors.greater)
def greater(a: Lanes, b: Lanes) -> Lanes:
    return where_less(b, a, a, b)


@intrinsic(vectors.less_mask)
def less_mask(a: Lanes, b: Lanes) -> int:
    """An integer whose bit i tells whether a < b in lane i. `lanes_in` goes through them."""
    return sum(1 << lane for lane in np.flatnonzero(np.less(*_alike(a, b))).tolist())


def _fold(combine: Callable[[Lanes, Lanes], Lanes], lanes: Lanes) -> Any:
    """Combine all lanes into a number, half against half."""
    while half := len(lanes) // 2:
        lanes = combine(lanes[:half], lanes[half:])
    return lanes[0]


@intrinsic(vectors.least)
def least(lanes: Lanes) -> float:
    return _fold(lesser, lanes)


@intrinsic(vectors.most)
def most(lanes: Lanes) -> float:
    return _fold(greater, lanes)


@intrinsic(vectors.total)
def total(lanes: Lanes) -> float:
    return _fold(np.add, lanes)


@intrinsic(vectors.zeros_for)
def zeros_for(row: np.ndarray) -> Lanes:
    """Zeros, in the kind of lanes that this row of lanes holds."""
    return np.zeros_like(row[0])


@intrinsic(vectors.numbers_in)
def numbers_in(row: np.ndarray, at: int) -> np.ndarray:
    """The lanes row[at] as an array, in which single numbers can be read and written."""
    return row[at]


@intrinsic(vectors.load)
def load(array: np.ndarray, at: int) -> Lanes:
    """The lanes that begin at array[at]. An array of int32 gives float32 lanes."""
    kind, count = (np.float64, WIDTH) if array.dtype == np.float64 else (np.float32, WIDE)
    return array[at + np.arange(count)].astype(kind)


@intrinsic(vectors.store)
def store(array: np.ndarray, at: int, lanes: Lanes) -> None:
    """Write lanes from array[at] on. Into an array of float32, float64 lanes are rounded."""
    array[at + np.arange(len(lanes))] = lanes


@intrinsic(vectors.gather)
def gather(rows: tuple[np.ndarray, ...], at: int) -> Lanes:
    """The value at `at` of each of WIDTH rows."""
    return np.array([row[at] for row in rows])


@intrinsic(vectors.prefetch)
def prefetch(array: np.ndarray, at: int) -> None:
    """Ask the CPU for the cache line of array[at], which will soon be read. It changes nothing."""

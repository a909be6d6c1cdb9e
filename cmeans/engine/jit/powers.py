"""Powers and logarithms on lanes. A library's take one value at a time, and vary by CPU."""

import math
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir

from cmeans.engine.jit.compiler import inline, intrinsic
from cmeans.engine.jit.lanes import WIDTH, Lanes, doubles, fma, greater, where_less
from cmeans.engine.jit.vectors import each

_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)
_BITS = ir.VectorType(ir.IntType(64), WIDTH)
_ONE, _ROOT_HALF = np.array([1.0, math.sqrt(0.5)]).view(np.int64).tolist()
_SMALLEST = 2.0**-1022
_LN_2 = math.log(2)
# Adding this rounds to a whole number, and leaves that number in the lowest bits.
_ROUNDER = 1.5 * 2.0**52
# Taylor series, highest term first, long enough to be right to the last digit or two.
_LOG2_SERIES = tuple(2 / math.log(2) / (2 * i + 1) for i in reversed(range(10)))
_EXP2_SERIES = tuple(math.log(2) ** i / math.factorial(i) for i in reversed(range(13)))


def _all(bits: int) -> Any:
    return _BITS([bits] * WIDTH)


def _recentered(builder: Any, x: Any) -> Any:
    """The bits of x, shifted so that the exponent steps up at √2 instead of at 2."""
    return builder.add(builder.bitcast(x, _BITS), _all(_ONE - _ROOT_HALF))


def _emit_exponent(builder: Any, x: Any) -> Any:
    biased = builder.lshr(_recentered(builder, x), _all(52))
    rounder = builder.bitcast(_VECTOR([_ROUNDER] * WIDTH), _BITS)
    shifted = builder.bitcast(builder.or_(biased, rounder), _VECTOR)
    return builder.fsub(shifted, _VECTOR([_ROUNDER + 1023] * WIDTH))


def _emit_mantissa(builder: Any, x: Any) -> Any:
    fraction = builder.and_(_recentered(builder, x), _all(2**52 - 1))
    return builder.bitcast(builder.add(fraction, _all(_ROOT_HALF)), _VECTOR)


def _emit_two_to(builder: Any, rounded: Any) -> Any:
    biased = builder.add(builder.bitcast(rounded, _BITS), _all(1023))
    return builder.bitcast(builder.shl(biased, _all(52)), _VECTOR)


@intrinsic(partial(each, _emit_exponent))
def _exponent(x: Lanes) -> Lanes:
    """The whole e that puts x / 2^e between √½ and √2, for x from _SMALLEST up."""
    fraction, exponent = np.frexp(x)
    return exponent - 1.0 * (fraction < math.sqrt(0.5))


@intrinsic(partial(each, _emit_mantissa))
def _mantissa(x: Lanes) -> Lanes:
    """x / 2^e, for that e."""
    return np.ldexp(x, -_exponent(x).astype(int))


@intrinsic(partial(each, _emit_two_to))
def _two_to(rounded: Lanes) -> Lanes:
    """2^e, given e + _ROUNDER. For e = −1023, where it would be below _SMALLEST, it is 0."""
    exponent = (rounded - _ROUNDER).astype(int)
    return np.ldexp(1.0 * (exponent > -1023), exponent)


@inline
def _log2(x: Lanes) -> Lanes:
    mantissa = _mantissa(x)
    s, series = (mantissa - 1.0) / (mantissa + 1.0), doubles(0.0)
    for term in _LOG2_SERIES:
        series = fma(series, s * s, term)
    return fma(series, s, _exponent(x))


@inline
def _exp2(y: Lanes) -> Lanes:
    """2^y, for y from −1023 up."""
    rounded, series = y + _ROUNDER, doubles(0.0)
    for term in _EXP2_SERIES:
        series = fma(series, y - (rounded - _ROUNDER), term)
    return series * _two_to(rounded)


@inline
def logarithm(x: Lanes) -> Lanes:
    """ln x, for x from _SMALLEST up."""
    return _log2(x) * _LN_2


@inline
def exponential(y: Lanes) -> Lanes:
    """e^y, for y from −700 to 700."""
    return _exp2(y * (1 / _LN_2))


@inline
def power(x: Lanes, exponent: float) -> Lanes:
    """x^exponent, for lanes from 0 to 1 and a positive exponent. What underflows is 0."""
    if exponent == 1:
        return x
    return where_less(x, _SMALLEST, 0.0, _exp2(greater(_log2(x) * exponent, -1023.0)))

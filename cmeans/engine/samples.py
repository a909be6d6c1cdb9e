"""The data as the engine holds it: checked once, safe from changes, and measured from an origin."""

import math
import os
import sys
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from cmeans.engine.fast.features import survey
from cmeans.engine.fast.float32 import scale_for
from cmeans.engine.jit import Floats, Struct, kernel
from cmeans.engine.jit.lanes import WIDTH, doubles, greater, load, magnitude, most, store, total
from cmeans.text import InputError, Message

_SMALLEST = 1e-140
_LEAST_VARIANCE = 1e-300
# Up to this many spreads from 0, the rounding of a mean stays well inside the margin for ties.
_FAR_OUT = 64


def frozen(array: np.ndarray) -> np.ndarray:
    array.setflags(write=False)
    return array


def largest_value(cells: int) -> float:
    """Beyond this, a sum of so many squared differences could overflow."""
    return math.sqrt(sys.float_info.max / (16 * cells))


def as_numbers(values: Any, what: Message) -> np.ndarray:
    """A contiguous float64 array, which may share the caller's memory."""
    try:
        array = np.ma.filled(values.astype(float), np.nan) if np.ma.isMA(values) else values
        array = np.asarray(array)
    except (TypeError, ValueError):
        raise InputError("engine.ragged", what=what) from None
    if array.dtype.kind in "biuf":
        return np.asarray(array, np.float64, order="C")
    # By way of text, dates and complex numbers are refused, where NumPy would convert them.
    cells = array.ravel() if array.dtype.kind == "O" else array.ravel().astype(str)
    return np.fromiter((_as_number(cell, what) for cell in cells), float).reshape(array.shape)


def _as_number(cell: Any, what: Message) -> float:
    try:
        return float(cell)
    except (TypeError, ValueError, OverflowError):
        raise InputError("engine.not_a_number", what=what, value=str(cell)[:40]) from None


def check_values(table: np.ndarray, what: Message, limit: float) -> None:
    """Refuse the first value of a table that is NaN, infinite or beyond `limit`."""
    if not table.size or -limit <= table.min() <= table.max() <= limit:
        return
    for row, column in np.argwhere(~(np.abs(table) <= limit))[:1].tolist():
        value = float(table[row, column])
        where = {"what": what, "row": row + 1, "column": column + 1}
        if math.isfinite(value):
            raise InputError("engine.too_large", value=value, **where)
        raise InputError("engine.not_finite", value=str(value).replace("nan", "NaN"), **where)


@dataclass(frozen=True, eq=False)
class Samples:
    X: np.ndarray  # n × d float64, contiguous and read-only, with the origin subtracted
    origin: np.ndarray
    scale: float  # brings X into the range of float32
    is_shared: bool = False  # whether X is the caller's own array, which nobody can write to
    features: tuple[str, ...] = ()  # the names of a DataFrame's columns

    @classmethod
    def of(cls, data: Any) -> "Samples":
        """Check an array, a DataFrame or nested lists. A flat list is one feature."""
        if isinstance(data, Samples):
            return data
        if (
            isinstance(data, str | bytes | os.PathLike)
            or getattr(data, "is_read_table", False) is True
        ):
            raise InputError("engine.a_table")
        if not hasattr(data, "columns"):
            return cls._of_numbers(data, ())
        try:
            return cls._of_numbers(data, tuple(map(str, data.columns)))
        except InputError as error:
            if error.key not in ("engine.not_a_number", "engine.not_finite"):
                raise
            raise InputError("engine.in_a_frame", problem=error.message) from None

    @classmethod
    def _of_numbers(cls, data: Any, features: tuple[str, ...]) -> "Samples":
        what = Message("engine.the_data")
        table = as_numbers(data, what)
        if table.ndim not in (1, 2) or table.size == 0:
            raise InputError("engine.bad_shape", shape=str(table.shape))
        is_sealed = table.flags.owndata and not table.flags.writeable
        table = table.reshape(len(table), -1)
        origin = _origin(table)
        if is_shared := is_sealed and not origin.any():
            X, largest = table, float(np.maximum(table.max(), -table.min()))
        else:
            X, largest = _measured_from(origin, table)
        limit = largest_value(X.size)
        if not largest + np.abs(origin).max() <= limit:
            check_values(table, what, limit)
        if 0 < largest < _SMALLEST:
            raise InputError("engine.too_small", value=largest)
        return cls(frozen(X), frozen(origin), scale_for(largest), is_shared, features)

    @cached_property
    def _survey(self) -> tuple[np.ndarray, np.ndarray]:
        return survey(self.X)

    @property
    def box(self) -> np.ndarray:
        """The lowest and the highest value of each feature."""
        return self._survey[0]

    @cached_property
    def variances(self) -> np.ndarray:
        """Of each feature. It is exactly 0 for one that is constant, or as good as constant."""
        variances = self._survey[1]
        return frozen(np.where(variances > _LEAST_VARIANCE, variances, 0.0))


def _origin(table: np.ndarray) -> np.ndarray:
    """A typical value of each feature that lies far from 0 for its spread, and 0 for the rest.

    The subtraction is exact for values near such an origin, so adding it back loses nothing.
    """
    some = np.sort(table[:: max(1, len(table) // 32)], axis=0)
    low, middle, high = (some[len(some) * quarter // 4] for quarter in (1, 2, 3))
    with np.errstate(all="ignore"):  # bad values are refused a moment later
        spread = np.where(high > low, high - low, some[-1] - some[0])
        return np.where(np.abs(middle) > _FAR_OUT * spread, middle, 0.0)


def _measured_from(origin: np.ndarray, table: np.ndarray) -> tuple[np.ndarray, float]:
    """A copy of the table less the origin, and its largest magnitude."""
    X = np.empty_like(table)
    copy = _Copy(source=table.ravel(), target=X.ravel(), size=X.size, period=origin.size * WIDTH)
    copy.origins = origin[None].repeat(WIDTH, axis=0).ravel()
    return X, _subtract(copy)


class _Copy(Struct):
    source: Floats
    target: Floats
    origins: Floats  # the origin, WIDTH times over
    size: int
    period: int


@kernel
def _subtract(copy: _Copy) -> float:
    """Copy and check in one pass. Returns the largest magnitude, or NaN if one is not finite."""
    target, whole, place = copy.target, copy.size & -WIDTH, 0
    peaks = nans = doubles(0.0)  # a value times 0 is NaN unless the value is finite
    for at in range(0, whole, WIDTH):
        values = load(copy.source, at) - load(copy.origins, place)
        store(target, at, values)
        peaks, nans = greater(peaks, magnitude(values)), nans + values * 0.0
        place = place + WIDTH if place + WIDTH < copy.period else 0
    largest, nan = most(peaks), total(nans)
    for at in range(whole, copy.size):
        target[at] = copy.source[at] - copy.origins[place + at - whole]
        largest, nan = max(largest, magnitude(target[at])), nan + target[at] * 0.0
    return largest + nan

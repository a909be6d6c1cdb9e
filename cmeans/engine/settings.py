"""The checks on what a caller gives. The settings themselves are listed in `table.py`."""

import math
import numbers
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from cmeans.text import InputError


def shown(value: Any) -> str:
    """A refused value, short enough for a sentence."""
    return str(value)[:40]


def check_name(name: str, value: Any, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise InputError("engine.unknown_name", name=name, value=shown(value), choices=[*choices])
    return str(value)


def check_whole(name: str, value: Any, low: int, high: int = 2**62) -> int:
    is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
    if not (is_number and low <= value < math.inf and value == int(value)):
        quoted = repr(value) if isinstance(value, str) else value  # or "3" would look like 3
        raise InputError("engine.not_whole", name=name, value=shown(quoted), low=low)
    if value > high:
        raise InputError("engine.above_most", name=name, value=shown(value), high=high)
    return int(value)


@dataclass(frozen=True)
class Setting:
    name: str
    kind: type  # float, int, bool or str
    choices: tuple[str, ...] = ()  # of a str
    low: float = 0  # the least value of a number
    above: bool = False  # whether `low` itself is refused, for a float
    high: float = math.inf  # the greatest value. Never lower it, or released links would break
    optional: bool = False  # whether None is allowed: off, or left to the algorithm
    main: bool = False  # whether it says most about a run, and so is always in sight
    is_length: bool = False  # in the data's units, so that it holds for one data set and scale

    def check(self, value: Any) -> Any:
        """The value as a plain `kind`, or an InputError."""
        if value is None and self.optional:
            return None
        if self.kind is str:
            return check_name(self.name, value, self.choices)
        if self.kind is int:
            return check_whole(self.name, value, int(self.low), int(min(self.high, 2**31 - 1)))
        if self.kind is bool:
            if not isinstance(value, bool | np.bool_):
                raise InputError("engine.not_a_switch", name=self.name, value=shown(value))
            return bool(value)
        is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
        if not (is_number and self.low <= value < 1e308) or (self.above and value == self.low):
            key = "engine.not_above" if self.above else "engine.not_at_least"
            raise InputError(key, name=self.name, value=shown(value), low=self.low)
        if value > self.high:
            raise InputError(
                "engine.above_most", name=self.name, value=shown(value), high=self.high
            )
        return float(value)


@dataclass(frozen=True)
class Slider:
    """The usual values of a setting. A link may give any other that the setting allows."""

    low: float
    high: float
    step: float

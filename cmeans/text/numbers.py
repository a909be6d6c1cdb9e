"""Numbers as they read in a sentence."""

import math
from collections.abc import Iterable
from decimal import Decimal
from itertools import pairwise

MOST_DIGITS = 12


def number(value: float, digits: int = 4) -> str:
    """Round to `digits` significant digits, but never within the whole part: 149.3, 12,881."""
    size = abs(value)
    if size == 0:
        return "0"
    if not math.isfinite(size) or not 1e-4 <= size < 1e12:
        text = f"{value:.{digits}g}"
    else:
        decimals = max(0, digits - 1 - math.floor(math.log10(size)))
        text = f"{value:,.{decimals}f}" if size >= 1e4 else f"{value:.{decimals}f}"
        if decimals:
            text = text.rstrip("0").rstrip(".")
    return text.replace("-", "−")


def digits_apart(values: Iterable[float], same: float = 1e-11, least: int = 4) -> int:
    """The fewest digits with which all values read differently, unless they are within `same`."""
    pairs = [pair for pair in pairwise(sorted(values)) if not math.isclose(*pair, rel_tol=same)]
    for digits in range(least, MOST_DIGITS + 1):
        if all(number(first, digits) != number(second, digits) for first, second in pairs):
            return digits
    return least


def apart(first: float, second: float, least: int = 4) -> tuple[str, str]:
    """Two numbers, with as many digits as it takes to show that they differ."""
    digits = digits_apart((first, second), least=least)
    return number(first, digits), number(second, digits)


def small_percent(share: float) -> str:
    """With two digits, and no power of ten: 7.8%, 0.000086%."""
    value = number(100 * share, 2)
    return f"{Decimal(value.replace('−', '-')):f}%" if 0 < share < 1e-6 else f"{value}%"


def percent(share: float, decimals: int = 1) -> str:
    return f"{100 * share:.{decimals}f}%"

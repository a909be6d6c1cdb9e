"""Numbers as they read in a sentence."""

import math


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


def apart(first: float, second: float) -> tuple[str, str]:
    """Two numbers, with as many digits as it takes to show that they differ."""
    if not math.isclose(first, second, rel_tol=1e-11):
        for digits in range(4, 13):
            pair = number(first, digits), number(second, digits)
            if pair[0] != pair[1]:
                return pair
    return number(first), number(second)


def percent(share: float, decimals: int = 1) -> str:
    return f"{100 * share:.{decimals}f}%"

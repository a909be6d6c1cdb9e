"""Column names: headers of several rows, headers made of numbers, and empty or repeated names."""

import re
from collections import Counter
from itertools import pairwise

import numpy as np

from cmeans.data.reading.numbers import is_missing
from cmeans.data.reading.vocabulary import UNIT_NAME

_UNLIKE = 0.2  # the largest share of the data that may look like a header of numbers


def numbers_as_names(first: list[str], below: list[str], empty_corner: bool) -> str | None:
    """Whether a first row of numbers is a header: "surely", "maybe" or None.

    Years, pandas' 0, 1, 2 and evenly spaced wavelengths are, unless the data looks the same.
    """
    values, data = _plain_numbers(first), _plain_numbers(below)
    if not below or not len(values) or len(values) < len(first):
        return None
    steps, low, high = np.diff(values), values.min(), values.max()
    years = all(re.fullmatch(r"19\d\d|20\d\d", cell) for cell in first)
    by_one = set(np.abs(steps)) == {1}
    counted = by_one and (years or (values[0] == low and 0 <= low <= min(1, len(steps) - 1)))
    even = len(steps) > 3 and steps[0] != 0 and np.allclose(steps, steps[0], rtol=0.05, atol=0)
    if not (years or counted or even):
        return None
    near = (1800, 2100) if years else (2 * low - high, 3 * high - 2 * low)
    alike = (data >= near[0]) & (data <= near[1]) & ((data % 1 == 0) | (values % 1).any())
    if empty_corner or alike.sum() <= _UNLIKE * len(below):
        enough = len(values) > 1 if years else 2 < len(values) < len(below) / 2
        return "surely" if empty_corner or enough else "maybe"
    return "maybe" if counted and (years or len(values) > 4) else None


def _plain_numbers(cells: list[str]) -> np.ndarray:
    plain = (cell for cell in cells if re.fullmatch(r"-?[0-9]{1,9}(?:[.,][0-9]+)?", cell))
    return np.array([float(cell.replace(",", ".")) for cell in plain])


def belong_together(upper: list[str], lower: list[str]) -> bool:
    """Whether the lower row needs the upper: it has gaps or repeats, or it holds units."""
    if len(upper) != len(lower) or not any(upper[1:]):
        return False  # a title
    merged_down = any(top and below in ("", top) for top, below in zip(upper, lower, strict=True))
    names = [cell for cell in lower if cell]
    return merged_down or len(set(names)) < len(names) or are_units(upper, lower)


def are_units(upper: list[str], lower: list[str]) -> bool:
    """Whether most cells of the lower row are units, each below a name of its own."""
    units = {j: cell for j, cell in enumerate(lower[: len(upper)]) if not is_missing(cell)}
    own = len({upper[j] for j in units} - {""}) == len(units)
    return own and 2 * sum(bool(UNIT_NAME.fullmatch(cell)) for cell in units.values()) > len(units)


def join(header: list[list[str]], data: list[list[str]], width: int) -> list[str]:
    """One name for each column, from a header of any number of rows."""
    if len(header) == 1 and len(header[0]) == width - 1 and _has_row_names(data, width):
        return ["", *header[0]]  # R gives its column of row names no header cell
    width = max([width, *map(len, header)])
    rows = [row + [""] * (width - len(row)) for row in header]
    units = rows.pop() if len(rows) > 1 and are_units(rows[-2], rows[-1]) else [""] * width
    for upper, lower in reversed(list(pairwise(rows))):
        for j in range(1, width):  # a merged cell has its text in its first column only
            if not upper[j] and lower[j] and lower[j - 1] not in ("", upper[j - 1]):
                upper[j] = upper[j - 1]
    names = [" ".join(dict.fromkeys(row[j] for row in rows if row[j])) for j in range(width)]
    return [
        name if is_missing(unit) else f"{name} ({unit.strip('()[]（）')})".strip()
        for name, unit in zip(names, units, strict=True)
    ]


def _has_row_names(data: list[list[str]], width: int) -> bool:
    rows = [row for row in data if len(row) == width]
    numbers = _plain_numbers([row[0] for row in rows])
    measured = (numbers % 1).any() and (np.diff(numbers) < 0).any()
    return any(row[-1] for row in rows) and len({r[0] for r in rows}) == len(rows) and not measured


def distinct(names: list[str]) -> list[str]:
    """A repeated name gets a number. An empty one becomes #3, or x3 if there is no header."""
    prefix = "#" if any(names) else "x"
    written, counts = set(names), Counter[str]()
    result: dict[str, None] = {}
    for position, given in enumerate(names, 1):
        name = base = given or f"{prefix}{position}"
        while name in result or (name in written and name != given):
            counts[base] += 1
            name = f"{base} ({counts[base] + 1})"
        result[name] = None
    return list(result)

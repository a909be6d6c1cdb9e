"""Column names: headers of several rows, headers made of numbers, and empty or repeated names."""

from __future__ import annotations

import re
from collections import Counter
from itertools import pairwise

import numpy as np

from cmeans.data.reading.numbers import is_missing
from cmeans.data.reading.vocabulary import UNIT_NAME


def numbers_as_names(first: list[str], below: list[str], empty_corner: bool) -> str | None:
    """Whether a first row of numbers is a header: "surely", "maybe" or None.

    Years, pandas' 0, 1, 2 and evenly spaced wavelengths are, unless the data looks the same.
    """
    values, data = _plain_numbers(first), _plain_numbers(below)
    if not below or not len(values) or len(values) < len(first):
        return None
    steps = np.diff(values)
    if all(re.fullmatch(r"19\d\d|20\d\d", cell) for cell in first):
        return _years_as_names(set(steps.tolist()), data[data % 1 == 0], len(below))
    counted = set(steps.tolist()) == {1} and (values[0] == 0 or (values[0] == 1 and len(steps) > 1))
    even = len(steps) > 3 and steps[0] != 0 and np.allclose(steps, steps[0], rtol=0.05, atol=0)
    if not (counted or even):
        return None
    if empty_corner:
        return "surely"
    low, high = values.min(), values.max()
    alike = (data >= 2 * low - high) & (data <= 3 * high - 2 * low)
    if not (values % 1).any():
        alike &= data % 1 == 0
    if 5 * alike.sum() <= len(below):
        return "surely" if 2 < len(values) < len(below) / 2 else "maybe"
    return "maybe" if counted and len(values) > 4 else None


def _plain_numbers(cells: list[str]) -> np.ndarray:
    plain = (cell for cell in cells if re.fullmatch(r"-?[0-9]{1,9}(?:[.,][0-9]+)?", cell))
    return np.array([float(cell.replace(",", ".")) for cell in plain])


def _years_as_names(steps: set[float], whole_below: np.ndarray, count_below: int) -> str | None:
    years = sum(1800 <= value <= 2100 for value in whole_below)
    if steps and steps <= {1, -1}:
        return "surely" if 2 * years < count_below else "maybe"
    if 5 * sum(1000 <= value <= 4000 for value in whole_below) <= count_below:
        return "surely" if steps else "maybe"
    ordered = steps and (min(steps) > 0 or max(steps) < 0)
    return "maybe" if ordered and 4 * years < count_below else None


def belong_together(upper: list[str], lower: list[str]) -> bool:
    """Whether the lower row needs the upper: it has gaps or repeats, or it holds units."""
    if len(upper) != len(lower) or not any(upper[1:]):
        return False  # a title
    merged_down = any(top and below in ("", top) for top, below in zip(upper, lower, strict=True))
    names = [cell for cell in lower if cell]
    return merged_down or len(set(names)) < len(names) or are_units(lower)


def are_units(row: list[str]) -> bool:
    filled = [cell for cell in row if not is_missing(cell)]
    return 2 * sum(bool(UNIT_NAME.fullmatch(cell)) for cell in filled) > len(filled)


def join(header: list[list[str]], data: list[list[str]], width: int) -> list[str]:
    """One name for each column, from a header of any number of rows."""
    if len(header) == 1 and len(header[0]) == width - 1 and _has_row_names(data, width):
        return ["", *header[0]]  # R gives its column of row names no header cell
    width = max([width, *map(len, header)])
    rows = [row + [""] * (width - len(row)) for row in header]
    units = rows.pop() if len(rows) > 1 and _is_units_row(rows[-2], rows[-1]) else [""] * width
    for upper, lower in reversed(list(pairwise(rows))):
        for j in range(1, width):  # a merged cell has its text in its first column only
            if not upper[j] and lower[j] and lower[j - 1] not in ("", upper[j - 1]):
                upper[j] = upper[j - 1]
    names = [" ".join(dict.fromkeys(row[j] for row in rows if row[j])) for j in range(width)]
    return [
        name if is_missing(unit) else f"{name} ({unit.strip('()[]（）')})".strip()
        for name, unit in zip(names, units, strict=True)
    ]


def _is_units_row(upper: list[str], lower: list[str]) -> bool:
    named = [top for top, below in zip(upper, lower, strict=True) if below]
    return all(named) and len(set(named)) == len(named) and are_units(lower)


def _has_row_names(data: list[list[str]], width: int) -> bool:
    rows = [row for row in data if len(row) == width]
    firsts = [row[0] for row in rows]
    numbers = _plain_numbers(firsts)
    measured = (numbers % 1).any() and (np.diff(numbers) < 0).any()
    return any(row[-1] for row in rows) and len(set(firsts)) == len(firsts) and not measured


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

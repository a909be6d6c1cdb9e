"""Rows that sum up the others, and would be outliers among them."""

from __future__ import annotations

import re
import warnings
from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow.compute as pc

from cmeans.data.reading.numbers import Column
from cmeans.data.reading.vocabulary import LIKELY_TOTAL, POSSIBLE_TOTAL, SURE_TOTAL

_MOST_COLUMNS, _MOST_AT_AN_END = 50, 20  # that are checked against the other rows


def find_totals(columns: list[Column]) -> dict[int, str]:
    """The rows of totals and averages, each with its label.

    Total is also a company, Max a student and Average a rating. So a word alone counts only at
    the top or the bottom of the table; elsewhere the row's numbers must bear it out.
    """
    n = len(columns[0].values)
    labels = _labels(columns)
    totals = {row: text for row, (text, word) in labels.items() if re.fullmatch(SURE_TOTAL, word)}
    numeric = [column.values for column in columns if column.numeric][-_MOST_COLUMNS:]
    inner = np.ones(n, dtype=bool)
    inner[list(labels)] = False
    if not inner.any() or not numeric:
        return {}
    first, last = int(inner.argmax()), n - 1 - int(inner[::-1].argmax())
    counts = Counter(word for _, word in labels.values())
    for above, row in pairwise([-1, *sorted(labels)]):
        text, word = labels[row]
        if row in totals:
            continue
        if first < row < last or counts[word] > 1:
            block = [np.nansum(column[above + 1 : row]) for column in numeric]
            found = row - above > 2 and _agree(numeric, row, block)
            found = found or (row > last and word in ("total", "totals"))
        else:
            near = first - _MOST_AT_AN_END <= row <= last + _MOST_AT_AN_END
            found = bool(re.fullmatch(LIKELY_TOTAL, word)) or (
                near and _describes(numeric, row, inner)
            )
        if found:
            totals[row] = text
    if not labels and _is_bare_total(columns, numeric):
        totals[n - 1] = ""
    return dict(sorted(totals.items()))


def _labels(columns: list[Column]) -> dict[int, tuple[str, str]]:
    """Rows that have a summary's word before their numbers, or last after them."""
    pattern = f"^(?:{SURE_TOTAL}|{LIKELY_TOTAL}|{POSSIBLE_TOTAL})$"
    labels: dict[int, tuple[str, str]] = {}
    for column in columns[:3] + columns[3:][-1:]:
        rows = column.words
        if not len(rows):
            continue
        encoded = column.text.take(rows).dictionary_encode()
        words = pc.replace_substring_regex(pc.utf8_lower(encoded.dictionary), r"[\pZ\pP\s]+", "")
        hits = pc.match_substring_regex(words, pattern).to_numpy(zero_copy_only=False)
        index = encoded.indices.to_numpy()
        found = np.flatnonzero(hits[index])
        if 2 * len(found) > len(column.values):
            continue
        is_class = len(encoded.dictionary) * 3 <= len(rows)
        counts = np.bincount(index)
        for at in found:
            word = words[index[at]].as_py()
            if not (is_class and counts[index[at]] > 1) or re.search("total|计", word):
                labels.setdefault(int(rows[at]), (encoded[at].as_py().strip(), word))
    return labels


def _agree(numeric: list[np.ndarray], row: int, expected: list[float]) -> bool:
    """Whether most of a row's numbers are as expected, give or take their rounding."""
    values = np.array([column[row] for column in numeric])
    close = np.isclose(values, expected, rtol=2e-3, atol=5e-3)
    return bool(2 * close.sum() > np.isfinite(values).sum())


def _describes(numeric: list[np.ndarray], row: int, others: np.ndarray) -> bool:
    statistics: tuple[Callable[[np.ndarray], Any], ...] = (
        np.nansum,
        np.nanmean,
        np.nanmedian,
        np.nanmax,
        np.nanmin,
        np.nanstd,
        lambda values: np.nanstd(values, ddof=1),
        lambda values: np.nanvar(values, ddof=1),
        lambda values: np.isfinite(values).sum(),
    )
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        return others.sum() > 2 and any(
            _agree(numeric, row, [statistic(column[others]) for column in numeric])
            for statistic in statistics
        )


def _is_bare_total(columns: list[Column], numeric: list[np.ndarray]) -> bool:
    """A last row without a name, as a spreadsheet's AutoSum leaves it."""
    n = len(columns[0].values)
    unnamed = columns[0].missing[-1] and not columns[0].missing[:-1].any()
    if n < 4 or not (unnamed or (n > 6 and len(numeric) == len(columns) > 1)):
        return False
    summed = [column for column in numeric if abs(column[-1]) > 0]
    if unnamed:
        return _describes(summed, n - 1, np.arange(n) < n - 1) if summed else False
    return len(summed) > 1 and all(
        np.isclose(column[-1], np.nansum(column[:-1]), rtol=1e-9, atol=0) for column in summed
    )

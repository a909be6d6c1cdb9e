"""Text whose columns are set apart by blanks, where a name may hold a blank or a cell be one."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import groupby

import numpy as np

from cmeans.data.reading.grid import Grid
from cmeans.data.reading.numbers import is_missing, is_number

_TOKEN = re.compile(r'"[^"]*"|\S+')
Span = tuple[int, int]


def squeeze(text: str) -> bytes:
    """The text with exactly one space between cells, and none at the ends of a line."""
    for blank in "\t\u3000\xa0":
        text = text.replace(blank, " ")
    codes = np.frombuffer(f"\n{text}".encode(), dtype=np.uint8)
    extra = codes == ord(" ")
    extra[1:] &= extra[:-1] | (codes[:-1] == ord("\n"))
    return codes[~extra][1:].tobytes().replace(b" \n", b"\n")


def split_sample(lines: list[str]) -> list[list[str]]:
    """The lines, split the way that gives the most of them one length."""
    rows = [_tokens(line) for line in lines]
    if len({len(row) for row in rows}) == 1:
        return rows
    splits = [rows, *([way(line) for line in lines] for way in (_at_wide_gaps, _words_joined))]
    if spans := _column_spans(lines):
        splits.append([_by_position(line, spans) for line in lines])
    return max(splits, key=_evenness)


def refit(grid: Grid, text: str, sample: list[str]) -> None:
    """Split again each line that blanks alone gave too many or too few cells."""
    if not grid.ragged:
        return
    lines, spans = text.split("\n"), _column_spans(sample)
    placed = [partial(_by_position, spans=spans)] if len(spans) == grid.width else []
    ways: list[Callable[[str], list[str]]] = [_at_wide_gaps, *placed, _words_joined]
    for row, cells in grid.ragged.items():
        fits = (way(lines[row]) for way in ways)
        grid.ragged[row] = next((one for one in fits if len(one) == grid.width), cells)


def _tokens(line: str) -> list[str]:
    return [token.strip('"') for token in _TOKEN.findall(line)]


def _at_wide_gaps(line: str) -> list[str]:
    return re.split(r"\s{2,}|\t", line.strip())


def _words_joined(line: str) -> list[str]:
    """New York 8.4 783 has three cells."""
    runs = groupby(_tokens(line), lambda token: is_number(token) or is_missing(token))
    return [cell for apart, run in runs for cell in (run if apart else [" ".join(run)])]


def _worded(row: list[str]) -> bool:
    return not any(map(is_number, row))


def _evenness(rows: list[list[str]]) -> float:
    lengths = Counter(len(row) for row in rows if len(row) > 1 and not _worded(row))
    width, count = max(lengths.items(), key=lambda pair: pair[1], default=(0, 0))
    return count + 0.5 * any(len(row) == width for row in rows[:3] if _worded(row))


def _column_spans(lines: list[str]) -> list[Span]:
    """Where each column stands in a line, if the lines are padded to agree on that."""
    rows = [line for line in lines if not _worded(_tokens(line))]
    rows = rows[len(rows) // 10 :]  # prose above the table would hide the gaps
    if len(rows) < 2 or not any("  " in line.strip() for line in rows):
        return []
    used = np.zeros(max(map(len, rows)) + 1, dtype=np.int8)
    for token in (token for line in rows for token in _TOKEN.finditer(line)):
        used[token.start() : token.end()] = 1
    spans: list[Span] = []
    after_words = False
    for start, end in np.flatnonzero(np.diff(used, prepend=0)).reshape(-1, 2).tolist():
        cells = [line[start:end].split() for line in rows]
        if any(len(cell) > 1 and all(map(is_number, cell)) for cell in cells):
            return []
        words = _worded([" ".join(cell) for cell in cells])
        if words and after_words and start == spans[-1][1] + 1 and not all(cells):
            start = spans.pop()[0]  # the second word of the longest names
        spans.append((start, end))
        after_words = words
    return spans


def _by_position(line: str, spans: list[Span]) -> list[str]:
    if "  " not in line and _worded(_tokens(line)):
        return _tokens(line)  # prose
    starts, ends = np.array(spans).T
    cells: list[list[str]] = [[] for _ in spans]
    for token in _TOKEN.finditer(line):
        overlaps = np.minimum(ends, token.end()) - np.maximum(starts, token.start())
        cells[overlaps.argmax()].append(token[0].strip('"'))
    if any(len(cell) > 1 and all(map(is_number, cell)) for cell in cells):
        return _tokens(line)
    return [" ".join(cell) for cell in cells]

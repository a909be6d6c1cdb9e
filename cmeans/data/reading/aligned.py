"""Text whose columns are set apart by blanks, where a name may hold a blank or a cell be one."""

from __future__ import annotations

import re
from collections import Counter
from itertools import groupby

import numpy as np

from cmeans.data.reading.grid import Grid
from cmeans.data.reading.numbers import is_missing, is_number

_TOKEN = re.compile(r'"[^"]*"|\S+')


def _tokens(line: str) -> list[str]:
    return [token.strip('"') for token in _TOKEN.findall(line)]


def _at_wide_gaps(line: str) -> list[str]:
    return re.split(r"\s{2,}|\t", line.strip())


def _words_joined(line: str) -> list[str]:
    """New York 8.4 783 has three cells."""
    runs = groupby(_tokens(line), lambda token: is_number(token) or is_missing(token))
    return [cell for apart, run in runs for cell in (run if apart else [" ".join(run)])]


_WAYS = (_tokens, _at_wide_gaps, _words_joined)


def split_sample(lines: list[str]) -> list[list[str]]:
    """The lines, split the way that gives the most of them one length."""

    def evenness(rows: list[list[str]]) -> float:
        lengths = Counter(len(row) for row in rows if len(row) > 1 and any(map(is_number, row)))
        if not lengths:
            return 0
        width = lengths.most_common(1)[0][0]
        return lengths[width] + 0.5 * any(len(row) == width for row in rows[:3] if _worded(row))

    rows = [_tokens(line) for line in lines]
    if len({len(row) for row in rows}) == 1:
        return rows
    return max((rows, *([way(line) for line in lines] for way in _WAYS[1:])), key=evenness)


def _worded(row: list[str]) -> bool:
    return not any(map(is_number, row))


def squeeze(text: str) -> bytes:
    """The text with exactly one space between cells, and none at the ends of a line."""
    for blank in "\t\u3000\xa0":
        text = text.replace(blank, " ")
    codes = np.frombuffer(f"\n{text}".encode(), dtype=np.uint8)
    space, newline = codes == ord(" "), codes == ord("\n")
    space[1:] &= space[:-1] | newline[:-1]
    return codes[~space][1:].tobytes().replace(b" \n", b"\n")


def refit(grid: Grid, text: str) -> None:
    """Split again each line that blanks alone gave too many or too few cells."""
    if not grid.ragged:
        return
    lines = text.split("\n")
    spans = _column_spans(lines[:300], grid.width)
    for row, cells in grid.ragged.items():
        ways = (way(lines[row]) for way in _WAYS[1:])
        fitted = next((one for one in ways if len(one) == grid.width), None)
        if fitted is None and spans:
            fitted = _by_position(lines[row], spans)
        grid.ragged[row] = fitted or cells


def _column_spans(lines: list[str], width: int) -> list[tuple[int, int]]:
    """Where each column stands in a line, if the full lines are padded to agree on that."""
    patterns = {line: tuple(map(is_number, _tokens(line))) for line in lines}
    usual = Counter(one for one in patterns.values() if len(one) == width and any(one))
    full = [line for line in lines if usual and patterns[line] == usual.most_common(1)[0][0]]
    if not any("  " in line for line in full):
        return []
    spans = np.array([[token.span() for token in _TOKEN.finditer(line)] for line in full])
    starts, ends = spans[..., 0].min(axis=0), spans[..., 1].max(axis=0)
    return list(zip(starts, ends, strict=True)) if (ends[:-1] <= starts[1:]).all() else []


def _by_position(line: str, spans: list[tuple[int, int]]) -> list[str] | None:
    if "  " not in line and len(_tokens(line)) > len(spans):
        return None  # prose
    starts, ends = np.array(spans).T
    cells: list[list[str]] = [[] for _ in spans]
    for token in _TOKEN.finditer(line):
        overlaps = np.minimum(ends, token.end()) - np.maximum(starts, token.start())
        cells[overlaps.argmax()].append(token[0].strip('"'))
    if any(len(cell) > 1 and all(map(is_number, cell)) for cell in cells):
        return None
    return [" ".join(cell) for cell in cells]

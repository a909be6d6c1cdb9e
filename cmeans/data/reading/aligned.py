"""Columns that are set apart by spaces, although a name may hold a space, or a cell be empty."""

import re
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import groupby

import numpy as np

from cmeans.data.reading.numbers import is_missing, is_number

_TOKEN = re.compile(r'"[^"]*"|\S+')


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
    return max(([*map(way, lines)] for way in [_tokens, *other_ways(lines)]), key=_evenness)


def other_ways(sample: list[str]) -> list[Callable[[str], list[str]]]:
    """How else to split a line: at wide gaps, by position, or with New York as one cell."""
    rows = [line for line in sample if "  " in line.strip() and any(map(is_number, _tokens(line)))]
    used = np.zeros(max(map(len, rows), default=0) + 1, dtype=np.int8)
    for line in rows[len(rows) // 10 :]:  # prose above the table would hide the gaps
        for token in _TOKEN.finditer(line):
            used[token.start() : token.end()] = 1
    spans = np.flatnonzero(np.diff(used, prepend=0)).reshape(-1, 2)
    placed = [partial(_by_position, spans=spans)] * (len(rows) > 1)
    return [lambda line: re.split(r"\s{2,}|\t", line.strip()), *placed, _words_joined]


def _tokens(line: str) -> list[str]:
    return [token.strip('"') for token in _TOKEN.findall(line)]


def _words_joined(line: str) -> list[str]:
    runs = groupby(_tokens(line), lambda token: is_number(token) or is_missing(token))
    return [cell for apart, run in runs for cell in (run if apart else [" ".join(run)])]


def _by_position(line: str, spans: np.ndarray) -> list[str]:
    cells: list[list[str]] = [[] for _ in spans]
    for token in _TOKEN.finditer(line):
        overlaps = np.minimum(spans[:, 1], token.end()) - np.maximum(spans[:, 0], token.start())
        cells[overlaps.argmax()].append(token[0].strip('"'))
    is_prose = "  " not in line and not any(map(is_number, _tokens(line)))
    if is_prose or any(len(cell) > 1 and all(map(is_number, cell)) for cell in cells):
        return _tokens(line)
    return [" ".join(cell) for cell in cells]


def _evenness(rows: list[list[str]]) -> float:
    lengths = Counter(len(row) for row in rows if len(row) > 1 and any(map(is_number, row)))
    width, count = max(lengths.items(), key=lambda pair: pair[1], default=(0, 0))
    return count + 0.5 * any(len(row) == width for row in rows[:3] if not any(map(is_number, row)))

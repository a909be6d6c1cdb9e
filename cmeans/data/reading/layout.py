"""Which rows are titles, which are the header, which are data, and which are notes."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow as pa

from cmeans.data.reading import headers
from cmeans.data.reading.decisions import Decisions, excerpt
from cmeans.data.reading.grid import Grid
from cmeans.data.reading.numbers import is_missing, is_number
from cmeans.data.reading.sizes import check_shape
from cmeans.data.reading.vocabulary import ABSENT, AXIS, NOTE, spaced
from cmeans.text import InputError, Message

HEADER_ROWS = (0, 1, 2, 3)


@dataclass(frozen=True)
class Layout:
    names: list[str]  # as written: one for each column, maybe empty or repeated
    rows: np.ndarray  # the grid's rows that hold data


@dataclass(frozen=True)
class Row:
    """A row, seen against the columns that usually hold numbers."""

    cells: list[str]
    numbers: list[str]  # the numbers in those columns
    words: list[str]  # the words in them
    expected: int  # how many such columns there are
    overlong: bool

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def is_note(self) -> bool:
        return bool(NOTE.search(self.filled[0])) and len(self.numbers) < max(2, self.expected / 2)

    @property
    def is_data(self) -> bool:
        enough = len(self.numbers) > len(self.words) and 2 * len(self.numbers) >= self.expected
        return enough and not self.is_note

    @property
    def is_names(self) -> bool:
        words = [word for word in self.words if not ABSENT.fullmatch(word)]
        if not words or len(words) < len(self.numbers):
            return False
        return len(self.filled) > 1 or not self.cells[0]


def upright(grid: Grid, decisions: Decisions) -> Grid:
    """The grid with one sample to a row. A textbook prints a row of x above a row of y."""
    options = ("rows", "columns")
    head = grid.rows(grid.filled[:5]) if len(grid.filled) < 5 and grid.width > 3 else []
    if len(head) == 1:
        sideways = all(map(is_number, filter(None, head[0][1:])))
    else:
        sideways = len(head) > 1 and all(AXIS.fullmatch(spaced(row[0])) for row in head[-2:])
        sideways = sideways and grid.width > len(head) + 1 and is_number(head[-1][-1])
    samples = decisions.given("samples", options, options[sideways])
    decisions.record("samples", samples, options, Message(f"reading.samples.{samples}"))
    if samples == "rows":
        return grid
    check_shape(grid.width, len(grid.filled))
    rows = [row for row in grid.rows(grid.filled) if any(row[1:])]  # not the titles
    if not rows:
        raise InputError("reading.no_rows")
    width = max(map(len, rows))
    check_shape(width, len(rows))
    return Grid([pa.array(row + [""] * (width - len(row))) for row in rows], {}, grid.separator)


def find_layout(grid: Grid, decisions: Decisions) -> Layout:
    filled = grid.filled
    if not len(filled):
        raise InputError("reading.empty")
    span = range(filled[-1] + 1)
    first_given = decisions.given("first_row", span)
    rows = filled[filled >= (first_given or 0)]
    sample = grid.rows(rows[: max(30, min(300, 10_000 // grid.width))])
    numeric = _numeric_columns(sample, grid.width)
    head = [_row(cells, numeric, grid.width) for cells in sample]
    top, start, unclear = _find_header(head, grid, rows)
    if first_given is not None:
        top, start = 0, min(start, HEADER_ROWS[-1])
    depth = decisions.given("header", HEADER_ROWS, start - top)
    if first_given is None and top < start:
        top = max(top, start - max(depth, 1))
    start = top + depth
    if start >= len(rows):
        raise InputError("reading.no_rows")
    last = decisions.given("last_row", range(rows[start], span.stop))
    if last is None:
        last = _last_data_row(grid, rows[start:], numeric)
    body = rows[start:][rows[start:] <= last]
    names = headers.join(sample[top:start], sample[start:], grid.width)
    check_shape(len(body), len(names))
    _check_ragged(grid, body, len(names), decisions)
    if grid.separator == " " and len(names) > grid.width:
        decisions.notes.append(Message("reading.long_header", count=len(names), found=grid.width))

    above, below = int((filled < rows[top]).sum()), int((filled > last).sum())
    message = Message("reading.first_row" + ".titles" * bool(above), row=rows[top] + 1, count=above)
    decisions.record("first_row", int(rows[top]), span, message)
    question = None
    if unclear is not None:
        question = Message("reading.unclear.header", value=excerpt(", ".join(unclear.filled)))
    decisions.record("header", depth, HEADER_ROWS, Message(f"reading.header.{depth}"), question)
    message = Message("reading.last_row" + ".notes" * bool(below), row=last + 1, count=below)
    decisions.record("last_row", int(last), range(rows[start], span.stop), message)
    return Layout(names, body)


def _numeric_columns(sample: list[list[str]], width: int) -> list[int]:
    flags = [[is_number(cell) for cell in row] for row in sample]
    voters = [i for i, row in enumerate(sample) if any(flags[i])]
    voters = [i for i in voters if len(sample[i]) == width] or voters
    votes = np.zeros(width)
    for i in voters[len(voters) // 4 :]:  # what stands above the table has no say
        for j, cell in enumerate(sample[i][:width]):
            votes[j] += 1 if flags[i][j] else 0 if is_missing(cell) else -0.99
    if not (votes > 0).any():
        raise InputError("reading.no_rows" if len(sample) < 2 else "reading.no_numbers")
    return np.flatnonzero(votes > 0).tolist()


def _row(cells: list[str], numeric: list[int], width: int) -> Row:
    present = [cells[j] for j in numeric if j < len(cells) and not is_missing(cells[j])]
    flags = [is_number(cell) for cell in present]
    numbers = [cell for cell, flag in zip(present, flags, strict=True) if flag]
    words = [cell for cell, flag in zip(present, flags, strict=True) if not flag]
    return Row(cells, numbers, words, len(numeric), any(cells[width:]))


def _find_header(head: list[Row], grid: Grid, rows: np.ndarray) -> tuple[int, int, Row | None]:
    """Where in `head` the header and the data begin, and a row that could be either."""
    if rows[0] == grid.declared_header:
        return 0, 1, None
    first = _first_data(head, grid.width)
    row = head[first]
    named = next((i for i in reversed(range(first)) if _can_name(head[i], grid.width)), None)
    if named and head[named].numbers and _is_full_header(head[named - 1], grid.width):
        named -= 1  # that was a sample with a stray word
    below = [number for other in head[first + 1 : first + 30] for number in other.numbers]
    numbered = headers.numbers_as_names(row.numbers, below, not row.cells[0])
    if numbered and (named is None or _heads_groups(head[named], row)):
        named, unclear = first, numbered == "maybe"
    elif named is not None:
        unclear = len(head[named].words) == len(head[named].numbers) == 1
    elif _gives_counts(row, grid.width, len(rows) - first - 1):
        return first + 1, first + 1, None
    else:
        while first and _is_sparse_data(head[first - 1], grid.width):
            first -= 1
        return first, first, head[first] if head[first].words and head[first].numbers else None
    top = named
    while (
        top > max(0, named - 2)
        and rows[top - 1] + 1 == rows[top]
        and not (head[top - 1].is_note or head[top - 1].overlong)
        and headers.belong_together(head[top - 1].cells, head[top].cells, grid.separator == " ")
    ):
        top -= 1
    return top, named + 1, head[named] if unclear else None


def _first_data(head: list[Row], width: int) -> int:
    """The first row that is surely data. Details such as "Year, 2020" above a header are not."""
    names = next((i for i, row in enumerate(head[:-1]) if _is_full_header(row, width)), 0)
    above = [row for row in head[:names] if row.is_data and not row.overlong]
    too_many = width <= 2 and len(above) > min(3, len(head) // 3)
    if too_many or any(len(row.filled) > 2 for row in above):
        names = 0
    candidates = [i for i in range(names, len(head)) if head[i].numbers]
    sure = (i for i in candidates if head[i].is_data and not head[i].overlong)
    return next(sure, candidates[0] if candidates else 0)


def _gives_counts(row: Row, width: int, samples: int) -> bool:
    """Programming courses begin a file with its numbers of rows and columns."""
    return len(row.cells) < width and str(samples) in row.cells


def _is_full_header(row: Row, width: int) -> bool:
    return row.is_names and not row.numbers and len(set(row.filled)) == width


def _can_name(row: Row, width: int) -> bool:
    if width == 1:
        return bool(row.words) and len(row.filled) == 1 and not ABSENT.fullmatch(row.words[0])
    if len(row.cells) == 1 and width == 2:  # R's header for one variable, or a title
        return bool(re.fullmatch(r"[\w.]+", row.cells[0]))
    if (row.is_note and 2 * len(row.filled) <= width) or (row.overlong and row.numbers):
        return False
    return row.is_names and (not row.numbers or len(set(row.words)) == len(row.words))


def _heads_groups(upper: Row, lower: Row) -> bool:
    """Whether a row of words is too thin to be the whole header of the numbers below it."""
    return len(set(upper.words)) < len(lower.numbers) * 0.6


def _is_sparse_data(row: Row, width: int) -> bool:
    gaps_marked = len(row.filled) == width and not (width == 1 and row.words)
    return len(row.cells) == width and not row.is_note and (bool(row.numbers) or gaps_marked)


def _last_data_row(grid: Grid, rows: np.ndarray, numeric: list[int]) -> int:
    """Notes begin at the first row, below the last sure data, that cannot be a sample."""
    rows = rows[-max(30, min(200, 5_000 // grid.width)) :]
    tail = [_row(cells, numeric, grid.width) for cells in grid.rows(rows)]
    sure = max((i for i, row in enumerate(tail) if row.is_data and not _is_prose(row)), default=0)
    longest = max(len(row.filled[0]) for row in tail[: sure + 1])
    usual_gap = np.diff(rows[: sure + 1]).min(initial=2) if sure else 1
    for (above, below), row in zip(pairwise(rows[sure:]), tail[sure + 1 :], strict=True):
        lone = len(row.filled) == 1 and (
            row.words or len(row.cells) < grid.width or len(row.filled[0]) > 2 * longest + 4
        )
        sparse = not row.numbers and len(row.filled) < grid.width
        set_off = below - above > usual_gap and (sparse or row.is_names)
        if row.is_note or _is_prose(row) or set_off or (lone and not row.numbers):
            return int(above)
    return int(rows[-1])


def _is_prose(row: Row) -> bool:
    return row.overlong and 2 * sum(map(is_number, row.cells)) < min(
        len(row.cells), row.expected + 1
    )


def _check_ragged(grid: Grid, body: np.ndarray, width: int, decisions: Decisions) -> None:
    """A row with a cell too many has its values under the wrong names."""
    inside = {row: cells for row, cells in grid.ragged.items() if body[0] <= row <= body[-1]}
    short = []
    for row, cells in inside.items():
        if "".join(cells[width:]).strip() and any(map(is_number, cells)):
            sizes = {"count": len(cells), "expected": width}
            raise InputError(
                "reading.long_row", row=row + 1, value=excerpt(" | ".join(cells)), **sizes
            )
        if len(cells) < grid.width and "".join(cells).strip():
            short.append(row + 1)
    if short:
        decisions.notes.append(Message("reading.short_rows", count=len(short), row=short[0]))

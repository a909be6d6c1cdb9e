"""Which lines are titles, which are the header, which are data, and which are notes."""

import re
from itertools import islice, pairwise, zip_longest

import numpy as np
import pyarrow as pa

from cmeans.data.reading import headers
from cmeans.data.reading.decisions import Decisions, excerpt
from cmeans.data.reading.grid import Grid
from cmeans.data.reading.numbers import is_missing, is_number, matches
from cmeans.data.reading.sizes import check_shape
from cmeans.data.reading.vocabulary import ABSENT, AXIS, ID, NOTE, ROW, spaced
from cmeans.text import InputError, Message

HEADER_ROWS = (0, 1, 2, 3)
_FEWEST_ROWS, _MOST_ROWS, _MOST_CELLS = 30, 300, 300  # how much is examined to find the header
_MOST_DETAILS = 3  # lines such as "Year, 2020" above a header
_GAPPY = 8  # if so many of the first rows have gaps, an empty row is a sample with only gaps


class Row:
    """What a row looks like, judged by its cells in the columns that usually hold numbers."""

    def __init__(self, cells: list[str], numeric: list[int], width: int) -> None:
        present = [cells[j] for j in numeric if j < len(cells) and not is_missing(cells[j])]
        self.cells, self.filled = cells, [cell for cell in cells if cell]
        self.numbers = numbers = [cell for cell in present if is_number(cell)]
        self.words = words = [cell for cell in present if cell not in numbers]
        self.overlong = any(cells[width:])
        self.is_note = len(numbers) < max(2, len(numeric) / 2) and bool(NOTE.search(self.filled[0]))
        enough = len(numbers) > len(words) and 2 * len(numbers) >= len(numeric)
        self.is_data = enough and not self.is_note
        naming = sum(not ABSENT.fullmatch(word) for word in words)
        self.is_names = naming >= max(1, len(numbers)) and (len(self.filled) > 1 or not cells[0])
        self.is_header = self.is_names and not numbers and len(set(self.filled)) == width
        is_marked = bool(numbers) or len(self.filled) == width > len(words)  # NA in each gap
        self.is_sparse = is_marked and len(cells) == width and not self.is_note
        most = min(len(cells), len(numeric) + 1) / 2
        self.is_prose = self.overlong and sum(map(is_number, cells)) < most
        aside = (self.is_note and 2 * len(self.filled) <= width) or (self.overlong and numbers)
        self.can_name = self.is_names and not aside and not (numbers and len(set(words)) < naming)
        if len(cells) == 1 and width <= 2:  # with two columns, R's header for one variable
            self.can_name = bool(naming if width == 1 else re.fullmatch(r"[\w.]+", cells[0]))


def find_table(grid: Grid, decisions: Decisions) -> tuple[list[str], list[pa.Array], np.ndarray]:
    """The names as written, the text of each column, and the line that each row comes from."""
    if not len(grid.filled):
        raise InputError("reading.empty")
    grid = _upright(grid, decisions)
    filled, span = grid.filled, range(grid.filled[-1] + 1)
    first_given = decisions.given("first_row", span)
    rows = filled[np.searchsorted(filled, first_given or 0) :]
    examined = max(_FEWEST_ROWS, _MOST_CELLS // grid.width)
    sample = grid.rows(rows[: min(_MOST_ROWS, _MOST_ROWS * _FEWEST_ROWS // grid.width + examined)])
    numbered = (i for i, row in enumerate(sample) if any(map(is_number, row[2:] or row[-1:])))
    sample = sample[: next(islice(numbered, examined, None), None)]
    numeric = _numeric_columns(sample, grid.width)
    head = [Row(cells, numeric, grid.width) for cells in sample]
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
        last = _last_data_row(grid, rows[start:][-2 * examined :], numeric, sample[start - 1])
    body = rows[start : np.searchsorted(rows, last, "right")]
    gappy = sum(len(row.numbers) < len(numeric) for row in head[start:][:_FEWEST_ROWS]) >= _GAPPY
    if gappy and len(body) > 1 and np.median(np.diff(body)) == 1:  # not double-spaced
        body = np.arange(body[0], body[-1] + 1)
    if grid.separator == " " and _is_prose(sample[top:][: len(body) + depth]):
        raise InputError("reading.prose")
    names = headers.join(sample[top:start], sample[start:], grid.width)
    check_shape(len(body), len(names))
    _check_ragged(grid, body, len(names), decisions)
    if grid.separator == " " and len(names) > grid.width:
        decisions.notes.append(Message("reading.long_header", count=len(names), found=grid.width))
    for key, line, options, skipped in (
        ("first_row", int(rows[top]), span, filled < rows[top]),
        ("last_row", int(last), range(rows[start], span.stop), filled > last),
    ):
        entry = f"reading.{key}" + ".skipping" * bool(skipped.any())
        decisions.record(key, line, options, Message(entry, line=line + 1, count=skipped.sum()))
    decisions.record("header", depth, HEADER_ROWS, Message(f"reading.header.{depth}"))
    if unclear:
        decisions.ask("header", ", ".join(unclear.filled), (depth or 1, 0))
    return _stacked(names, grid.body(body, len(names)), body, decisions)


def _upright(grid: Grid, decisions: Decisions) -> Grid:
    """The grid with one sample to a row. A textbook prints a row of x above a row of y."""
    options = ("rows", "columns")
    head = grid.rows(grid.filled) if len(grid.filled) < 5 and grid.width > 3 else []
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
    return Grid.of(list(zip_longest(*rows, fillvalue="")))


def _stacked(
    names: list[str], texts: list[pa.Array], lines: np.ndarray, decisions: Decisions
) -> tuple[list[str], list[pa.Array], np.ndarray]:
    """A roster that is printed in parts side by side, with each part below the one before."""
    named = [j for j, name in enumerate(names) if name]
    parts = names.count(names[named[0]]) if named else 1
    heads = [names[j] for j in named]
    if parts < 2 or heads != heads[: len(heads) // parts] * parts:
        return names, texts, lines
    places = np.reshape(named, (parts, -1)).T
    key, (left, right, *_) = spaced(heads[0]), (texts[j] for j in places[0])
    is_key = ID.fullmatch(key) or ROW.fullmatch(key) or not is_number(left[0].as_py())
    if not is_key or left[0] in right:
        return names, texts, lines  # other marks of the same samples
    columns = [pa.concat_arrays([texts[j] for j in place]) for place in places]
    filled = np.any([matches(column, r"\S") for column in columns], axis=0)
    decisions.notes.append(Message("reading.stacked", count=parts))
    columns = [column.filter(filled) for column in columns]
    return [names[j] for j in places[:, 0]], columns, np.tile(lines, parts)[filled]


def _numeric_columns(sample: list[list[str]], width: int) -> list[int]:
    voters = [row for row in sample if any(map(is_number, row))]
    voters = [row for row in voters if len(row) == width] or voters
    votes = np.zeros(width)
    for row in voters[len(voters) // 4 :]:  # what stands above the table has no say
        for j, cell in enumerate(row[:width]):
            votes[j] += 1 if is_number(cell) else 0 if is_missing(cell) else -0.99
    if not (votes > 0).any():
        raise InputError("reading.no_rows" if len(sample) < 2 else "reading.no_numbers")
    return np.flatnonzero(votes > 0).tolist()


def _find_header(head: list[Row], grid: Grid, rows: np.ndarray) -> tuple[int, int, Row | None]:
    """Where in `head` the header and the data begin, and a row that could be either."""
    if rows[0] == grid.declared_header:
        return 0, 1, None
    first = _first_data(head, grid.width)
    row = head[first]
    naming = [i for i in range(first) if head[i].can_name]
    while len(naming) > 1 and _is_sample(head[naming[-1]], head[naming[-2]], row):
        naming.pop()
    named = naming[-1] if naming else None
    below = [number for other in head[first + 1 :][:_FEWEST_ROWS] for number in other.numbers]
    numbered = headers.numbers_as_names(row.numbers, below, not row.cells[0])
    # Years below a row with only a few words are the real header, and the words a caption.
    if numbered and (named is None or len(set(head[named].words)) < 0.6 * len(row.numbers)):
        named, unclear = first, numbered == "maybe"
    elif named is not None:
        unclear = len(head[named].words) == len(head[named].numbers) == 1
    elif len(row.cells) < grid.width and str(len(rows) - first - 1) in row.cells:
        return first + 1, first + 1, None  # programming courses begin with the number of rows
    else:
        while first and head[first - 1].is_sparse:
            first -= 1
        return first, first, head[first] if head[first].words and head[first].numbers else None
    top = named
    while (
        top > max(0, named - 2)
        and rows[top - 1] + 1 == rows[top]
        and not (head[top - 1].is_note or head[top - 1].overlong)
        and headers.belong_together(head[top - 1].cells, head[top].cells)
    ):
        top -= 1
    return top, named + 1, head[named] if unclear else None


def _first_data(head: list[Row], width: int) -> int:
    """The first row that is surely data. Details such as "Year, 2020" above a header are not."""
    names = next((i for i, row in enumerate(head[:-1]) if row.is_header), 0)
    above = [row for row in head[:names] if row.is_data and not row.overlong]
    many = len(above) > min(_MOST_DETAILS, len(head) // 3)
    if any((many and len(row.filled) == width) or len(row.numbers) > 2 for row in above):
        names = 0
    candidates = [i for i in range(names, len(head)) if head[i].numbers]
    sure = (i for i in candidates if head[i].is_data and not head[i].overlong)
    return next(sure, candidates[0] if candidates else 0)


def _is_sample(row: Row, above: Row, data: Row) -> bool:
    """Whether a row of words below another is a sample, with "absent" or the like for marks."""
    pairs = zip(row.cells, data.cells, strict=False)
    alike = any(a != b and re.sub(r"\d", "0", a) == re.sub(r"\d", "0", b) for a, b in pairs)
    one_word = len(set(row.words)) < len(row.words) and row.cells[0] not in ("", above.cells[0])
    excused = one_word and not headers.are_units(above.cells, row.cells)
    excused = excused or bool(row.numbers) or any(map(ABSENT.match, row.words))
    return (alike and not above.numbers) or (above.is_header and excused)


def _last_data_row(grid: Grid, rows: np.ndarray, numeric: list[int], names: list[str]) -> int:
    """Notes begin at the first row, below the last sure data, that cannot be a sample."""
    tail = [Row(cells, numeric, grid.width) for cells in grid.rows(rows)]
    usual_gap = np.diff(rows).min() if len(rows) > 2 else 1
    for i in np.flatnonzero(np.diff(rows) > usual_gap) + 1:  # another table may follow
        if tail[i].is_names and not tail[i].numbers and all(r.cells != names for r in tail[i:]):
            tail, rows = tail[:i], rows[:i]
            break
    sure = max((i for i, row in enumerate(tail) if row.is_data and not row.is_prose), default=0)
    longest = max(len(row.filled[0]) for row in tail[: sure + 1])
    for (above, below), row in zip(pairwise(rows[sure:]), tail[sure + 1 :], strict=True):
        unlike = row.words or len(row.cells) < grid.width or len(row.filled[0]) > 2 * longest + 4
        apart = below - above > usual_gap or (len(row.filled) == 1 and unlike)
        if row.is_note or row.is_prose or (apart and not row.numbers and not row.is_sparse):
            return int(above)
    return int(rows[-1])


def _is_prose(rows: list[list[str]]) -> bool:
    """Whether most rows are sentences: numbers amid words, and in a new pattern each time."""
    words = (re.findall(r"[一-鿿]{1,2}|\S+", " ".join(row)) for row in rows)
    shapes = {"".join("n" if is_number(word) else "w" for word in row) for row in words}
    return 3 * sum("wnw" in one and 2 * one.count("w") > len(one) for one in shapes) > 2 * len(rows)


def _check_ragged(grid: Grid, body: np.ndarray, width: int, decisions: Decisions) -> None:
    """A row with a cell too many has its values under the wrong names."""
    inside = {line: cells for line, cells in grid.ragged.items() if body[0] <= line <= body[-1]}
    for line, cells in inside.items():
        if "".join(cells[width:]).strip() and any(map(is_number, cells)):
            values = {"value": excerpt(" | ".join(cells)), "count": len(cells), "expected": width}
            raise InputError("reading.long_row", line=line + 1, **values)
    if short := [line for line, cells in inside.items() if len(cells) < grid.width and any(cells)]:
        decisions.notes.append(Message("reading.short_rows", count=len(short), line=short[0] + 1))

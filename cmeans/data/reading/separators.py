"""Finding the separator, and splitting the lines into cells."""

import csv
import io
import re
from collections import Counter
from dataclasses import replace
from itertools import islice

import pyarrow as pa
import pyarrow.csv as arrow_csv

from cmeans.data.reading import aligned
from cmeans.data.reading.decisions import Decisions
from cmeans.data.reading.grid import Grid
from cmeans.data.reading.numbers import is_number
from cmeans.data.reading.sizes import check_lines, check_shape
from cmeans.limits import limits
from cmeans.text import InputError, Message

# In order of preference. " " stands for any run of blanks, and "" for a single column.
SEPARATORS = {
    "\t": "tab",
    ";": "semicolon",
    "|": "bar",
    ",": "comma",
    "，": "wide_comma",
    "；": "wide_semicolon",
    "、": "list_comma",
    " ": "spaces",
    "": "none",
}
_NARROW = {"，": ",", "；": ";", "、": ",", "": "\x1f"}
_FIRST_LINES, _MOST_LINES, _SAMPLED, _CELL_CHARACTERS = 10, 250, 4000, 200
_RAGGED, _HEADED = 0.9, 1.2  # weights of a row that ends early, and of a split that finds a header


def split_table(text: str, decisions: Decisions, hint: str = "", quote: str = '"') -> Grid:
    # A spreadsheet can save a million rows of bare separators below its data.
    end = text.find("\n", len(text.rstrip(",;\t \n")))
    text = text + "\n" if end < 0 else text[: end + 1]
    sample = _sample(text)
    given = decisions.given(
        "separator", tuple(SEPARATORS), hint if hint and hint in SEPARATORS else None
    )
    trials = {one: _trial(sample, one, quote) for one in SEPARATORS if given in (None, one)}
    separator = max(trials, key=lambda one: trials[one][0])
    width = trials[separator][1]
    message = Message(f"reading.separator.{SEPARATORS[separator]}")
    decisions.record("separator", separator, tuple(SEPARATORS), message)
    if separator == "" and all("," in line for line in sample[1:] or [""]) and '"' not in text:
        decisions.ask("separator", sample[-1], ("", ","))
    check_lines(text.count("\n"), width)
    return replace(_split(text, separator, width, quote), separator=separator)


def _sample(text: str) -> list[str]:
    filled = (line[0] for line in re.finditer(r".+", text) if not line[0].isspace())
    lines = list(islice(filled, _MOST_LINES))
    longest = max(lines, key=len, default="")
    if len(longest) > _CELL_CHARACTERS * limits().max_columns:
        check_shape(1, max(map(longest.count, "\t;|, ")) + 1)
        raise InputError("reading.not_a_table")
    step = min(_FIRST_LINES, 1 + sum(map(len, lines)) // _SAMPLED)  # long lines are thinned out
    return lines[:_FIRST_LINES] + lines[_FIRST_LINES::step]


def _cells(line: str, separator: str, quote: str) -> list[str]:
    narrow = _NARROW.get(separator, separator)
    line = line.replace(separator, narrow) if separator else line
    try:
        return next(csv.reader([line], delimiter=narrow, quotechar=quote, skipinitialspace=True))
    except csv.Error:  # a cell too long for the csv module
        return [line]


def _trial(sample: list[str], separator: str, quote: str) -> tuple[float, int]:
    """How well a separator does, and the number of columns that it gives.

    Rows of even length prove nothing: decimal commas, prose and padding give them too. Here
    the right separator is the one that puts most digits into numbers, in rows of one length.
    """
    split = (_cells(line, separator, quote) for line in sample)
    rows = aligned.split_sample(sample) if separator == " " else list(split)
    digits = [sum(sum(map(str.isdigit, cell)) for cell in row if is_number(cell)) for row in rows]
    by_width: Counter[int] = Counter()
    for row, count in zip(rows, digits, strict=True):
        by_width[len(row)] += bool(count)
    width = max(by_width, key=lambda one: (by_width[one], one), default=1)
    if separator and width == 1:
        return 0, 1
    score = sum(n * (1 if len(rows[i]) == width else _RAGGED) for i, n in enumerate(digits))
    first = next((i for i, row in enumerate(rows) if digits[i] and len(row) == width), 0)
    is_title = separator == "" and first > 0 and re.search(r"\s|[:：]", sample[first - 1].strip())
    has_header = first > 0 and len(rows[first - 1]) == width and not is_title
    return score * (_HEADED if has_header else 1), width


def _split(text: str, separator: str, width: int, quote: str) -> Grid:
    if separator == " ":
        grid = _parse(aligned.squeeze(text), " ", width, quote)
        if grid.ragged:
            lines, ways = text.split("\n"), aligned.other_ways(_sample(text))
            for row, cells in grid.ragged.items():
                fits = (way(lines[row]) for way in ways)
                grid.ragged[row] = next((one for one in fits if len(one) == width), cells)
        return grid
    narrow = _NARROW.get(separator, separator)
    if separator != narrow and separator:
        text = text.replace(separator, narrow)
    if quote in text and f"{narrow} {quote}" in text:
        mark = re.escape(narrow)
        text = re.sub(rf"{mark} +{quote}(?![{quote}{mark}\n])", narrow + quote, text)
    grid = _parse(text.encode(), narrow, width, quote)
    if separator == "\t":
        for row, cells in grid.ragged.items():
            if len(cells) > width == sum(map(bool, cells)):  # doubled tabs are padding
                grid.ragged[row] = list(filter(None, cells))
    return grid


def _parse(data: bytes, separator: str, width: int, quote: str) -> Grid:
    ragged: dict[int, list[str]] = {}
    spare_cells = limits().max_cells

    def keep(row: arrow_csv.InvalidRow) -> str:
        nonlocal spare_cells
        spare_cells -= row.actual_columns
        if spare_cells < 0:
            return "error"
        ragged[row.number - 1] = _cells(row.text, separator, quote)
        return "skip"

    names = [str(j) for j in range(width)]
    try:
        table = arrow_csv.read_csv(
            pa.BufferReader(data),
            # One thread, because only then are the ragged rows numbered.
            arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=1 << 22),
            arrow_csv.ParseOptions(
                delimiter=separator,
                quote_char=quote,
                newlines_in_values=quote.encode() in data,
                ignore_empty_lines=False,
                invalid_row_handler=keep,
            ),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), check_utf8=False
            ),
        )
    except pa.ArrowInvalid:
        check_shape(1, data.count(separator.encode()) if spare_cells < 0 else 1)
        _check_quotes(data, separator, quote)
        raise InputError("reading.not_a_table") from None
    if quote.encode() in data and table.num_rows + len(ragged) < data.count(b"\n"):
        _check_quotes(data, separator, quote)
    columns, table = table.columns[::-1], None  # so that each is freed once it is joined
    return Grid([columns.pop().combine_chunks() for _ in names], ragged)


def _check_quotes(data: bytes, separator: str, quote: str) -> None:
    """A quote that is never closed would swallow the rows below it without a word."""
    lines = io.StringIO(data.decode())
    reader = csv.reader(lines, delimiter=separator, quotechar=quote, strict=True)
    while True:
        start = reader.line_num + 1
        try:
            if next(reader, None) is None:
                return
        except csv.Error:
            if reader.line_num > start:
                raise InputError("reading.open_quote", line=start) from None

"""From bytes to a `Table`."""

import io
import os
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cmeans.data.decoding import is_image
from cmeans.data.reading.decisions import KEYS, Decisions, excerpt
from cmeans.data.reading.headers import distinct
from cmeans.data.reading.layout import find_table
from cmeans.data.reading.numbers import Column, is_number, parse_columns
from cmeans.data.reading.roles import KINDS, Roles, assign_roles
from cmeans.data.reading.sizes import check_bytes
from cmeans.data.reading.table import Table
from cmeans.data.reading.text import read_text
from cmeans.data.reading.totals import find_totals
from cmeans.data.reading.workbook import SIGNATURES, read_workbook
from cmeans.text import InputError, Message

_LISTED = 5  # rows or columns that one note names


def read_table(source: str | os.PathLike[str] | bytes, **overrides: Any) -> Table:
    """Read CSV, TSV, aligned text, typed points, ARFF, .xlsx or .xls from a path or from bytes.

    `sheet`, `encoding`, `separator`, `samples`, `first_row`, `header`, `last_row`, `decimal` and
    `totals` overrule the table's `decisions`. What the file leaves unclear is raised as a warning,
    and listed in the table's `questions`.
    """
    table = read(contents(source), **overrides)
    warn_of_questions(table, 3)
    return table


def contents(source: Any) -> bytes:
    """The bytes of a file that is given by its path, as bytes, or open."""
    if isinstance(source, io.IOBase) and hasattr(source, "read"):
        source = source.read()
        source = source.encode() if isinstance(source, str) else source
    elif isinstance(source, str) and source.startswith(("http://", "https://")):
        raise InputError("notebook.an_address", value=excerpt(source, 200))
    elif isinstance(source, str | os.PathLike):
        try:
            path = Path(source).expanduser()
            check_bytes(path.stat().st_size)
            source = path.read_bytes()
        except InputError:
            raise
        except (OSError, ValueError, RuntimeError):  # the last two for a null and an unknown ~user
            raise InputError("reading.no_file", value=excerpt(str(source), 200)) from None
    if not isinstance(source, bytes | bytearray | memoryview):
        raise InputError("notebook.not_a_file", kind=type(source).__name__)
    return bytes(source)


def warn_of_questions(table: Table, stacklevel: int) -> None:
    for unclear in table.questions:
        values = {"name": unclear.key, "value": repr(unclear.value)}
        warnings.warn(
            Message("reading.assumed", question=unclear.question, **values), stacklevel=stacklevel
        )


def read(raw: bytes, spare: float = np.inf, /, **overrides: Any) -> Table:
    """`read_table` for a caller that puts the table's `questions` to the user itself."""
    check_bytes(len(raw))
    if is_image(raw):
        raise InputError("reading.a_picture")
    decisions, is_book = Decisions(overrides), raw.startswith(SIGNATURES)
    grid = read_workbook(raw, decisions, spare) if is_book else read_text(raw, decisions)
    written, texts, lines = find_table(grid, decisions)
    names = distinct(written)
    cells = pa.table(texts, names=names).to_pandas().set_axis(lines)
    with np.errstate(all="ignore"):  # sums of numbers near the float limit
        columns = parse_columns(texts, grid.separator, decisions)
        totals = find_totals(written, columns) & np.isin(lines, grid.filled)
        kept = _samples(totals, cells, decisions)
        if len(kept) < len(lines):
            columns = parse_columns([text.take(kept) for text in texts], grid.separator, decisions)
        roles = assign_roles(written, columns, grid.declared_classes)
    if "feature" not in roles[0]:
        raise InputError("reading.only_ids" if "id" in roles[0] else "reading.no_numbers")
    return table_of(dict(zip(names, columns, strict=True)), roles, cells, kept, decisions)


def table_of(
    parsed: dict[str, Column],
    roles: Roles,
    cells: pd.DataFrame,
    kept: np.ndarray,
    decisions: Decisions,
) -> Table:
    names, (found, *parts, groups) = list(parsed), roles
    kinds = dict(zip(names, found, strict=True))
    label, name = (None if j is None else names[j] for j in parts)
    return Table(
        frame=pd.DataFrame({n: _series(parsed[n], kinds[n]) for n in names}, copy=False),
        features=[name for name in names if kinds[name] == "feature"],
        label=label,
        name=name,
        groups=[names[j] for j in groups],
        kinds=kinds,
        units={n: column.unit for n, column in parsed.items() if column.unit and column.numeric},
        cells=cells,
        kept=kept,
        decisions={key: decisions.made[key] for key in KEYS if key in decisions.made},
        remarks=(*decisions.notes, *_on_columns(kinds, label, name), *_on_strays(parsed, kinds)),
    )


def _samples(totals: np.ndarray, cells: pd.DataFrame, decisions: Decisions) -> np.ndarray:
    choice = decisions.given("totals", ("drop", "keep"), "drop")
    if count := int(totals.sum()):
        listed = []
        for line, *row in cells[totals][: _LISTED + 1].itertuples():
            words = [excerpt(cell) for cell in row if cell.strip() and not is_number(cell)]
            key = "reading.line" + ".labeled" * bool(words)
            listed.append(Message(key, line=line + 1, value=words[:1]))
        message = Message(f"reading.totals.{choice}", count=count, rows=_some(listed))
        decisions.record("totals", choice, ("drop", "keep"), message)
    return np.flatnonzero(~totals | (choice == "keep"))


def _series(column: Column, kind: str) -> Any:
    values = column.values
    # An id with letters in it, or with more digits than a float holds, stays text.
    if not column.numeric or (kind == "id" and (len(column.words) or np.nanmax(values) > 2**53)):
        return pc.if_else(column.missing, None, pc.utf8_trim_whitespace(column.text)).to_pandas()
    if (values == np.floor(values)).all() and np.abs(values).max() <= 2**53:
        return values.astype(np.int64)
    return values if values.flags.writeable else values.copy()


def _on_columns(kinds: dict[str, str], label: str | None, name: str | None) -> list[Message]:
    parts = {label: "label"} | ({name: "name"} if name and kinds[name] == "text" else {})
    notes = [Message(f"reading.{part}", name=excerpt(one)) for one, part in parts.items() if one]
    for kind in KINDS:
        if names := [excerpt(one) for one in kinds if kinds[one] == kind and one not in parts]:
            notes.append(Message(f"reading.left_out.{kind}", names=_some(names)))
    return notes


def _on_strays(parsed: dict[str, Column], kinds: dict[str, str]) -> list[Message]:
    notes = []
    for name, column in parsed.items():
        words, values = column.words, column.values
        mostly_words = kinds[name] == "text" and 5 * np.isfinite(values).sum() >= len(values)
        if len(words) and (kinds[name] in ("feature", "sparse", "mixed") or mostly_words):
            first = {at + 1: excerpt(column.text[at].as_py()) for at in words[: _LISTED + 1]}
            listed = [Message("reading.cell", row=row, value=cell) for row, cell in first.items()]
            key = "reading.mostly_words" if mostly_words else "reading.strays"
            notes.append(Message(key, name=excerpt(name), count=len(words), cells=_some(listed)))
    return notes


def _some(items: list[Any]) -> list[Any]:
    return [*items[:_LISTED], "…"] if len(items) > _LISTED else items

"""From bytes to a `Table`."""

from __future__ import annotations

import os
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cmeans.data.reading.decisions import KEYS, Decisions, excerpt
from cmeans.data.reading.headers import distinct
from cmeans.data.reading.layout import find_layout, upright
from cmeans.data.reading.numbers import Column, parse_columns
from cmeans.data.reading.roles import assign_roles
from cmeans.data.reading.sizes import check_bytes
from cmeans.data.reading.table import Table
from cmeans.data.reading.text import read_text
from cmeans.data.reading.totals import find_totals
from cmeans.data.reading.workbook import is_workbook, read_workbook
from cmeans.text import InputError, Message

_LISTED = 5  # rows or columns that one note names


def read_table(source: str | os.PathLike[str] | bytes, **overrides: Any) -> Table:
    """Read CSV, TSV, aligned text, ARFF, .xlsx or .xls from a path or from bytes.

    `sheet`, `encoding`, `separator`, `samples`, `first_row`, `header`, `last_row`, `decimal` and
    `totals` overrule the table's `decisions`. What the file leaves unclear is raised as a warning,
    and listed in the table's `questions`.
    """
    if isinstance(source, bytes | bytearray | memoryview):
        table = read(bytes(source), **overrides)
    else:
        table = read(_load(Path(source)), **overrides)
    for unclear in table.questions:
        values = {"name": unclear.key, "value": repr(unclear.value)}
        warnings.warn(Message("reading.assumed", question=unclear.question, **values), stacklevel=2)
    return table


def _load(path: Path) -> bytes:
    try:
        check_bytes(path.stat().st_size)
        return path.read_bytes()
    except OSError:
        raise InputError("reading.no_file", value=excerpt(str(path), 200)) from None


def read(raw: bytes, **overrides: Any) -> Table:
    """`read_table` for a caller that puts the table's `questions` to the user itself."""
    check_bytes(len(raw))
    decisions = Decisions(overrides)
    grid = read_workbook(raw, decisions) if is_workbook(raw) else read_text(raw, decisions)
    grid = upright(grid, decisions)
    layout = find_layout(grid, decisions)
    names = distinct(layout.names)
    texts = grid.body(layout.rows, len(names))
    with np.errstate(all="ignore"):  # sums of numbers near the float limit
        columns = parse_columns(texts, grid.separator, decisions)
        kept = _without_totals(columns, layout.rows, decisions)
        if len(kept) < len(layout.rows):
            columns = parse_columns([text.take(kept) for text in texts], grid.separator, decisions)
        roles = assign_roles(layout.names, columns, grid.declared_classes)
    kinds, parsed = (
        dict(zip(names, roles.kinds, strict=True)),
        dict(zip(names, columns, strict=True)),
    )
    features = [name for name in names if kinds[name] == "feature"]
    if not features:
        raise InputError("reading.no_numbers")
    label, name = (None if j is None else names[j] for j in (roles.label, roles.name))
    cells = pa.table(texts, names=names).to_pandas().set_axis(layout.rows)
    remarks = [*_on_columns(kinds, label, name), *_on_strays(parsed, kinds, layout.rows[kept])]
    frame = pd.DataFrame({n: _series(parsed[n], kinds[n]) for n in names}, copy=False)
    if grid.empty_records:
        frame, cells, kept = _with_empty_records(frame, cells, kept)
    return Table(
        frame=frame,
        features=features,
        label=label,
        name=name,
        kinds=kinds,
        units={n: column.unit for n, column in parsed.items() if column.unit and column.numeric},
        cells=cells,
        kept=kept,
        decisions={key: decisions.made[key] for key in KEYS if key in decisions.made},
        remarks=(*decisions.notes, *remarks),
    )


def _without_totals(columns: list[Column], rows: np.ndarray, decisions: Decisions) -> np.ndarray:
    options = ("drop", "keep")
    choice = decisions.given("totals", options, "drop")
    totals = find_totals(columns)
    if totals:
        listed = [
            Message("reading.cell", row=rows[at] + 1, value=excerpt(label))
            if label
            else Message("reading.row", row=rows[at] + 1)
            for at, label in list(totals.items())[:_LISTED]
        ]
        message = Message(
            f"reading.totals.{choice}", count=len(totals), rows=_some(listed, len(totals))
        )
        decisions.record("totals", choice, options, message)
    return np.delete(np.arange(len(rows)), list(totals) if choice == "drop" else [])


def _with_empty_records(
    frame: pd.DataFrame, cells: pd.DataFrame, kept: np.ndarray
) -> tuple[pd.DataFrame, pd.DataFrame, np.ndarray]:
    """Bare separators between two samples are a record too, with every value missing."""
    samples = cells.index[kept]
    empty = pd.RangeIndex(samples[0], samples[-1]).difference(cells.index)
    rows = samples.union(empty)
    cells = cells.reindex(cells.index.union(empty), fill_value="")
    frame = frame.set_axis(samples).reindex(rows).reset_index(drop=True)
    return frame, cells, cells.index.get_indexer(rows)


def _series(column: Column, kind: str) -> Any:
    values = column.values
    # An id with letters in it, or with more digits than a float holds, stays text.
    if not column.numeric or (kind == "id" and (len(column.words) or np.nanmax(values) > 2**53)):
        return pc.if_else(column.missing, None, pc.utf8_trim_whitespace(column.text)).to_pandas()
    if not (values[:100] != np.floor(values[:100])).any() and np.abs(values).max() <= 2**53:
        whole = values.astype(np.int64)
        if (whole == values).all():
            return whole
    return values if values.flags.writeable else values.copy()


def _on_columns(kinds: dict[str, str], label: str | None, name: str | None) -> list[Message]:
    notes = [] if label is None else [Message("reading.label", name=excerpt(label))]
    told = {label}
    if name is not None and kinds[name] == "text":
        notes.append(Message("reading.name", name=excerpt(name)))
        told.add(name)
    for kind in ("id", "date", "category", "sparse", "mixed", "text"):
        names = [excerpt(one) for one in kinds if kinds[one] == kind and one not in told]
        if names:
            notes.append(Message(f"reading.left_out.{kind}", names=_some(names, len(names))))
    return notes


def _on_strays(parsed: dict[str, Column], kinds: dict[str, str], rows: np.ndarray) -> list[Message]:
    notes = []
    for name, column in parsed.items():
        words = column.words
        mostly_words = kinds[name] == "text" and 5 * np.isfinite(column.values).sum() >= len(rows)
        if len(words) and (kinds[name] in ("feature", "sparse", "mixed") or mostly_words):
            listed = [
                Message("reading.cell", row=rows[at] + 1, value=excerpt(column.text[at].as_py()))
                for at in words[:_LISTED]
            ]
            key = "reading.mostly_words" if mostly_words else "reading.strays"
            notes.append(
                Message(key, name=excerpt(name), count=len(words), cells=_some(listed, len(words)))
            )
    return notes


def _some(items: list[Any], count: int) -> list[Any]:
    return [*items[:_LISTED], "…"] if count > _LISTED else items

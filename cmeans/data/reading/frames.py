"""From a DataFrame to a `Table`, whose columns get their roles by the same rules as a file's."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from cmeans.data.reading.decisions import Decisions
from cmeans.data.reading.headers import distinct
from cmeans.data.reading.numbers import Column, parse_columns
from cmeans.data.reading.reader import table_of
from cmeans.data.reading.roles import PEEK, Roles, assign_roles
from cmeans.data.reading.table import Table
from cmeans.data.reading.values import as_text, is_coded, numbers_in

_LONGEST = 1e10  # from here on, Arrow writes a whole float with an exponent, and not as an id


def read_frame(frame: pd.DataFrame, **overrides: Any) -> Table:
    """Every row is a sample. Where the columns have no names, all numbers are features."""
    written = [""] * frame.shape[1] if is_unnamed(frame) else [*map(name_of, frame.columns)]
    names, decisions = distinct(written), Decisions(overrides)
    cells = frame.set_axis(names, axis=1).reset_index(drop=True)
    with np.errstate(all="ignore"):  # sums of numbers near the float limit
        parsed = parse_frame(cells, decisions)
        columns = list(parsed.values())
        codes = frozenset(j for j, name in enumerate(names) if is_coded(cells[name]))
        if is_unnamed(frame):
            kinds = ["feature" if column.numeric else "text" for column in columns]
            roles: Roles = (kinds, None, None, [])
        else:
            roles = assign_roles(written, columns, frozenset(), codes)
    return table_of(parsed, roles, cells, np.arange(len(cells)), decisions)


def is_unnamed(frame: pd.DataFrame) -> bool:
    return frame.columns.equals(pd.RangeIndex(frame.shape[1]))


def name_of(label: Any) -> str:
    """A column's label as text. That of a table with two header rows has two parts."""
    return " ".join(map(str, label)).strip() if isinstance(label, tuple) else str(label)


def parse_frame(cells: pd.DataFrame, decisions: Decisions) -> dict[str, Column]:
    """Text is parsed as a file's is, so that 58% and 1,234.5 are numbers."""
    parsed, texts = {}, {}
    for name, column in cells.items():
        if (values := numbers_in(column)) is not None:
            parsed[name] = _of_numbers(column, values)
        elif column.dtype.kind in "mMc" or isinstance(column.dtype, pd.PeriodDtype):
            nothing = np.full(len(column), np.nan)
            parsed[name] = _column(_arrow(column), nothing, column.isna().to_numpy())
        else:
            texts[name] = _arrow(column)
    parsed |= zip(texts, parse_columns(list(texts.values()), None, decisions), strict=True)
    return {name: parsed[name] for name in cells}


def _of_numbers(column: pd.Series, values: np.ndarray) -> Column:
    """Spelling numbers is slow, so it is done for only as many as the roles will read."""
    missing = np.isnan(values)
    if missing.all() or (np.abs(values) >= _LONGEST).any():
        return _column(_arrow(column), np.where(np.isinf(values), np.nan, values), missing)
    head = pa.array(values[:PEEK], from_pandas=True).cast(pa.string()).fill_null("")
    return _column(head, values, missing)


def _arrow(column: pd.Series) -> pa.Array:
    text = pa.array(as_text(column)).cast(pa.string())
    return text.combine_chunks() if isinstance(text, pa.ChunkedArray) else text


def _column(text: pa.Array, values: np.ndarray, missing: np.ndarray) -> Column:
    return Column(text, values, missing, "", None, np.empty(0, int), {})

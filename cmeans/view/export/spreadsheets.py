"""Tables as CSV and Excel files, in which a spreadsheet neither runs nor changes any text."""

from __future__ import annotations

import csv
import io
import math
import re
from collections.abc import Mapping
from numbers import Real
from typing import Any

import pandas as pd

from cmeans.data.dataset import Dataset
from cmeans.data.reading import Table
from cmeans.engine import History

_FORMULA = r"\s*[=+\-@＝＋－＠]|[\t\r]"
_SIGNED_AMOUNT = r"[+-][$€£¥]?[0-9][0-9.,]*%?|-"
# Excel drops leading zeros, shows twelve digits as 1.2E+11, and keeps no more than fifteen.
FRAGILE_DIGITS = r"0[0-9]+|[0-9]{12,}"
# A workbook is built cell by cell in memory, and a sheet ends at about a million rows.
_MOST_SHEET_CELLS = 1_000_000


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """UTF-8, with the byte order mark by which Excel recognizes it."""
    safe = pd.DataFrame({j: _as_plain_text(frame.iloc[:, j]) for j in range(frame.shape[1])})
    names = _as_plain_text(pd.Series([str(name) for name in frame.columns], dtype=str)).tolist()
    # Text is always quoted, so that no locale's separator can start a new cell inside it.
    text = safe.to_csv(
        index=False, header=names, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\r\n"
    )
    return text.encode("utf-8-sig")


def _as_plain_text(column: pd.Series) -> pd.Series:
    if pd.api.types.is_numeric_dtype(column):
        return column
    if column.dtype != "str":  # numbers and words together
        is_text = column.astype(object).map(lambda cell: isinstance(cell, str))
        return column.astype(object).mask(is_text, _as_plain_text(column.astype(str)))
    runs = column.str.match(_FORMULA) & ~column.str.fullmatch(_SIGNED_AMOUNT)
    column = column.mask(runs, "'" + column)
    # After a tab, which does not show, Excel takes digits for text.
    return column.mask(column.str.fullmatch(FRAGILE_DIGITS), column + "\t")


def fits_workbook(dataset: Dataset, history: History, table: Table | None = None) -> bool:
    """Whether the tables of the samples and of the steps are small enough for `xlsx_bytes`."""
    samples = dataset.raw.size if table is None else table.cells.size
    return max(samples + dataset.n, 8 * len(history)) <= _MOST_SHEET_CELLS


def xlsx_bytes(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    """A workbook in which text is stored as text, and so is never a formula or a link."""
    import xlsxwriter

    file = io.BytesIO()
    # In memory, because a visitor's data is never written to the server's disk.
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        bold = book.add_format({"bold": True})
        for title, frame in sheets.items():
            sheet = book.add_worksheet(re.sub(r"[\[\]:*?/\\']", " ", title)[:31])
            sheet.freeze_panes(1, 0)
            for j, name in enumerate(map(str, frame.columns)):
                cells = frame.iloc[:, j].tolist()
                sheet.set_column(j, j, _width([name, *cells[:50]]))
                _write_text(sheet, 0, j, name, bold)
                _write_column(sheet, j, cells)
    return file.getvalue()


def _width(cells: list[Any]) -> int:
    texts = (cell for cell in cells if isinstance(cell, str))
    return min(40, max(10, *(len(text.encode("gb18030", "replace")) + 2 for text in texts)))


def _write_column(sheet: Any, j: int, cells: list[Any]) -> None:
    for row, cell in enumerate(cells, 1):
        if isinstance(cell, Real) and math.isfinite(cell):
            sheet.write_number(row, j, cell)
        elif not pd.isna(cell) and cell != "":
            _write_text(sheet, row, j, str(cell))


def _write_text(sheet: Any, row: int, j: int, text: str, *style: Any) -> None:
    # XlsxWriter copies a string of the form <r>…</r> into the file as markup.
    sheet.write_string(row, j, text + " " * text.endswith("</r>"), *style)

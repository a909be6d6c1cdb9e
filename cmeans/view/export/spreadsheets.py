"""Tables as CSV and Excel files, in which a spreadsheet neither runs nor changes any text."""

from __future__ import annotations

import codecs
import csv
import io
import math
import re
from collections.abc import Mapping
from numbers import Real
from typing import Any

import pandas as pd

from cmeans.engine import History
from cmeans.view.export.progress import Progress

_FORMULA = r"\s*[=+\-@＝＋－＠]|[\t\r]"
_SIGNED_AMOUNT = r"[+-][$€£¥]?[0-9][0-9.,]*%?|-"
# Excel drops leading zeros, shows twelve digits as 1.2E+11, and keeps no more than fifteen.
FRAGILE_DIGITS = r"0[0-9]+|[0-9]{12,}"
# A workbook is built cell by cell in memory, and a sheet ends at about a million rows.
_MOST_SHEET_CELLS = 1_000_000
_CELLS_AT_ONCE = 10_000
# The memory that each cell takes while a file is made.
CSV_BYTES, XLSX_BYTES = 40, 230


def csv_bytes(frame: pd.DataFrame, progress: Progress = bool) -> bytes:
    """UTF-8, with the byte order mark by which Excel recognizes it."""
    columns = {j: _as_plain_text(frame.iloc[:, j]) for j in range(frame.shape[1])}
    safe = pd.DataFrame(columns, copy=False)
    names = _as_plain_text(pd.Series([str(name) for name in frame.columns], dtype=str)).tolist()
    file, rows = io.BytesIO(), max(_CELLS_AT_ONCE // len(names), 200)
    file.write(codecs.BOM_UTF8)
    # Text is always quoted, so that no locale's separator can start a new cell inside it.
    style: dict[str, Any] = {"quoting": csv.QUOTE_NONNUMERIC, "lineterminator": "\r\n"}
    for first in range(0, max(len(safe), 1), rows):
        progress(first / max(len(safe), 1))
        safe[first : first + rows].to_csv(file, index=False, header=first == 0 and names, **style)
    return file.getvalue()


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


def fits_workbook(cells: int, history: History) -> bool:
    """Whether a table of so many cells, and that of the steps, are small enough for a workbook."""
    return max(cells, 8 * len(history)) <= _MOST_SHEET_CELLS


def xlsx_bytes(
    sheets: Mapping[str, pd.DataFrame], progress: Progress = bool, units: Mapping[int, str] = {}
) -> bytes:
    """A workbook in which text is stored as text, and so is never a formula or a link.

    `units` are shown with the numbers of those columns of the first sheet.
    """
    import xlsxwriter

    file, done, total = io.BytesIO(), 0, sum(frame.size for frame in sheets.values())

    def count(cells: int) -> None:
        """Each cell is counted twice: when it is filled in, and when it is packed."""
        nonlocal done
        before, done = done, done + cells
        if before // _CELLS_AT_ONCE < done // _CELLS_AT_ONCE:
            progress(done / (2 * total))

    class CountingSheet(xlsxwriter.worksheet.Worksheet):
        def _write_row(self, row: int, *rest: Any) -> None:  # no public hook runs during packing
            count(self.dim_colmax + 1)
            self.table.pop(row, None)  # the caller holds its cells, and their XML takes their room
            super()._write_row(row, *rest)

    # In memory, because a visitor's data is never written to the server's disk.
    book = xlsxwriter.Workbook(file, {"in_memory": True})
    bold = book.add_format({"bold": True})
    formats = {j: book.add_format({"num_format": _with_unit(unit)}) for j, unit in units.items()}
    for title, frame in sheets.items():
        sheet = book.add_worksheet(re.sub(r"[\[\]:*?/\\']", " ", title)[:31], CountingSheet)
        sheet.freeze_panes(1, 0)
        for j, name in enumerate(map(str, frame.columns)):
            cells = frame.iloc[:, j].tolist()
            sheet.set_column(j, j, _width([name, *cells[:50]]), formats.pop(j, None))
            _write_text(sheet, 0, j, name, bold)
            for first in range(0, len(cells), _CELLS_AT_ONCE):
                _write_cells(sheet, first + 1, j, some := cells[first : first + _CELLS_AT_ONCE])
                count(len(some))
    book.close()
    return file.getvalue()


def _with_unit(unit: str) -> str:
    """As quoted text. A bare % would multiply by 100."""
    quoted = '"' + unit.replace('"', "") + '"'
    return quoted + "General" if unit in "$€£¥￥" else "General" + quoted


def _width(cells: list[Any]) -> int:
    texts = (cell for cell in cells if isinstance(cell, str))
    return min(40, max(10, *(len(text.encode("gb18030", "replace")) + 2 for text in texts)))


def _write_cells(sheet: Any, first_row: int, j: int, cells: list[Any]) -> None:
    for row, cell in enumerate(cells, first_row):
        if isinstance(cell, (float, int, Real)) and math.isfinite(cell):
            sheet.write_number(row, j, cell)
        elif not pd.isna(cell) and cell != "":
            _write_text(sheet, row, j, str(cell))


def _write_text(sheet: Any, row: int, j: int, text: str, *style: Any) -> None:
    # XlsxWriter copies a string of the form <r>…</r> into the file as markup.
    sheet.write_string(row, j, text + " " * text.endswith("</r>"), *style)

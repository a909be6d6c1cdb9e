"""The script that `workbook.py` runs: a workbook on standard input, one sheet's text out.

It imports nothing of the package, so that it starts in a few milliseconds.
"""

from __future__ import annotations

import io
import json
import re
import sys
from contextlib import suppress
from itertools import islice
from typing import Any

from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    PasswordError,
    SheetVisibleEnum,
)


def cell_text(cell: Any) -> str:
    if type(cell) is not float:
        return str(cell).replace("\0", "")
    text = repr(cell).removesuffix(".0")
    # A stored 1.234 is certain. One more zero keeps it from being taken for a thousand and more.
    return text + "0" if text[-4:-3] == "." else text


def share_of_numbers(sheet: CalamineSheet) -> float:
    rows = islice(sheet.iter_rows(), 1000) if sheet.height > 1 else []
    cells = [str(cell) for row in rows for cell in row[:50] if cell != ""]
    numbers = sum(bool(re.fullmatch(r"[-+$€£¥]?\d[\d.,\s]*%?", cell)) for cell in cells)
    return numbers / (len(cells) + 10)  # a few lone cells are no table


def open_sheet(book: CalamineWorkbook, name: str) -> CalamineSheet:
    try:
        return book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:  # OpenDocument
        return book.get_sheet_by_name(name, load_merged_cells=False)


def first_with_data(book: CalamineWorkbook) -> CalamineSheet:
    """The first visible sheet that is largely numbers; failing that, the one nearest to it."""
    shown = [one.name for one in book.sheets_metadata if one.visible == SheetVisibleEnum.Visible]
    shares = {}
    for name in shown or book.sheet_names:
        sheet = open_sheet(book, name)
        shares[name] = share_of_numbers(sheet)
        if shares[name] >= 0.25:
            return sheet
    return open_sheet(book, max(shares, key=shares.__getitem__))


def write_columns(sheet: CalamineSheet, room: int) -> None:
    """Each column after the byte 0xFF, with NUL between its cells, from the sheet's first row."""
    rows, (top, left) = sheet.to_python(), sheet.start or (0, 0)
    with suppress(MergedCellsNotSupported):
        for (first, column), (last, _) in sheet.merged_cell_ranges:
            inside = first >= top and 0 <= column - left < sheet.width
            for row in rows[first - top + 1 : last - top + 1] if inside else []:
                row[column - left] = rows[first - top][column - left]  # a class merged downward
    for cells in zip(*rows, strict=True):
        text = ("\0" * top + "\0".join(map(cell_text, cells))).encode(errors="replace")
        room -= len(text)
        if room < 0:
            raise MemoryError
        sys.stdout.buffer.write(b"\xff" + text)


def main(request: dict[str, Any]) -> None:
    with suppress(ImportError, ValueError):  # Windows and macOS set no such limit
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (request["memory"], request["memory"]))
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    except PasswordError:
        print(json.dumps({"error": "password"}))
        return
    if request["sheet"] in book.sheet_names:
        sheet = open_sheet(book, request["sheet"])
    else:
        sheet = first_with_data(book)
    height, width = sheet.end[0] + 1 if sheet.end else 0, sheet.width
    about = {"sheets": book.sheet_names, "sheet": sheet.name, "height": height, "width": width}
    print(json.dumps(about), flush=True)
    if (
        height <= request["rows"]
        and width <= request["columns"]
        and height * width <= request["cells"]
    ):
        write_columns(sheet, request["text"])


if __name__ == "__main__":
    main(json.loads(sys.argv[1]))

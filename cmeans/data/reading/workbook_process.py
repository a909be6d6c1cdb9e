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

from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetVisibleEnum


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


def first_with_data(book: CalamineWorkbook) -> CalamineSheet:
    """The first visible sheet that is largely numbers; failing that, the one nearest to it."""
    shown = [one.name for one in book.sheets_metadata if one.visible == SheetVisibleEnum.Visible]
    shares = {}
    for name in shown or book.sheet_names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        shares[name] = share_of_numbers(sheet)
        if shares[name] >= 0.25:
            return sheet
    return book.get_sheet_by_name(max(shares, key=shares.__getitem__), load_merged_cells=False)


def write_columns(sheet: CalamineSheet) -> None:
    top = sheet.start[0] if sheet.start else 0
    for column in zip(*sheet.to_python(), strict=True):
        text = "\0" * top + "\0".join(map(cell_text, column))
        sys.stdout.buffer.write(b"\xff" + text.encode(errors="replace"))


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
        sheet = book.get_sheet_by_name(request["sheet"], load_merged_cells=False)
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
        write_columns(sheet)


if __name__ == "__main__":
    main(json.loads(sys.argv[1]))

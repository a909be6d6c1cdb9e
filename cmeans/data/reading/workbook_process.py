"""A workbook in, one sheet's text out. It imports nothing of the package, to start quickly."""

import io
import json
import os
import re
import sys
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from itertools import islice
from threading import Event, Thread
from typing import Any
from xml.etree.ElementTree import fromstring

import python_calamine as calamine
import xlrd

# The formats that change what a number says: 58%, and 00123. Calamine reports none.
FORMAT = re.compile(r"[#,]*0(?:\.(0+))?%(?:_.)?(?:;.*)?|(00+)(?:_.)?")
Formats = Iterator[tuple[int, int, re.Match[str]]]  # a cell's row, its column and its format


def cell_text(cell: Any) -> str:
    if type(cell) is not float:
        return str(cell).replace("\0", "")
    text = repr(cell).removesuffix(".0")
    # A stored 1.234 is a decimal for certain. Written 1.2340, it cannot be taken for 1234.
    return text + "0" if text[-4:-3] == "." else text


def as_shown(number: float, form: re.Match[str]) -> str:
    if form[2]:
        return f"{number:0{len(form[2])}.0f}"
    return f"{number * (1 + 1e-15):.{len(form[1] or '')}%}"  # Excel rounds halves up


def xlsx_formats(raw: bytes, name: str) -> Formats:
    book = zipfile.ZipFile(io.BytesIO(raw))
    styles, codes = fromstring(book.read("xl/styles.xml")), {"9": "0%", "10": "0.00%"}
    declared = styles.iterfind("{*}numFmts/*")
    codes |= {one.get("numFmtId", ""): one.get("formatCode", "") for one in declared}
    used = (codes.get(xf.get("numFmtId", "")) or "" for xf in styles.iterfind("{*}cellXfs/*"))
    forms = {b"%d" % i: form for i, form in enumerate(map(FORMAT.fullmatch, used)) if form}
    sheets = fromstring(book.read("xl/workbook.xml")).iterfind("{*}sheets/*")
    ids = {value for one in sheets if one.get("name") == name for value in one.attrib.values()}
    links = fromstring(book.read("xl/_rels/workbook.xml.rels"))
    for path in [link.attrib["Target"] for link in links if forms and link.get("Id") in ids]:
        styled = rb'c r="([A-Z]+)(\d+)"(?: t="\w+")? s="(%b)"' % b"|".join(forms)
        for cell in re.finditer(styled, book.read("xl/" + path.removeprefix("/xl/"))):
            column = reduce(lambda left, letter: 26 * left + letter - 64, cell[1], 0)
            yield int(cell[2]) - 1, column - 1, forms[cell[3]]


def xls_formats(raw: bytes, name: str) -> Formats:
    options = {"logfile": sys.stderr, "formatting_info": True, "on_demand": True}
    book = xlrd.open_workbook(file_contents=raw, **options)
    codes = {key: one.format_str or "" for key, one in book.format_map.items()}
    forms = [FORMAT.fullmatch("" if xf.is_style else codes[xf.format_key]) for xf in book.xf_list]
    for i, row in enumerate(book.sheet_by_name(name).get_rows() if any(forms) else ()):
        yield from ((i, j, form) for j, cell in enumerate(row) if (form := forms[cell.xf_index]))


def share_of_numbers(sheet: calamine.CalamineSheet) -> float:
    rows = islice(sheet.iter_rows(), 1000) if sheet.height > 1 else []
    cells = [str(cell) for row in rows for cell in row[:50] if cell != ""]
    numbers = sum(bool(re.fullmatch(r"[-+$€£¥]?\d[\d.,\s]*%?", cell)) for cell in cells)
    return numbers / (len(cells) + 10)  # a few lone cells are no table


def open_sheet(book: calamine.CalamineWorkbook, wanted: str | None) -> calamine.CalamineSheet:
    """By default the first visible sheet that is largely numbers, or the one nearest to it."""
    visible = calamine.SheetVisibleEnum.Visible
    shown = [one.name for one in book.sheets_metadata if one.visible == visible] or book.sheet_names
    shares = {}
    for name in [wanted] if wanted in book.sheet_names else shown:
        try:
            sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        except calamine.MergedCellsNotSupported:  # OpenDocument
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        shares[name] = share_of_numbers(sheet)
        if shares[name] >= 0.25 or name == wanted:
            return sheet
    return open_sheet(book, max(shares, key=shares.__getitem__))


def write_columns(sheet: calamine.CalamineSheet, formats: Formats, room: int) -> None:
    """Each column after the byte 0xFF, with NUL between its cells, from the sheet's first row."""
    left = sheet.start[1] if sheet.start else 0
    rows: list[list[Any]] = [[""] * left + row for row in sheet.iter_rows()]  # lets `watch` run
    # Calamine also reads files that keep their formats elsewhere, or that xlrd finds fault with.
    with suppress(KeyError, SyntaxError, xlrd.XLRDError, xlrd.compdoc.CompDocError):
        for i, j, form in formats:
            if i < len(rows) and j < len(rows[i]) and type(rows[i][j]) in (int, float):
                rows[i][j] = as_shown(rows[i][j], form)
    with suppress(calamine.MergedCellsNotSupported):
        for (first, j), (last, _) in sheet.merged_cell_ranges:
            for row in rows[first + 1 : last + 1] if rows and j < len(rows[0]) else []:
                row[j] = rows[first][j]  # a class merged downward
    for cells in islice(zip(*rows, strict=True), left, None):
        text = "\0".join(map(cell_text, cells)).encode(errors="replace")
        if (room := room - len(text)) < 0:
            raise OverflowError
        sys.stdout.buffer.write(b"\xff" + text)


def watch(process: Any, memory: int) -> None:
    while process.memory_info().rss < memory:
        Event().wait(0.005)
    os.write(2, b"MemoryError")
    os._exit(1)


def main(wanted: str | None, rows: int, columns: int, cells: int, text: int, memory: int) -> None:
    with suppress(ImportError, ValueError):
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    if sys.platform != "linux":  # the others have no such limit, or ignore it
        import psutil

        Thread(target=watch, args=[psutil.Process(), memory], daemon=True).start()
    book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(raw := sys.stdin.buffer.read()))
    sheet = open_sheet(book, wanted)
    height, width = (sheet.end[0] + 1, sheet.end[1] + 1) if sheet.end else (0, 0)
    print(json.dumps([book.sheet_names, sheet.name, height, width]), flush=True)
    if height <= rows and width <= columns and height * width <= cells:
        formats = xlsx_formats if raw.startswith(b"PK") else xls_formats
        write_columns(sheet, formats(raw, sheet.name), text)


if __name__ == "__main__":
    main(*json.loads(sys.argv[1]))

"""Excel and OpenDocument workbooks."""

import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from cmeans.data.reading.decisions import Decisions, excerpt
from cmeans.data.reading.grid import Grid
from cmeans.data.reading.sizes import MARGIN_ROWS, MB, check_shape
from cmeans.limits import limits
from cmeans.text import InputError, Message

SIGNATURES = _ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_XML_BYTES_PER_CELL = 50
_SECONDS = 120
_CAUSES = {b"MemoryError": "much_text", b"PasswordError": "password"}


def read_workbook(raw: bytes, decisions: Decisions) -> Grid:
    (sheets, sheet, height, width), columns = _open_apart(raw, decisions.given("sheet"))
    sheet = decisions.given("sheet", sheets, sheet)
    decisions.record("sheet", sheet, tuple(sheets), Message("reading.sheet", name=excerpt(sheet)))
    if not columns:
        check_shape(height, width)
        raise InputError("reading.workbook.empty_sheet", name=excerpt(sheet))
    cells = pc.split_pattern(pa.array(columns, pa.string()), "\0")
    return Grid([column.values for column in cells])


def _open_apart(raw: bytes, sheet: str | None) -> tuple[list, list[bytes]]:
    """Open the workbook in a process of its own, with bounded memory.

    Calamine makes room for the whole rectangle around a sheet's cells, and aborts if it cannot.
    One far-away cell in a tiny file would otherwise end the server.
    """
    limit = limits()
    request = {
        "wanted": None if sheet is None else str(sheet),
        "rows": limit.max_rows + MARGIN_ROWS,
        "columns": limit.max_columns,
        "cells": limit.max_cells + MARGIN_ROWS,
        "text": 4 * limit.max_file_mb * MB,  # many cells can share one long string
        "memory": 128 * MB + 40 * limit.max_cells + 6 * _unpacked_size(raw),
    }
    script = Path(__file__).with_name("workbook_process.py")
    command = [sys.executable, "-P", str(script), json.dumps(request)]
    try:
        done = subprocess.run(command, input=raw, capture_output=True, timeout=_SECONDS)
    except subprocess.TimeoutExpired:
        raise InputError("reading.workbook.slow", limit=_SECONDS) from None
    if b"memory allocation" in done.stderr or b"Cell limit" in done.stderr:
        raise InputError("reading.workbook.far_cell", limit=limit.max_cells)
    if done.returncode:
        cause = next((cause for sign, cause in _CAUSES.items() if sign in done.stderr), "damaged")
        raise InputError(f"reading.workbook.{cause}", limit=4 * limit.max_file_mb)
    about, *columns = done.stdout.split(b"\xff")  # a byte that UTF-8 never uses
    return json.loads(about), columns


def _unpacked_size(raw: bytes) -> int:
    if not raw.startswith(_ZIP):
        return 4 * len(raw)  # .xls spends about a quarter of XML's bytes on a cell
    try:
        size = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(raw)).infolist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise InputError("reading.workbook.damaged") from None
    limit = _XML_BYTES_PER_CELL * limits().max_cells + MB
    if size > limit:
        sizes = {"size": size // MB, "limit": limit // MB, "cells": limits().max_cells}
        raise InputError("reading.workbook.unpacks", **sizes)
    return size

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
_CAUSES = {b"OverflowError": "much_text", b"PasswordError": "password"}


def read_workbook(raw: bytes, decisions: Decisions, spare: float) -> Grid:
    """Opening it takes `spare` bytes of memory at most. A workbook that needs more is refused."""
    memory = int(min(spare, 128 * MB + 40 * limits().max_cells + 6 * unpacked_size(raw)))
    (sheets, sheet, height, width), columns = _open_apart(raw, decisions.given("sheet"), memory)
    sheet = decisions.given("sheet", sheets, sheet)
    decisions.record("sheet", sheet, tuple(sheets), Message("reading.sheet", name=excerpt(sheet)))
    if not columns:
        check_shape(height, width)
        raise InputError("reading.workbook.empty_sheet", name=excerpt(sheet))
    return Grid([one.values for one in pc.split_pattern(pa.array(columns, pa.string()), "\0")])


def _open_apart(raw: bytes, sheet: str | None, memory: int) -> tuple[list, list[bytes]]:
    """In a process of its own, since Calamine fills the whole rectangle around a sheet's cells."""
    limit = limits()
    shape = limit.max_rows + MARGIN_ROWS, limit.max_columns, limit.max_cells + MARGIN_ROWS
    text_mb = 4 * limit.max_file_mb  # many cells can share one long string
    request = json.dumps([None if sheet is None else str(sheet), *shape, text_mb * MB, memory])
    command = [sys.executable, "-P", str(Path(__file__).with_name("workbook_process.py")), request]
    try:
        done = subprocess.run(command, input=raw, capture_output=True, timeout=_SECONDS)
    except subprocess.TimeoutExpired:
        raise InputError("reading.workbook.slow", limit=_SECONDS) from None
    if any(sign in done.stderr for sign in (b"memory allocation", b"MemoryError", b"Cell limit")):
        raise InputError("reading.workbook.far_cell", limit=limit.max_cells, size=memory // MB)
    if done.returncode:
        cause = next((cause for sign, cause in _CAUSES.items() if sign in done.stderr), "damaged")
        raise InputError(f"reading.workbook.{cause}", limit=text_mb)
    about, *columns = done.stdout.split(b"\xff")  # a byte that UTF-8 never uses
    return json.loads(about), columns


def unpacked_size(raw: bytes) -> int:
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

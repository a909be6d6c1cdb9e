"""The limits on one table."""

from cmeans.limits import MB, limits
from cmeans.text import InputError

MARGIN_ROWS = 1000  # for titles and notes


def check_bytes(size: int) -> None:
    if size > limits().max_file_mb * MB:
        raise InputError("reading.too_large", size=size / MB, limit=limits().max_file_mb)


def check_shape(rows: int, columns: int) -> None:
    limit = limits()
    if columns > limit.max_columns:
        raise InputError("reading.too_many_columns", count=columns, limit=limit.max_columns)
    if rows > limit.max_rows:
        raise InputError("reading.too_many_rows", count=rows, limit=limit.max_rows)
    if rows * columns > limit.max_cells:
        raise InputError("reading.too_many_cells", count=rows * columns, limit=limit.max_cells)


def check_lines(lines: int, columns: int) -> None:
    """Refuse, before any cell is made, what is too large even if every other line is empty."""
    try:
        check_shape(max(0, lines - MARGIN_ROWS) // 2, columns)
    except InputError:
        check_shape(lines, columns)  # the same refusal, with the file's own figures

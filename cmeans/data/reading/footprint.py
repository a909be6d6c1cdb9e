"""The most memory that reading a file takes, known before it is read."""

from cmeans.data.reading.workbook import SIGNATURES
from cmeans.limits import limits

# Measured on the largest tables that the limits allow.
_PER_BYTE, _PER_CELL = 3, 28


def memory_to_read(raw: bytes) -> int:
    if raw.startswith(SIGNATURES):
        return 40 * len(raw)
    cells = len(raw) - len(raw.translate(None, b",;\t|\n <"))
    return _PER_BYTE * len(raw) + _PER_CELL * min(cells, limits().max_cells)

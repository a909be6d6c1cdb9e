"""The most memory that reading a file takes, judged from some of its lines."""

import re
from collections import Counter

from cmeans.data.reading.workbook import SIGNATURES, unpacked_size
from cmeans.limits import MB, limits

# Measured in bytes, with the samples taken from the table as well.
_PER_BYTE, _PER_WIDE_BYTE, _PER_ROW, _PER_CELL = 2.3, 8, 70, 28
# A cell takes more where Python and not Arrow splits it off: in uneven rows, markup and points.
_PER_RAGGED_CELL = 110
_LOOSE_FORMS = {rb"(?i)<(td|cell)": 50, rb"[(\[] *-?[\d.]+ *[, ] *-?\d": 270}
_WORKBOOK, _PER_UNPACKED_BYTE = 96 * MB, 2
_SAMPLED, _LONGEST = 100, 1 << 15
_LINE = re.compile(rb"[\r\n]([^\r\n]{1,%d})" % _LONGEST)


def memory_to_read(raw: bytes) -> int:
    """A workbook may take more, so its reader must be told how much there is."""
    if raw.startswith(SIGNATURES):
        return _WORKBOOK + _PER_UNPACKED_BYTE * unpacked_size(raw)
    places = range(0, len(raw), len(raw) // _SAMPLED + 1)
    found = (_LINE.search(raw, at, at + 2 * _LONGEST) for at in places)
    lines = [line[1] for line in found if line] or [raw[:_LONGEST]]
    widths = [max(len(line.split()), 1 + max(map(line.count, b",;\t|>"))) for line in lines]
    rows = len(raw) * len(lines) / (sum(map(len, lines)) + len(lines))
    cells = min(rows * sum(widths) / len(lines), limits().max_cells)
    ragged = 1 - Counter(widths).most_common(1)[0][1] / len(lines)
    loose = [more for sign, more in _LOOSE_FORMS.items() if re.search(sign, lines[-1])]
    per_cell = _PER_CELL + max(loose, default=_PER_RAGGED_CELL * ragged)
    per_byte = _PER_BYTE if raw.isascii() else _PER_WIDE_BYTE
    return int(per_byte * len(raw) + _PER_ROW * rows + per_cell * cells)

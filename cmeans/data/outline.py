"""What can be said of a table without holding its rows."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from cmeans.data.reading import Table

FIRST_ROWS, LEFT_OUT_ROWS = 5, 3


@dataclass(frozen=True, eq=False)
class Outline:
    excerpt: Table  # only the first rows, some that are left out, and the last
    places: np.ndarray  # where each of those stands among the table's lines
    numbers: np.ndarray  # and its number as a row of data, from 1; a total has 0
    is_used: np.ndarray
    lines: int  # totals included
    rows: int
    used_rows: int
    with_gaps: frozenset[str]  # the columns in which a value is missing

    @classmethod
    def of(cls, table: Table, used: np.ndarray | None) -> Outline:
        """`used` names the rows of `table.frame` that became samples; None stands for all."""
        lines, rows = len(table.cells), len(table.frame)
        is_used, numbers = np.zeros(lines, bool), np.zeros(lines, int)
        is_used[table.kept if used is None else table.kept[used]] = True
        numbers[table.kept] = np.arange(rows) + 1
        left_out = np.flatnonzero(~is_used)[:LEFT_OUT_ROWS]
        places = np.unique([*range(min(FIRST_ROWS, lines)), *left_out, lines - 1])
        kept = np.flatnonzero(numbers[places])
        frame, cells = table.frame.take(numbers[places[kept]] - 1), table.cells.take(places)
        return cls(
            replace(table, frame=frame, cells=cells, kept=kept),
            places,
            numbers[places],
            is_used[places],
            lines,
            rows,
            int(is_used.sum()),
            frozenset(name for name in table.numeric if table.frame[name].hasnans),
        )

    @property
    def cells(self) -> int:
        return self.lines * len(self.excerpt.kinds)

"""Every row of a file as text, before it is known which rows are data."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cmeans.data.reading.sizes import check_lines


@dataclass
class Grid:
    columns: list[pa.Array]  # the rows that have the usual number of cells
    ragged: dict[int, list[str]] = field(default_factory=dict)  # the others, by ascending row
    separator: str | None = None
    declared_header: int | None = None  # the row of names, where the format marks it
    declared_classes: frozenset[int] = frozenset()  # columns that the format calls nominal

    @classmethod
    def of(cls, rows: Sequence[Sequence[str]], declared_header: int | None = None) -> Self:
        check_lines(len(rows), max(map(len, rows)))
        columns = [pa.array(column, pa.string()) for column in zip_longest(*rows, fillvalue="")]
        return cls(columns, declared_header=declared_header)

    @property
    def width(self) -> int:
        return len(self.columns)

    @cached_property
    def _places(self) -> np.ndarray:
        """Where each row stands if the ragged rows are put after the others."""
        even = len(self.columns[0])
        is_ragged = np.zeros(even + len(self.ragged), dtype=bool)
        is_ragged[list(self.ragged)] = True
        return np.where(is_ragged, even + is_ragged.cumsum(), (~is_ragged).cumsum()) - 1

    @cached_property
    def filled(self) -> np.ndarray:
        """The rows that hold anything."""
        empty = np.arange(len(self.columns[0]))
        for column in self.columns:
            empty = empty[np.asarray(pc.equal(pc.utf8_trim_whitespace(column.take(empty)), ""))]
        holds = np.ones(len(self._places), dtype=bool)
        holds[empty] = False
        holds[len(self.columns[0]) :] = [bool("".join(row).strip()) for row in self.ragged.values()]
        return np.flatnonzero(holds[self._places])

    def rows(self, rows: Sequence[int] | np.ndarray) -> list[list[str]]:
        """A few rows, each with as many cells as it was written with."""
        places = self._places[[row for row in rows if row not in self.ragged]]
        cells = zip(*(column.take(places).to_pylist() for column in self.columns), strict=True)
        written = (self.ragged[row] if row in self.ragged else next(cells) for row in rows)
        return [[cell.strip() for cell in row] for row in written]

    def body(self, rows: np.ndarray, width: int) -> list[pa.Array]:
        """The columns of many rows, padded to `width`."""
        places, even = self._places[rows], len(self.columns[0])
        columns = self.columns + [pa.repeat("", even)] * (width - self.width)
        if places.max() < even and places[-1] - places[0] == len(rows) - 1:
            return [column.slice(places[0], len(rows)) for column in columns]
        extras = (
            pa.array([row[j] if j < len(row) else "" for row in self.ragged.values()], pa.string())
            for j in range(width)
        )
        return [pa.concat_arrays(pair).take(places) for pair in zip(columns, extras, strict=True)]

"""A table as it was read."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd

from cmeans.data.reading.decisions import Decision
from cmeans.data.reading.values import as_text
from cmeans.text import Message


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    is_read_table: ClassVar[bool] = True  # by which the engine, which cannot import it, knows one

    frame: pd.DataFrame  # every column, without the rows of totals; numbers have numeric dtypes
    features: list[str]
    label: str | None  # the column of classes
    name: str | None  # the column that names the samples
    groups: list[str]  # other columns with few values, which describe the clusters
    kinds: Mapping[str, str]  # what each column was taken for; see `roles.KINDS`
    units: Mapping[str, str]  # the sign that a column's numbers carry, such as % or $
    cells: (
        pd.DataFrame
    )  # the text as written, totals included, by the file's lines; or a frame's own
    kept: np.ndarray  # where each row of `frame` stands in `cells`
    decisions: Mapping[str, Decision]
    remarks: tuple[Message, ...]  # on single columns and cells

    @property
    def questions(self) -> list[Decision]:
        """The decisions that the file itself does not settle."""
        return [decision for decision in self.decisions.values() if decision.question]

    @property
    def notes(self) -> list[Message]:
        """All that was decided, with what is unclear first."""
        made = self.decisions.values()
        unclear = [decision.question for decision in made if decision.question]
        return [*unclear, *(decision.message for decision in made), *self.remarks]

    @property
    def numeric(self) -> list[str]:
        """The columns that can be features."""
        return list(self.frame.select_dtypes("number").columns)

    @property
    def nbytes(self) -> int:
        return int(self.frame.memory_usage().sum() + self.cells.memory_usage().sum())

    def text(self, column: str) -> pd.Series:
        """A column of `frame` as it was written, so that 007 is not 7."""
        written = as_text(self.cells[column].iloc[self.kept])
        return written.str.strip().reset_index(drop=True)

    def __repr__(self) -> str:
        return f"Table({len(self.frame)} rows, features={self.features}, label={self.label!r})"

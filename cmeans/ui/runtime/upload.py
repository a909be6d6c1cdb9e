"""One uploaded file: its bytes, its table, and the samples that the visitor chose from it."""

from __future__ import annotations

import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pyarrow as pa

from cmeans.data.dataset import Dataset
from cmeans.data.reading import Table, read
from cmeans.data.reading.sizes import MB
from cmeans.data.scaling import rescale
from cmeans.data.selection import select
from cmeans.experiment import Experiment
from cmeans.limits import limits

# Reading takes several times a file's size for a moment. Small files never wait for large ones.
_turns = {large: threading.Semaphore(limits().workers + (not large)) for large in (True, False)}


@dataclass(frozen=True, eq=False)
class Upload:
    """One visitor's file, with all that they chose about it."""

    title: str
    raw: bytes  # kept, so that it can be read another way
    table: Table
    overrides: Mapping[str, Any]  # for `read`
    choices: Mapping[str, Any] = field(default_factory=dict)  # for `select`
    scale_chosen: bool = False  # so that the question about scaling is asked only once
    left_at: Experiment | None = None  # the run on it, when another table took its place
    _scaled: dict[str, Dataset] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, title: str, raw: bytes, **overrides: Any) -> Upload:
        with _turns[len(raw) > MB]:
            table = read(raw, **overrides)
        pa.default_memory_pool().release_unused()
        return cls(title, raw, table, overrides)

    def chosen(self, key: str) -> Any:
        return self.choices.get(key, "drop" if key == "missing" else getattr(self.table, key, None))

    @cached_property
    def samples(self) -> Dataset:
        return select(self.table, **self.choices)

    def scaled(self, scale: str) -> Dataset:
        """The same object on every run of the page, because a new one would have a new `token`."""
        if (dataset := self._scaled.get(scale)) is None:
            self._scaled.clear()
            dataset = self._scaled[scale] = rescale(self.samples, scale)
        return dataset

    @cached_property
    def nbytes(self) -> int:
        """Counting the samples too, raw and scaled, although they may not be made yet."""
        samples = 8 * len(self.table.frame) * len(self.chosen("features"))
        return len(self.raw) + self.table.nbytes + 2 * samples

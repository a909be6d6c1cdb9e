"""One uploaded file, as the server keeps it: compressed, with its outline and its samples.

The table as it was read takes four times the file, so it is let go, and read again for a download
or another choice of columns.
"""

from __future__ import annotations

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import pyarrow as pa

from cmeans.data.dataset import Dataset, TableFile
from cmeans.data.decoding import memory_to_decode
from cmeans.data.footprint import memory_to_read
from cmeans.data.outline import Outline
from cmeans.data.photo import photo_dataset
from cmeans.data.reading import Table, read
from cmeans.data.reading.sizes import check_bytes
from cmeans.data.reading.workbook import SIGNATURES
from cmeans.data.scaling import rescale
from cmeans.data.selection import select
from cmeans.experiment import Experiment
from cmeans.limits import MB
from cmeans.text import InputError, Message
from cmeans.ui.capacity import cache, memory
from cmeans.ui.capacity.errands import errand

WORKBOOK_MORE = 400 * MB
PHOTO_MORE = 16 * MB  # for its small copy


@dataclass(frozen=True)
class File:
    packed: bytes = field(repr=False)
    size: int
    needs: int  # the memory that reading it takes
    token: str = field(default_factory=lambda: secrets.token_hex(12), compare=False)

    @classmethod
    def of(cls, raw: bytes) -> File:
        check_bytes(len(raw))
        return cls(pa.compress(raw, "zstd", asbytes=True), len(raw), memory_to_read(raw))

    def read(self, overrides: Mapping[str, Any]) -> Table:
        """The caller has claimed `needs`. A workbook also gets what is free, for stray cells."""
        raw = pa.decompress(self.packed, self.size, "zstd", asbytes=True)
        more = WORKBOOK_MORE + 2 * self.needs if raw.startswith(SIGNATURES) else 0
        with memory.budget.claim_free(more) as extra:
            return read(raw, self.needs + extra.size, **overrides)


@dataclass(frozen=True, eq=False)
class Upload:
    """One visitor's file, with all that they chose about it."""

    title: str
    file: File
    overrides: Mapping[str, Any]  # for `read`
    choices: Mapping[str, Any]  # for `select`
    outline: Outline
    selected: Dataset | Message  # the samples, or why the choices give none
    scale_chosen: bool = False  # so that the question about scaling is asked only once
    left_at: Experiment | None = None  # the run on it, when another table took its place
    _scaled: dict[str, Dataset] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, title: str, file: File, **overrides: Any) -> Upload:
        with errand(file.needs, is_new_data=file.size > MB) as claim:
            upload = cls(title, file, overrides, {}, *_selection(file.read(overrides), {}))
            claim.left = upload.nbytes
        return upload

    def choosing(self, choices: Mapping[str, Any]) -> Upload:
        with errand(self.file.needs):
            outline, selected = _selection(self.table(), choices)
        return replace(self, choices=choices, outline=outline, selected=selected)

    def table(self) -> Table:
        """The whole of it. The caller has claimed the memory."""
        key = ("table", self.file.token, *self.overrides.items())
        return cache.cached(key, lambda: self.file.read(self.overrides))

    @property
    def needs_to_copy(self) -> int:
        """The memory to read it and write it out again, which takes no samples from it."""
        samples = 8 * self.outline.rows * len(self.excerpt.features)
        return self.file.needs - samples + self.file.size

    @property
    def excerpt(self) -> Table:
        return self.outline.excerpt

    def chosen(self, key: str) -> Any:
        usual = "drop" if key == "missing" else getattr(self.excerpt, key, None)
        return self.choices.get(key, usual)

    def scaled(self, scale: str) -> Dataset:
        """The same object on every run of the page, because a new one would have a new `token`."""
        if isinstance(self.selected, Message):
            raise InputError(self.selected)
        if (dataset := self._scaled.get(scale)) is None:
            self._scaled.clear()
            with errand(0 if scale == "none" else 2 * self.selected.raw.nbytes):
                dataset = rescale(replace(self.selected, file=self._origin), scale)
                self._scaled[scale] = dataset
        return dataset

    @property
    def _origin(self) -> TableFile | None:
        """Pasted text, whose title is a Message, has no file."""
        if isinstance(self.title, Message):
            return None
        return TableFile(self.title, self.overrides, self.chosen("missing"))

    @property
    def nbytes(self) -> int:
        scaled = [dataset.scaled for dataset in list(self._scaled.values())]
        return len(self.file.packed) + cache.weight([self.selected, scaled])


@dataclass(frozen=True, eq=False)
class PhotoUpload:
    """One visitor's photo. There is nothing to choose about it."""

    title: str
    file: bytes = field(repr=False)
    selected: Dataset
    left_at: Experiment | None = None

    @classmethod
    def of(cls, title: str, file: bytes) -> PhotoUpload:
        with errand(memory_to_decode(file) + PHOTO_MORE, is_new_data=len(file) > MB) as claim:
            upload = cls(title, file, photo_dataset(file))
            claim.left = upload.nbytes
        return upload

    @property
    def nbytes(self) -> int:
        return cache.weight(self.selected)


AnyUpload = Upload | PhotoUpload


def _selection(table: Table, choices: Mapping[str, Any]) -> tuple[Outline, Dataset | Message]:
    try:
        samples = select(table, **choices)
    except InputError as error:
        return Outline.of(table, None), error.message
    return Outline.of(table, samples.rows), samples

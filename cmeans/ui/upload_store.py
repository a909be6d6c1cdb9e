"""Where uploads are kept: in memory, under one budget, until a while after their visitors leave."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import pyarrow as pa

from cmeans.data.dataset import Dataset
from cmeans.data.reading import Table, read
from cmeans.data.reading.sizes import MB
from cmeans.data.scaling import rescale
from cmeans.data.selection import select
from cmeans.limits import limits
from cmeans.text import InputError

SWEEP_SECONDS = 5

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
        """The same object on every run of the page, because caches know a dataset by identity."""
        if (dataset := self._scaled.get(scale)) is None:
            self._scaled.clear()
            dataset = self._scaled[scale] = rescale(self.samples, scale)
        return dataset

    @cached_property
    def nbytes(self) -> int:
        """With room for the samples, raw and scaled."""
        samples = 8 * len(self.table.frame) * len(self.chosen("features"))
        return len(self.raw) + self.table.nbytes + 2 * samples


@dataclass(frozen=True, eq=False)
class Owner:
    """A visitor, known by this very object, which only that visitor's session holds."""

    is_present: Callable[[], bool]
    forget: Callable[[], None]  # drops what the session has derived from the upload


class Store:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._lock = threading.RLock()
        # Weak, so that an upload goes at once with a session that Streamlit has ended.
        self._uploads: WeakKeyDictionary[Owner, Upload] = WeakKeyDictionary()
        self._seen: WeakKeyDictionary[Owner, float] = WeakKeyDictionary()

    def get(self, owner: Owner) -> Upload | None:
        return self._uploads.get(owner)

    def check_room(self, owner: Owner, size: int) -> None:
        """Nobody's upload is pushed out for another's."""
        with self._lock:
            others = sum(one.nbytes for key, one in self._uploads.items() if key is not owner)
        budget = limits().uploads_mb
        if size > budget * MB:
            raise InputError("upload.too_heavy", size=size // MB + 1, limit=budget)
        if others + size > budget * MB:
            raise InputError("upload.no_room", limit=budget)

    def put(self, owner: Owner, upload: Upload) -> None:
        with self._lock:
            self.check_room(owner, upload.nbytes)
            self._uploads[owner], self._seen[owner] = upload, self._clock()

    def remove(self, owner: Owner) -> None:
        with self._lock:
            self._uploads.pop(owner, None)
            self._seen.pop(owner, None)

    def sweep(self) -> int:
        """Free the uploads of visitors who would be gone too long by the next sweep."""
        now = self._clock()
        with self._lock:
            self._seen.update({owner: now for owner in self._seen if owner.is_present()})
            patience = max(60 * limits().upload_minutes - SWEEP_SECONDS, 0)
            gone = [owner for owner, seen in self._seen.items() if now - seen > patience]
        for owner in gone:
            self.remove(owner)
            owner.forget()
        return len(gone)

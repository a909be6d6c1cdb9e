"""Where each tab's tables and points are kept: in memory, under one budget, for a while."""

from __future__ import annotations

import secrets
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from itertools import accumulate

from cmeans.data.reading.sizes import MB
from cmeans.experiment import Experiment
from cmeans.limits import limits
from cmeans.text import InputError
from cmeans.ui.upload.store import Upload

SWEEP_SECONDS = 5
RELOAD_SECONDS = 20  # a visitor who is gone for longer is away
AWAY_SHARE = 0.25  # of the budget, for the tables of all who are away
MOST_TABLES = 4  # the one in use, and those before it
HELD_CHARACTERS = 1_000_000


@dataclass(frozen=True)
class Owner:
    """The session that a shelf serves at present."""

    is_present: Callable[[], bool]
    forget: Callable[[], None]  # drops what that session has derived from the shelf


@dataclass(eq=False)
class Shelf:
    """What one browser tab has brought. Only that tab knows the ticket, and no link holds it."""

    owner: Owner
    ticket: str = field(default_factory=lambda: secrets.token_urlsafe(24))
    uploads: tuple[Upload, ...] = ()  # the newest first
    held: dict[str, str] = field(default_factory=dict)  # values too long for a link, by name
    made: dict[str, Experiment] = field(default_factory=dict)  # on the user's own data, by source

    def __bool__(self) -> bool:
        return bool(self.uploads or self.held or self.made)

    def hold(self, name: str, text: str) -> None:
        self.held.pop(name, None)
        self.held[name] = text
        while sum(map(len, self.held.values())) > max(HELD_CHARACTERS, 2 * len(text)):
            del self.held[next(iter(self.held))]

    def note(self, experiment: Experiment, *, cleared: bool = False) -> None:
        """Remember a run on the user's own data. With `cleared`, an empty one means none."""
        source = experiment.source
        if source.points or source.gaussians or (source.name == "upload" and self.uploads):
            self.made[source.name] = experiment
        elif cleared:
            self.made.pop(source.name, None)


def _weight(uploads: Iterable[Upload]) -> int:
    """A duplicated tab shares its tables with the first."""
    return sum({id(upload.table): upload.nbytes for upload in uploads}.values())


class Shelves:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._lock = threading.RLock()
        self._seen: dict[Shelf, float] = {}

    def keep(self, shelf: Shelf) -> None:
        """Let it outlast its session."""
        with self._lock:
            self._seen[shelf] = self._clock()

    def claim(self, ticket: str, owner: Owner) -> Shelf | None:
        """The shelf of a tab that was reloaded, or a copy if that tab is still open."""
        with self._lock:
            shelf = next((one for one in self._seen if one.ticket == ticket), None)
            if shelf is None:
                return None
            if shelf.owner.is_present():
                copied = {"held": dict(shelf.held), "made": dict(shelf.made)}
                shelf = replace(Shelf(owner), uploads=shelf.uploads, **copied)  # type: ignore[arg-type]
            else:
                shelf.owner.forget()
                shelf.owner = owner
            self.keep(shelf)
            return shelf

    def check_room(self, shelf: Shelf, size: int) -> None:
        """A table that a present visitor uses is never pushed out for another's."""
        with self._lock:
            present = [one for one in self._seen if one is not shelf and one.owner.is_present()]
        budget = limits().uploads_mb
        if size > budget * MB:
            raise InputError("upload.too_heavy", size=size // MB + 1, limit=budget)
        if _weight(upload for one in present for upload in one.uploads[:1]) + size > budget * MB:
            raise InputError("upload.no_room", limit=budget)

    def put(self, shelf: Shelf, uploads: Iterable[Upload]) -> None:
        """Replace a shelf's tables, of which the first must fit."""
        uploads = tuple(uploads)[:MOST_TABLES]
        with self._lock:
            if uploads and uploads[0].nbytes > _weight(shelf.uploads[:1]):
                self.check_room(shelf, uploads[0].nbytes)
            shelf.uploads = uploads
            self.keep(shelf)
            self._make_room()

    def _make_room(self) -> None:
        """Earlier tables go first, then those of visitors who have left, the longest gone first."""
        shelves = sorted(self._seen, key=self._seen.__getitem__)
        cuts = [(shelf, kept) for kept in range(MOST_TABLES - 1, 0, -1) for shelf in shelves]
        cuts += [(shelf, 0) for shelf in shelves if not shelf.owner.is_present()]
        for shelf, kept in cuts:
            if len(shelf.uploads) > kept:
                if _weight(u for one in shelves for u in one.uploads) <= limits().uploads_mb * MB:
                    return
                shelf.uploads = shelf.uploads[:kept]
                if not kept:
                    shelf.owner.forget()

    def _surplus(self, shelves: list[Shelf], now: float) -> list[Shelf]:
        """Those away whose tables exceed their share. The last to leave always stays."""
        away = [one for one in shelves if one.uploads and now - self._seen[one] > RELOAD_SECONDS]
        away.sort(key=self._seen.__getitem__, reverse=True)
        weights = accumulate(_weight(shelf.uploads) for shelf in away)
        room = AWAY_SHARE * limits().uploads_mb * MB
        return [shelf for shelf, held in list(zip(away, weights, strict=True))[1:] if held > room]

    def sweep(self) -> int:
        """Empty the shelves of visitors who would be gone too long by the next sweep."""
        now = self._clock()
        with self._lock:
            self._seen.update({shelf: now for shelf in self._seen if shelf.owner.is_present()})
            patience = max(60 * limits().upload_minutes - SWEEP_SECONDS, 0)
            gone = [shelf for shelf, seen in self._seen.items() if now - seen > patience]
            gone += self._surplus([shelf for shelf in self._seen if shelf not in gone], now)
            for shelf in gone:
                del self._seen[shelf]
        tables = sum(len(shelf.uploads) for shelf in gone)
        for shelf in gone:
            shelf.uploads, shelf.held, shelf.made = (), {}, {}
            shelf.owner.forget()
        return tables

"""Where each tab's tables and points are kept: in memory, for a while. A photo is a table here."""

from __future__ import annotations

import secrets
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import accumulate

from cmeans.experiment import Experiment
from cmeans.limits import MB, limits
from cmeans.ui.runtime.upload import AnyUpload

SWEEP_SECONDS = 5
RELOAD_SECONDS = 20  # a visitor who is gone for longer is away
AWAY_BYTES = 128 * MB  # for the tables of all who are away
MOST_TABLES = 4  # the one in use, and those before it
MOST_CHARACTERS = 1_000_000  # of one tab's long values


@dataclass(frozen=True)
class Owner:
    """The Streamlit session that a tab has at present. A reload gives it a new one."""

    is_present: Callable[[], bool]
    forget: Callable[[], None]  # drops what that session has computed from the tab's data


@dataclass(eq=False)
class TabData:
    """What one browser tab has brought. Only that tab knows the ticket, and no link holds it."""

    owner: Owner
    ticket: str = field(default_factory=lambda: secrets.token_urlsafe(24))
    uploads: tuple[AnyUpload, ...] = ()  # the newest first
    long_values: dict[str, str] = field(default_factory=dict)  # too long for a link, by name
    own_runs: dict[str, Experiment] = field(default_factory=dict)  # on own data, by its source

    def __bool__(self) -> bool:
        return bool(self.uploads or self.long_values or self.own_runs)

    def keep_long_value(self, name: str, text: str) -> None:
        self.long_values.pop(name, None)
        self.long_values[name] = text
        while sum(map(len, self.long_values.values())) > max(MOST_CHARACTERS, 2 * len(text)):
            del self.long_values[next(iter(self.long_values))]

    def remember_run(self, experiment: Experiment, *, cleared: bool = False) -> None:
        """Keep a run on the user's own data. With `cleared`, empty data erases the kept run."""
        source = experiment.source
        if source.points or source.gaussians or (source.name == "upload" and self.uploads):
            self.own_runs[source.name] = experiment
        elif cleared:
            self.own_runs.pop(source.name, None)


def _weight(uploads: Iterable[AnyUpload]) -> int:
    """In bytes. A table counts once, although a duplicated tab shares it with the first."""
    return sum({id(upload.selected): upload.nbytes for upload in uploads}.values())


class Storage:
    """The data of all tabs."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._lock = threading.RLock()
        self._last_seen: dict[TabData, float] = {}

    def keep(self, tab: TabData) -> None:
        """Store it, so that it outlasts its session."""
        with self._lock:
            self._last_seen[tab] = self._clock()

    def claim(self, ticket: str, owner: Owner) -> TabData | None:
        """The data of a tab that was reloaded, or a copy if that tab is still open."""
        with self._lock:
            tab = next((one for one in self._last_seen if one.ticket == ticket), None)
            if tab is None:
                return None
            if tab.owner.is_present():
                tab = TabData(
                    owner,
                    uploads=tab.uploads,
                    long_values=dict(tab.long_values),
                    own_runs=dict(tab.own_runs),
                )
            else:
                tab.owner.forget()
                tab.owner = owner
            self.keep(tab)
            return tab

    def put(self, tab: TabData, uploads: Iterable[AnyUpload]) -> None:
        """Replace a tab's tables."""
        with self._lock:
            tab.uploads = tuple(uploads)[:MOST_TABLES]
            self.keep(tab)

    def evictable(self) -> int:
        """The bytes of all tables but those that present visitors use."""
        with self._lock:
            tabs = list(self._last_seen)
        return _weight(one for tab in tabs for one in tab.uploads[tab.owner.is_present() :])

    def evict_absent(self, size: int) -> bool:
        """Drop about so many bytes of the tables of those who have left, the longest gone first.

        Like `evict_earlier`, it returns whether there were any.
        """
        with self._lock:
            tabs = [tab for tab in self._oldest_first() if not tab.owner.is_present()]
            return self._evict([(tab, 0) for tab in tabs], size)

    def evict_earlier(self, size: int) -> bool:
        """Drop the tables that visitors used before their present one, the earliest first."""
        with self._lock:
            counts = range(MOST_TABLES - 1, 0, -1)
            return self._evict([(tab, n) for n in counts for tab in self._oldest_first()], size)

    def _oldest_first(self) -> list[TabData]:
        return sorted(self._last_seen, key=self._last_seen.__getitem__)

    def _evict(self, cuts: list[tuple[TabData, int]], size: int) -> bool:
        """Each cut is a tab, and how many tables it keeps."""
        freed = 0
        for tab, kept in cuts:
            if freed < size and len(tab.uploads) > kept:
                freed += _weight(tab.uploads[kept:])
                tab.uploads = tab.uploads[:kept]
                if not kept:
                    tab.owner.forget()
        return freed > 0

    def _surplus(self, tabs: list[TabData], now: float) -> list[TabData]:
        """The tabs that are away and do not fit into AWAY_BYTES. The last to leave always fits."""
        away = [one for one in tabs if one.uploads and now - self._last_seen[one] > RELOAD_SECONDS]
        away.sort(key=self._last_seen.__getitem__, reverse=True)
        weights = accumulate(_weight(tab.uploads) for tab in away)
        return [tab for tab, held in list(zip(away, weights, strict=True))[1:] if held > AWAY_BYTES]

    def sweep(self) -> int:
        """Empty the tabs that would be gone too long by the next sweep. Counts their tables."""
        now = self._clock()
        with self._lock:
            self._last_seen.update({tab: now for tab in self._last_seen if tab.owner.is_present()})
            patience = max(60 * limits().upload_minutes - SWEEP_SECONDS, 0)
            gone = [tab for tab, seen in self._last_seen.items() if now - seen > patience]
            gone += self._surplus([tab for tab in self._last_seen if tab not in gone], now)
            for tab in gone:
                del self._last_seen[tab]
        tables = sum(len(tab.uploads) for tab in gone)
        for tab in gone:
            tab.uploads, tab.long_values, tab.own_runs = (), {}, {}
            tab.owner.forget()
        return tables

"""A few places, and a line of threads that wait for one."""

from __future__ import annotations

import heapq
import itertools
import threading
from collections.abc import Callable
from time import monotonic

MEANWHILE_SECONDS = 0.25


class Queue:
    """First come, first served, except that each may ask to count as having come a little later.

    So small things overtake large ones, and yet nobody waits for ever.
    """

    def __init__(self, places: int) -> None:
        self._free, self._lock, self._serials = places, threading.Lock(), itertools.count()
        self._line: list[tuple[float, int, threading.Event]] = []

    @property
    def waiting(self) -> int:
        return len(self._line)

    def enter(self, later_by: float = 0.0, meanwhile: Callable[[], object] | None = None) -> None:
        """Wait for a place. `meanwhile` is called now and then."""
        with self._lock:
            if self._free:
                self._free -= 1
                return
            called = threading.Event()
            heapq.heappush(self._line, (monotonic() + later_by, next(self._serials), called))
        while not called.wait(MEANWHILE_SECONDS if meanwhile else None) and meanwhile:
            meanwhile()

    def leave(self) -> None:
        with self._lock:
            if self._line:
                heapq.heappop(self._line)[-1].set()
            else:
                self._free += 1

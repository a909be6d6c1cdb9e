"""Pages are drawn a few at a time.

Python runs one thread at a time, so 200 pages at once would all end late, and hold their memory
together. In line, a click on a page that is already open goes ahead of those that are only opening.
"""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from cmeans.ui.capacity.queues import Queue

OPENING_YIELDS_SECONDS = 120.0
SLOW_SECONDS = 0.5

_pages = Queue(2)
_entered_at: dict[int, float] = {}  # by the thread of each page that holds a place
_this_thread = threading.local()  # `later_by` is None while its page is not inside


def waiting() -> int:
    return _pages.waiting


def is_in_use() -> bool:
    """Whether a page is being drawn."""
    return bool(_entered_at)


@contextmanager
def inside(*, is_opening: bool) -> Iterator[None]:
    _enter(OPENING_YIELDS_SECONDS if is_opening else 0.0)
    try:
        yield
    finally:
        _leave()


@contextmanager
def outside() -> Iterator[None]:
    """Let others in while this page waits. Then it goes on ahead of those that have not begun."""
    later_by = _leave()
    try:
        yield
    finally:
        if later_by is not None:
            _enter(later_by / 2)


def _enter(later_by: float) -> None:
    _pages.enter(later_by, _pass_slow_pages)
    _this_thread.later_by, _entered_at[threading.get_ident()] = later_by, monotonic()


def _leave() -> float | None:
    later_by, _this_thread.later_by = getattr(_this_thread, "later_by", None), None
    _give_up_place(threading.get_ident())
    return later_by


def _give_up_place(thread: int) -> None:
    if _entered_at.pop(thread, None) is not None:
        _pages.leave()


def _pass_slow_pages() -> None:
    """A page that takes long goes on, but no longer keeps the others out."""
    for thread, entered_at in _entered_at.copy().items():
        if monotonic() - entered_at > SLOW_SECONDS:
            _give_up_place(thread)

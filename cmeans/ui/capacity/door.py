"""Pages are drawn a few at a time.

Python runs one thread at a time, so 200 pages at once would all end late, and hold their memory
together. In line, a click on a page that is already open goes ahead of those that are only opening.
"""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from cmeans.ui.capacity.queues import Queue

OPENING_YIELDS_SECONDS = 120.0

_pages = Queue(2)
_this_thread = threading.local()  # `later_by` is None while its page is not inside


def waiting() -> int:
    return _pages.waiting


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
    _pages.enter(later_by)
    _this_thread.later_by = later_by


def _leave() -> float | None:
    later_by, _this_thread.later_by = getattr(_this_thread, "later_by", None), None
    if later_by is not None:
        _pages.leave()
    return later_by

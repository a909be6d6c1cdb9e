"""Pages are drawn a few at a time.

Python runs one thread at a time, so 200 pages at once would all end late, and hold their memory
together. In line, a click on a page that is already open goes ahead of those that are only opening.
"""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from cmeans.ui.runtime.queues import Queue

OPENING_YIELDS_SECONDS = 120.0

_pages = Queue(2)
_this_thread = threading.local()


@contextmanager
def inside(*, is_opening: bool) -> Iterator[None]:
    _pages.enter(OPENING_YIELDS_SECONDS if is_opening else 0.0)
    _this_thread.is_inside = True
    try:
        yield
    finally:
        step_out()


def step_out() -> None:
    """Let the next page in, because this one has something long to wait for."""
    if getattr(_this_thread, "is_inside", False):
        _this_thread.is_inside = False
        _pages.leave()


@contextmanager
def outside() -> Iterator[None]:
    """Step out meanwhile, and then go on ahead of those that have not begun."""
    was_inside = getattr(_this_thread, "is_inside", False)
    step_out()
    try:
        yield
    finally:
        if was_inside:
            _pages.enter()
            _this_thread.is_inside = True

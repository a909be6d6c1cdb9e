"""What is thrown out: in time, and when memory is short."""

from __future__ import annotations

import ctypes
import functools
import threading
import time
from collections.abc import Callable
from contextlib import suppress

import pyarrow as pa

from cmeans.limits import MB
from cmeans.ui.runtime import cache, delivery, session, startup, tab_data
from cmeans.ui.runtime.memory import Evict, budget
from cmeans.ui.runtime.storage import SWEEP_SECONDS

GROWN = 16 * MB  # after so much growth, it is worth asking the allocators for what they can spare
M_ARENA_MAX = -8  # glibc gives threads heaps of their own, whose ends `malloc_trim` cannot free


def _give_back(_short: int = 0) -> None:
    """Allocators keep freed memory for later, and until they return it, it counts as held."""
    pa.default_memory_pool().release_unused()
    with suppress(AttributeError, OSError, TypeError):  # only glibc has this
        ctypes.CDLL(None).malloc_trim(0)


def _freeing(throw_out: Callable[[int], object]) -> Evict:
    """`throw_out` says whether it found anything. It is called until there is room, and a bit."""

    def evict(short: int) -> None:
        goal = budget.measure() - short - GROWN
        while (short := budget.measure() - goal) > 0 and throw_out(short):
            session.finish_closing()
            _give_back()

    return evict


def _keep_house() -> None:
    startup.prepare()
    lowest = 0
    while True:
        if tab_data.storage.sweep():
            session.finish_closing()
            lowest = 0
        cache.expire()
        delivery.withdraw_old()
        if budget.measure() > lowest + GROWN:
            _give_back()
            lowest = budget.measure()
        lowest = min(lowest, budget.measure())
        budget.keep_within()
        time.sleep(SWEEP_SECONDS)


@functools.cache
def begin() -> None:
    """Once for each server."""
    with suppress(AttributeError, OSError, TypeError):
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
    storage = tab_data.storage
    harmless = (session.close_those_who_left, delivery.withdraw_saved, cache.evict)
    budget.harmless = [_give_back, *map(_freeing, harmless)]
    budget.last_resorts = [_freeing(storage.evict_absent), _freeing(storage.evict_earlier)]
    budget.last_resorts_hold = storage.evictable
    threading.Thread(target=_keep_house, name="cmeans-housekeeping", daemon=True).start()

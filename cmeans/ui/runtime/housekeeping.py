"""What is thrown out: in time, and when memory is short."""

from __future__ import annotations

import functools
import gc
import threading
import time
from collections.abc import Callable

from cmeans.limits import MB
from cmeans.ui.capacity import allocator, cache, turns
from cmeans.ui.capacity.memory import Evict, budget
from cmeans.ui.runtime import delivery, session, startup, tab_data
from cmeans.ui.runtime.storage import SWEEP_SECONDS

SPARE = 16 * MB  # so much more is thrown out than is needed, and so much growth is looked into


def _collect(_short: int) -> None:
    """What a page has drawn stays in the cycles of its script's globals."""
    gc.collect()
    allocator.give_back()


def _freeing(throw_out: Callable[[int], object]) -> Evict:
    """`throw_out` says whether it found anything. It is called until there is room, and a bit."""

    def evict(short: int) -> None:
        goal = budget.measure() - short - SPARE
        while (short := budget.measure() - goal) > 0 and throw_out(short):
            session.finish_closing()
            allocator.give_back()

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
        if budget.measure() > lowest + SPARE:
            allocator.give_back()
            lowest = budget.measure()
        lowest = min(lowest, budget.measure())
        budget.keep_within()
        time.sleep(SWEEP_SECONDS)


@functools.cache
def begin() -> None:
    """Once for each server."""
    startup.load_libraries()
    storage = tab_data.storage
    harmless = (session.close_those_who_left, delivery.withdraw_saved, cache.evict)
    budget.harmless = [allocator.give_back, _collect, *map(_freeing, harmless)]
    budget.last_resorts = [_freeing(storage.evict_absent), _freeing(storage.evict_earlier)]
    budget.last_resorts_hold = storage.evictable
    budget.has_work_in_line = turns.in_line
    threading.Thread(target=_keep_house, name="cmeans-housekeeping", daemon=True).start()

"""The one memory budget.

What the server holds is measured, so nothing is overlooked. What work is about to take cannot be
measured yet, so the work first *claims* it. If there is no room, the claim waits for others to end
or has something thrown out (`runtime/housekeeping.py` says what). Only then is it refused.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from time import monotonic
from typing import Self

import psutil

from cmeans.limits import MB
from cmeans.text import InputError
from cmeans.ui.capacity import machine

UNCLAIMED_SHARE = 0.07  # of the budget, for pages and for small work, which claim nothing
SMALL = MB
LOOK_SECONDS = 0.1  # how often a waiting claim asks whether it should give up
EVICT_SECONDS = 0.5  # the least time between two evictions, since each takes a while
LARGE = 48 * MB  # beside other work, a larger claim throws nothing out, and leaves this much free
GROWTH_SECONDS = 0.01
UNNOTICED = 16 * MB  # of growth, which may as well come from other threads

Evict = Callable[[int], object]  # frees about so many bytes, if it can


@dataclass(eq=False)
class Claim:
    budget: Budget
    size: int
    left: int = 0  # how much of it the work leaves behind as its result

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.budget.release(self)


class Budget:
    def __init__(self, limit: int, measure: Callable[[], int]) -> None:
        self.limit, self.measure = int(limit * (1 - UNCLAIMED_SHARE)), measure
        self.when_empty = 0  # what the program itself takes
        self.harmless: Sequence[Evict] = ()  # used whenever a claim does not fit
        self.last_resorts: Sequence[Evict] = ()  # only if they would help, and waiting would not
        self.last_resorts_hold: Callable[[], int] = int  # in bytes
        self.has_work_in_line: Callable[[], object] = bool  # whose end may free memory
        self._changed = threading.Condition()
        self._claimed = 0
        self._held = 0  # by all but the work that has a claim
        self._evicted_at = -EVICT_SECONDS

    def claim(
        self, size: float, give_up: Callable[[], object] = bool, *, spare: float = 0
    ) -> Claim:
        """Wait until `size` bytes fit, and `spare` more. Raises an InputError if they do not.

        While it waits, `give_up` is called again and again.
        """
        size, spare = int(size), int(spare)
        if size + spare < SMALL:
            return Claim(self, 0)
        needed = -(-(size + spare) // MB)
        if size + spare > (most := max(self.limit - self.when_empty, 0)):
            raise InputError("shell.never_fits", size=needed, most=most // MB)
        while True:
            with self._changed:
                if self._make_room(size + spare):
                    self._claimed += size
                    return Claim(self, size)
                free = max(self._room(), 0)
                may_get_better = self._claimed or self.has_work_in_line()
            if not may_get_better or give_up():
                raise InputError("shell.no_memory", size=needed, free=free // MB)
            with self._changed:
                self._changed.wait(LOOK_SECONDS)

    def claim_free(self, most: int) -> Claim:
        """As much of `most` as there is room for just now."""
        with self._changed:
            size = max(0, min(most, self._room()))
            self._claimed += size
            return Claim(self, size)

    def extend(self, claim: Claim, size: int) -> bool:
        """Raise a claim to `size`, if that needs no waiting."""
        with self._changed:
            if size > claim.size:
                if not self._make_room(size - claim.size, can_wait=False):
                    return False
                self._claimed, claim.size = self._claimed + size - claim.size, size
            return True

    def release(self, claim: Claim) -> None:
        if claim.size:
            with self._changed:
                self._claimed -= claim.size
                self._held += min(claim.left, claim.size)
                claim.size = 0
                self._changed.notify_all()

    def keep_within(self) -> None:
        """Call this now and then, because pages and small work add up."""
        with self._changed:
            self._make_room(0)

    def _room(self) -> int:
        """Work may have taken any part of its claim, so a measurement only brackets the rest."""
        now = self.measure()
        self._held = min(max(self._held, now - self._claimed), now)
        return self.limit - self._held - self._claimed

    def _make_room(self, size: int, *, can_wait: bool = True) -> bool:
        if can_wait and self._claimed and size > LARGE:
            return self._room() >= size + LARGE
        if self._room() >= size:
            return True
        too_soon = self._claimed and monotonic() - self._evicted_at < EVICT_SECONDS
        if too_soon or size > self.limit:
            return False
        for evict in self.harmless:
            if (short := size - self._room()) > 0:
                evict(short)
        would_help = not self._claimed and self._room() + self.last_resorts_hold() >= size
        for evict in self.last_resorts if would_help else ():
            if (short := size - self._room()) > 0:
                evict(short)
        self._evicted_at = monotonic()
        return self._room() >= size


class Growth:
    """Follows work that may outgrow its claim, as a long history does."""

    def __init__(self, claim: Claim) -> None:
        self._claim, self._expected, self._grown = claim, claim.size, 0
        self.resume()

    def resume(self) -> None:
        """What was taken while the work paused is not its own."""
        self._measured, self._looked_at = self._claim.budget.measure(), monotonic()

    def fits(self) -> bool:
        """Whether there is room for what it has grown by, twice: parts are joined at the end."""
        if monotonic() - self._looked_at < GROWTH_SECONDS:
            return True
        before = self._measured
        self.resume()
        self._grown += self._measured - before
        excess = self._grown - self._expected
        return excess < UNNOTICED or self._claim.budget.extend(self._claim, self._grown + excess)


_process = psutil.Process()
budget = Budget(machine.memory(), lambda: _process.memory_info().rss)

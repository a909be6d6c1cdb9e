"""Running work, shared by all visitors who ask the same question.

A `Work` computes one answer, and each visitor follows it through a `Waiter` of their own. The work
ends when it has the answer, when its time or the memory is up, or when nobody waits any more.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from dataclasses import dataclass, field
from time import monotonic
from typing import Any, Generic, Literal, TypeVar

from cmeans.limits import limits
from cmeans.text import InputError
from cmeans.ui.capacity import cache, memory
from cmeans.ui.capacity.turns import Turns

T = TypeVar("T")
Ending = Literal["stopped", "timed_out", "no_memory", "dropped"]  # "dropped": nobody waited
ABANDONED_SECONDS = 10.0  # a visitor whose page is silent for so long has left
MEMORY_WAIT_SECONDS = 120
LEAST_SHARE = 0.025  # of the time limit, for work that begins when its page has used the rest

_joinable: dict[Hashable, Work[Any]] = {}  # by question
_lock = threading.Lock()  # guards `_joinable`, and each work's waiters and ending


@dataclass
class Allowance:
    """The working time that is left for all that one page has asked for."""

    seconds: float = field(default_factory=lambda: limits().job_seconds)


@dataclass(frozen=True)
class Cost:
    """What a piece of work will take, and whose time that is."""

    size: float = 0  # about samples × features × clusters × runs
    memory: float = 0  # in bytes, at its peak
    allowance: Allowance = field(default_factory=Allowance)
    in_place: bool = False  # whether it runs in its first asker's thread, and takes no turns
    grows: bool = False  # whether it may outgrow `memory`, as a history does
    abandoned_seconds: float = ABANDONED_SECONDS


class Work(Generic[T]):
    """`compute` gets this object. It calls `pause_or_stop` often, and may `report` what it has.

    Other threads draw a reported value, so `compute` must never change one afterwards.
    """

    def __init__(
        self,
        question: Hashable,
        compute: Callable[[Work[T]], T] | None,
        value: T | None = None,
        fraction: float = 0.0,
        cost: Cost | None = None,
    ) -> None:
        """`value` is a partial result to go on from. With no `compute`, it is the answer.

        The answer to the question None is nobody else's, and is not cached.
        """
        self.question, self.value, self.fraction = question, value, fraction
        self.cost = cost or Cost()
        self.reports = 0
        self.ended_by: Ending | None = None  # if it is cut short
        self.is_cached = compute is None
        self.future: Future[None] = Future()  # done when the work is over; it holds any error
        self.turns = Turns(self.cost.size)
        self._compute = compute
        self._last_seen: dict[Waiter[T], float] = {}
        self._began, self._least_seconds = monotonic(), LEAST_SHARE * limits().job_seconds
        self._growth: memory.Growth | None = None
        if compute is None:
            self.future.set_result(None)

    def report(self, value: T | None, fraction: float) -> None:
        """A new value redraws the pages that wait. With None, only their progress bars move."""
        self.fraction = fraction
        if value is not None:
            self.value = value
            self.reports += 1

    def pause_or_stop(self) -> bool:
        """Whether to stop. This blocks while other work has its turn."""
        if self.cost.in_place:
            return self._check(monotonic() - self._began)
        if self._growth is not None and not self._growth.fits():
            with _lock:
                self._cut_short("no_memory")
        if self.turns.is_due:
            self.cost.allowance.seconds -= self.turns.end_turn()
            self._begin_turn()
        return self._check(self.turns.seconds)

    def _check(self, seconds: float) -> bool:
        """Whether the work is cut short, now that it has had so many seconds."""
        left = self.cost.allowance.seconds - (seconds if self.cost.in_place else 0)
        with _lock:
            if not self.cost.in_place and not self._waiting():
                self._cut_short("dropped")
            if left < 0 and seconds > self._least_seconds:
                self._cut_short("timed_out")
        return self.ended_by is not None

    def _begin_turn(self) -> None:
        self.turns.wait_for_turn()
        if self._growth is not None:
            self._growth.resume()

    def _start(self) -> None:
        if self.cost.in_place:
            self._run()
        else:
            threading.Thread(target=self._run, name="cmeans-work", daemon=True).start()

    def _run(self) -> None:
        try:
            self._compute_and_cache()
        except BaseException as error:
            self.future.set_exception(error)
        else:
            self.future.set_result(None)

    def _compute_and_cache(self) -> None:
        assert self._compute is not None
        try:
            if self.cost.in_place:
                self.value = self._compute(self)
            else:
                self._compute_in_turns(self._compute)
            # The cache comes before `_close`, so that a newcomer finds the work or its answer.
            if self.ended_by is None and self.question is not None:
                self.is_cached = cache.put(self.question, self.value)
        finally:
            with _lock:
                self._close()
                # Sessions linger for minutes, and through this object they would keep the data.
                self._compute, self._last_seen = None, {}
                if self.ended_by == "dropped":
                    self.value = None

    def _compute_in_turns(self, compute: Callable[[Work[T]], T]) -> None:
        def is_dropped() -> bool:
            return self._check(0) and self.ended_by == "dropped"

        self.turns.wait_to_begin()
        try:
            if is_dropped():
                return
            with self.turns.claim(self.cost.memory, MEMORY_WAIT_SECONDS, is_dropped) as claim:
                self._growth = memory.Growth(claim) if self.cost.grows else None
                self._begin_turn()
                self.value = compute(self)
                claim.left = cache.weight(self.value)
        except InputError:
            if self.ended_by != "dropped":
                raise
        finally:
            self.cost.allowance.seconds -= self.turns.finish()

    def _waiting(self) -> set[Waiter[T]]:
        since = monotonic() - self.cost.abandoned_seconds
        return {one for one, seen in self._last_seen.items() if seen >= since}

    def _cut_short(self, reason: Ending) -> None:
        self.ended_by = self.ended_by or reason
        self._close()

    def _close(self) -> None:
        """Let nobody else join."""
        if _joinable.get(self.question) is self:
            del _joinable[self.question]


class Waiter(Generic[T]):
    """One visitor's place at a piece of work. `join` makes one."""

    def __init__(self, work: Work[T]) -> None:
        self._has_stopped = self._has_left = False
        self._follow(work)

    @property
    def ended_by(self) -> Ending | None:
        """As this visitor should be told. After "dropped", they must ask again."""
        # Another's Stop ends the work only if this visitor seemed to have left.
        stopped_by_another = self.work.ended_by == "stopped" and not self._has_stopped
        return "dropped" if self._has_left or stopped_by_another else self.work.ended_by

    def keep_waiting(self) -> None:
        with _lock:
            if self in self.work._last_seen:
                self.work._last_seen[self] = monotonic()

    def leave(self) -> None:
        with _lock:
            self._has_left = True
            self.work._last_seen.pop(self, None)

    def stop(self) -> None:
        """End the work for this visitor alone.

        If others wait, it goes on for them. This visitor then gets a copy that is stopped from the
        outset, so that `compute` only puts in order what has been reported so far.
        """
        with _lock:
            shared = self.work
            if shared.ended_by or self not in shared._last_seen:
                return  # it is over, or about to be
            self._has_stopped = True
            if shared._waiting() <= {self}:
                shared._cut_short("stopped")
                return
            del shared._last_seen[self]
            cost = Cost(memory=shared.cost.memory)
            own = Work(shared.question, shared._compute, shared.value, shared.fraction, cost)
            own.ended_by = "stopped"
            self._follow(own)
        own._start()

    def _follow(self, work: Work[T]) -> None:
        self.work = work
        if not work.future.done():
            work._last_seen[self] = monotonic()


def join(
    question: Hashable,
    compute: Callable[[Work[T]], T],
    cost: Cost,
    *,
    go_on_from: Work[T] | None = None,
) -> Waiter[T]:
    """Wait for the answer to a question: from the cache, from running work, or from new work.

    Whoever goes on from work that was cut short joins no work that is less far along.
    """
    value, fraction = None, 0.0
    if go_on_from is not None and (value := go_on_from.value) is not None:
        fraction = go_on_from.fraction
    with _lock:
        if (answer := cache.get(question)) is not None:
            return Waiter(Work(question, None, answer))
        if (running := _joinable.get(question)) and running.fraction >= fraction:
            return Waiter(running)
        waiter = Waiter(work := Work(question, compute, value, fraction, cost))
        if question is not None:
            _joinable[question] = work
    work._start()
    return waiter

"""Running work, shared by all visitors who ask the same question.

A `Work` computes one answer, and each visitor follows it through a `Waiter` of their own. The work
ends when it has the answer, when its time is up, or when nobody waits any more.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from time import monotonic
from typing import Any, Generic, Literal, TypeVar

from cmeans.limits import limits
from cmeans.ui.runtime import cache
from cmeans.ui.runtime.turns import Turns

T = TypeVar("T")
Ending = Literal["stopped", "timed_out", "dropped"]  # "dropped": nobody waited for it
ABANDONED_SECONDS = 10.0  # a visitor whose page is silent for so long has left
WORK_PER_CORE = 12  # begun and holding memory; later work queues

_threads = ThreadPoolExecutor(WORK_PER_CORE * limits().workers, "cmeans-work")
_joinable: dict[Hashable, Work[Any]] = {}  # by question
_lock = threading.Lock()  # guards `_joinable`, and each work's waiters and ending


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
        *,
        in_place: bool = False,
    ) -> None:
        """`value` is a partial result to go on from. With no `compute`, it is the answer."""
        self.question, self.value, self.fraction = question, value, fraction
        self.in_place = in_place  # whether it runs in its first asker's thread, and takes no turns
        self.reports = 0
        self.ended_by: Ending | None = None  # if it is cut short
        self.is_cached = compute is None
        self.future: Future[None] = Future()  # done when the work is over; it holds any error
        self.turns = Turns()
        self._compute = compute
        self._last_seen: dict[Waiter[T], float] = {}
        self._began, self._allowed_seconds = monotonic(), limits().job_seconds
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
        if not self.in_place:
            self.turns.pause_if_due()
        seconds = monotonic() - self._began if self.in_place else self.turns.seconds
        with _lock:
            if not self.in_place and not self._waiting():
                self._cut_short("dropped")
            if seconds > self._allowed_seconds:
                self._cut_short("timed_out")
        return self.ended_by is not None

    def _start(self) -> None:
        if self.in_place:
            self._run()
        else:
            _threads.submit(self._run)

    def _run(self) -> None:
        try:
            self._compute_and_cache()
        except BaseException as error:
            self.future.set_exception(error)
        else:
            self.future.set_result(None)

    def _compute_and_cache(self) -> None:
        try:
            if not self.in_place:
                self.turns.wait_for_turn()
            self.pause_or_stop()
            if self._compute is not None and self.ended_by != "dropped":
                self.value = self._compute(self)
            # The cache comes before `_close`, so that a newcomer finds the work or its answer.
            self.is_cached = self.ended_by is None and cache.put(self.question, self.value)
        finally:
            self.turns.end_turn()
            with _lock:
                self._close()
                # Sessions linger for minutes, and through this object they would keep the data.
                self._compute, self._last_seen = None, {}
                if self.ended_by == "dropped":
                    self.value = None

    def _waiting(self) -> set[Waiter[T]]:
        now = monotonic()
        return {one for one, seen in self._last_seen.items() if now - seen <= ABANDONED_SECONDS}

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
            own = Work(shared.question, shared._compute, shared.value, shared.fraction)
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
    *,
    in_place: bool = False,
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
        work = _joinable[question] = Work(question, compute, value, fraction, in_place=in_place)
        waiter = Waiter(work)
    work._start()
    return waiter

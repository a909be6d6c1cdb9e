"""Heavy work in the background. Jobs take turns on a few cores, and end when nobody waits."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Generic, TypeVar

from cmeans.limits import limits

T = TypeVar("T")
TURN_SECONDS = 0.1
ABANDONED_SECONDS = 10.0
JOBS_PER_WORKER = 12  # begun and holding memory; later ones queue

_threads = ThreadPoolExecutor(JOBS_PER_WORKER * limits().workers, "cmeans-job")
# An executor's queue is first come, first served, which a semaphore does not promise.
_turns = ThreadPoolExecutor(limits().workers, "cmeans-turn")


class Job(Generic[T]):
    """The work gets its job, polls `should_stop`, and may `report` what it has so far."""

    def __init__(
        self, work: Callable[[Job[T]], T], name: str = "", resumable: bool = False
    ) -> None:
        self.work, self.resumable = work, resumable
        self.name = name  # it outlasts a restart, so that a click on Stop is not lost in one
        self.value: T | None = None
        self.fraction: float | None = None
        self.reports = 0
        self.collected: int | None = None  # the reports that its page has, until it has the result
        self.ended_by: str | None = None  # "stopped", "timed_out" or "dropped", if cut short
        self.future: Future[None] | None = None
        self._wanted_at = self._began = self._turn_began = time.monotonic()
        self._spent, self._allowed = 0.0, limits().job_seconds
        self._turn: threading.Event | None = None

    @property
    def running(self) -> bool:
        return self.future is not None and not self.future.done()

    @property
    def waiting(self) -> bool:
        """Whether most of its time has gone to waiting for other jobs."""
        return self._spent + 2 * TURN_SECONDS < 0.6 * (time.monotonic() - self._began) and (
            self._turn is None
        )

    def start(self) -> Future[None]:
        self.future = _threads.submit(self._run)
        return self.future

    def want(self) -> None:
        self._wanted_at = time.monotonic()

    def stop(self, reason: str = "stopped") -> None:
        if self.running:
            self.ended_by = self.ended_by or reason

    def report(self, value: T | None, fraction: float | None = None) -> None:
        self.fraction = fraction
        if value is not None:
            self.value = value
            self.reports += 1

    def should_stop(self) -> bool:
        """Also where the job gives way to others, so it may block."""
        now = time.monotonic()
        if self._turn is not None and now - self._turn_began > TURN_SECONDS:
            self._end_turn()
            self._take_turn()
        elif self.future is None:
            self._spent = now - self._began
        if self._spent > self._allowed:
            self.ended_by = self.ended_by or "timed_out"
        if self.future is not None and now - self._wanted_at > ABANDONED_SECONDS:
            self.ended_by = self.ended_by or "dropped"
        return self.ended_by is not None

    def _run(self) -> None:
        self._take_turn()
        try:
            self.should_stop()
            if self.ended_by != "dropped":
                self.value = self.work(self)
        finally:
            self._end_turn()
            if self.ended_by == "dropped":
                self.value = None  # its visitor's session may linger for minutes

    def _take_turn(self) -> None:
        granted, over = threading.Event(), threading.Event()

        def hold() -> None:
            granted.set()
            over.wait()

        _turns.submit(hold)
        granted.wait()
        self._turn, self._turn_began = over, time.monotonic()

    def _end_turn(self) -> None:
        if self._turn is not None:
            self._turn.set()
            self._turn = None
            self._spent += time.monotonic() - self._turn_began

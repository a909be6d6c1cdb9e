"""Heavy work takes turns on a few cores, so that short work is never stuck behind long work."""

import threading
from concurrent.futures import ThreadPoolExecutor
from time import monotonic

from cmeans.limits import limits

TURN_SECONDS = 0.1

# A turn is one of these threads, held idle while the work runs in a thread of its own. An
# executor's queue is first come, first served, which a semaphore does not promise.
_cores = ThreadPoolExecutor(limits().workers, "cmeans-turn")


class Turns:
    """The turns of one piece of work."""

    def __init__(self) -> None:
        self.seconds = 0.0  # of the turns that are over
        self._queued_at = self._turn_began = monotonic()
        self._turn_over: threading.Event | None = None  # None between turns

    @property
    def mostly_waiting(self) -> bool:
        """Whether the work waits now, and has lost much of its time to other work."""
        elapsed = monotonic() - self._queued_at
        return self._turn_over is None and self.seconds + 2 * TURN_SECONDS < 0.6 * elapsed

    def wait_for_turn(self) -> None:
        granted, over = threading.Event(), threading.Event()

        def hold() -> None:
            granted.set()
            over.wait()

        _cores.submit(hold)
        granted.wait()
        self._turn_over, self._turn_began = over, monotonic()

    def end_turn(self) -> None:
        if self._turn_over is not None:
            self._turn_over.set()
            self._turn_over = None
            self.seconds += monotonic() - self._turn_began

    def pause_if_due(self) -> None:
        """Once a turn is used up, go to the back of the queue."""
        if monotonic() - self._turn_began > TURN_SECONDS:
            self.end_turn()
            self.wait_for_turn()

"""Heavy work takes turns on the cores, so that short work is never stuck behind long work.

Only a little *new* work is begun at a time, the smallest first. When a class asks together, each
answer is then finished in one go, rather than all of them at the very end. Work that has had half
a second is no longer new, and takes turns with all other long work. That leaves one core to the
pages.
"""

from __future__ import annotations

from collections.abc import Callable
from time import monotonic

from cmeans.ui.capacity import machine, memory
from cmeans.ui.capacity.queues import Queue

TURN_SECONDS = 0.1
NEW_SECONDS = 0.5
SIZE_PER_SECOND = 2_000_000  # new work of this size lets smaller work overtake it for a second
MOST_OVERTAKEN_SECONDS = 30.0

_cores = Queue(machine.cores())
_cores_for_long_work = Queue(max(1, machine.cores() - 1))
_beginners = Queue(machine.cores() + 1)


def in_line() -> int:
    return _beginners.waiting


class Turns:
    """The turns of one piece of work."""

    def __init__(self, size: float) -> None:
        self._later_by = min(size / SIZE_PER_SECOND, MOST_OVERTAKEN_SECONDS)
        self.seconds = 0.0  # of the turns that are over
        self._queued_at = self._turn_began = monotonic()
        self.began_at: float | None = None  # its first turn
        self._is_new = self._has_turn = False
        self._held: list[Queue] = []

    @property
    def mostly_waiting(self) -> bool:
        """Whether the work waits now, and has lost much of its time to other work."""
        elapsed = monotonic() - self._queued_at
        return not self._has_turn and self.seconds + 2 * TURN_SECONDS < 0.6 * elapsed

    @property
    def is_due(self) -> bool:
        """Whether the present turn is used up."""
        return monotonic() - self._turn_began > TURN_SECONDS

    def wait_to_begin(self) -> None:
        _beginners.enter(self._later_by)
        self._is_new = True

    def claim(
        self, size: float, seconds: float, give_up: Callable[[], object] = bool, spare: float = 0
    ) -> memory.Claim:
        """Wait so long for memory at most. Meanwhile other work begins, which may need less."""
        deadline = monotonic() + seconds

        def meanwhile() -> object:
            self._let_another_begin()
            return monotonic() > deadline or give_up()

        return memory.budget.claim(size, meanwhile, spare=spare)

    def _let_another_begin(self) -> None:
        if self._is_new:
            self._is_new = False
            _beginners.leave()

    def wait_for_turn(self) -> None:
        self._held = [_cores_for_long_work, _cores] if self.seconds > NEW_SECONDS else [_cores]
        for queue in self._held:
            queue.enter()
        self._has_turn, self._turn_began = True, monotonic()
        self.began_at = self._turn_began if self.began_at is None else self.began_at

    def end_turn(self) -> float:
        """Returns how long it was."""
        if not self._has_turn:
            return 0.0
        self._has_turn, length = False, monotonic() - self._turn_began
        self.seconds += length
        for queue in self._held:
            queue.leave()
        if self.seconds > NEW_SECONDS:
            self._let_another_begin()
        return length

    def finish(self) -> float:
        self._let_another_begin()
        return self.end_turn()

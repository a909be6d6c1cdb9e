"""How long work learns that it should pause or stop: in Python, and in compiled code."""

import math
import time
from collections.abc import Callable

from cmeans.engine.jit import Callback, Struct, call_python, helper, inline
from cmeans.engine.settings import Setting

ShouldStop = Callable[[], object]
_TIME_LIMIT = Setting("time_limit", float, optional=True)
_NANOSECONDS_BETWEEN_LOOKS = 15_000_000


class Deadline:
    """A caller's `time_limit` and `should_stop`."""

    def __init__(self, time_limit: float | None, should_stop: ShouldStop | None) -> None:
        seconds = _TIME_LIMIT.check(None if time_limit == math.inf else time_limit)
        self._end = math.inf if seconds is None else time.monotonic() + seconds
        self._should_stop = should_stop
        self._stopped = False

    def pause_or_stop(self) -> bool:
        """Whether to stop. It blocks for as long as the caller's `should_stop` does.

        Once it has said yes it always will, but `should_stop` is still called, because a server
        also uses that to let other work have a turn.
        """
        asked = self._should_stop is not None and self._should_stop()
        self._stopped = self._stopped or bool(asked) or time.monotonic() >= self._end
        return self._stopped


class Clock(Struct):
    """Compiled code cannot read the time. It counts its work, and now and then asks Python."""

    pause_or_stop: Callback
    work: int  # in estimated nanoseconds, since it last asked
    stopped: bool  # the last answer
    has_steps: bool  # a stage is never cut off before its first step, so that none is empty
    must_finish: bool  # during work that it would be worse to leave half done

    def follow(self, deadline: Deadline) -> None:
        self.set(pause_or_stop=deadline.pause_or_stop, stopped=deadline.pause_or_stop())


@helper
def _ask(clock: Clock) -> None:
    clock.work, clock.stopped = 0, call_python(clock.pause_or_stop)


@inline
def count_work(clock: Clock, nanoseconds: int) -> None:
    """Note about how long something took. This is where compiled code may pause."""
    clock.work += nanoseconds
    if clock.work > _NANOSECONDS_BETWEEN_LOOKS:
        _ask(clock)


@inline
def time_is_up(clock: Clock) -> bool:
    return clock.stopped and clock.has_steps and not clock.must_finish

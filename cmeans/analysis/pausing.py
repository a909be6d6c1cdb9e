"""How long work is interrupted: it calls `pause_or_stop()` often, and ends once that is true.

The call may block, because a server uses it to let other visitors' work have a turn.
"""

from collections.abc import Callable

PauseOrStop = Callable[[], bool]


def never() -> bool:
    """The default: the work is neither paused nor stopped."""
    return False

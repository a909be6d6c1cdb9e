"""How a long export says how far it is. The call may pause it, or end it by raising."""

from collections.abc import Callable

Progress = Callable[[float], object]  # with the share that is done


def pausing(progress: Progress, share: float) -> Callable[[], bool]:
    """A `pause_or_stop` for work within an export. It never says stop: `progress` raises."""

    def pause() -> bool:
        progress(share)
        return False

    return pause

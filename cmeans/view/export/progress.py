"""How a long export says how far it is. The call may pause it, or end it by raising."""

from collections.abc import Callable

Progress = Callable[[float], object]  # with the share that is done

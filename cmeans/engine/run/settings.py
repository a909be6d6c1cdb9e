"""The settings, as compiled code reads them."""

from collections.abc import Mapping
from typing import Any

from cmeans.engine.jit import Struct

# What becomes of a cluster that has lost all its members.
EMPTY_RULES = ("keep", "farthest", "stop")
KEEP, FARTHEST, STOP = range(len(EMPTY_RULES))


class RunSettings(Struct, read_only=True):
    max_iter: int
    tol: float  # 0 if it is off, as is jc_tol
    jc_tol: float
    empty: int
    online_first_pass: bool  # first_pass="online"
    record_stays: bool

    def prepare(self, settings: Mapping[str, Any], recording: bool) -> None:
        """A setting that the algorithm does not have is off."""
        self.set(
            max_iter=settings["max_iter"],
            tol=settings.get("tol") or 0.0,
            jc_tol=settings.get("jc_tol") or 0.0,
            empty=EMPTY_RULES.index(settings.get("empty", "keep")),
            online_first_pass=settings.get("first_pass") == "online",
            record_stays=recording and settings.get("record_stays"),
        )

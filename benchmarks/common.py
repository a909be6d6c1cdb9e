"""What the benchmarks share: a row of results, and fair timing."""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    case: str
    ours: str
    peer: str = ""
    result: str = ""
    target: str = ""
    met: bool | None = None


def race(*runners: Callable[[], object], rounds: int = 5, budget: float = 4.0) -> list[float]:
    """Each runner's best time in seconds. They take turns, so that noise hits all alike."""
    best = [float("inf")] * len(runners)
    began = time.perf_counter()
    for finished in range(rounds):
        if finished >= 2 and time.perf_counter() - began > budget:
            break
        for index, runner in enumerate(runners):
            start = time.perf_counter()
            runner()
            best[index] = min(best[index], time.perf_counter() - start)
    return best


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def speedup(case: str, ours: float, peer: float, target: float | None = None) -> Row:
    """A row that sets two times side by side."""
    ratio = peer / ours
    goal, met = ("", None) if target is None else (f"{target:g}×", ratio >= target)
    return Row(case, duration(ours), duration(peer), f"{ratio:.1f}×", goal, met)

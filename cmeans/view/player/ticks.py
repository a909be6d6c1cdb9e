"""The numbers along the upright axis of an aside."""

import math

from cmeans.text import number
from cmeans.view.specs.asides import FULL_HEIGHT, TickSpec

MOST_TICKS = 5  # above 0


def ticks_up_to(top: float) -> list[TickSpec]:
    power = 10.0 ** math.floor(math.log10(top / MOST_TICKS))
    gap = next(size * power for size in (1, 2, 5, 10) if top / (size * power) < MOST_TICKS + 1)
    values = [count * gap for count in range(int(top / gap) + 1)]
    return [{"height": FULL_HEIGHT * value / top, "text": number(value)} for value in values]

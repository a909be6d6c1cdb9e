"""The one table of start methods, which drives the API, the menus and the tests."""

import math
from dataclasses import dataclass

WARD_SAMPLES = 2000  # of more, Ward's start takes so many, which the seed picks


@dataclass(frozen=True, kw_only=True)
class StartMethod:
    name: str
    seeded_above: float  # the seed changes the start on more samples than this
    effort: int = 0  # about how many runs of batch it costs
    core: bool = False  # whether it is in the first menu, and not under "More"

    @property
    def is_random(self) -> bool:
        """Whether each run gets another start, on data of any size."""
        return self.seeded_above == 0

    def is_seeded(self, n: int) -> bool:
        return n > self.seeded_above


_ROWS = (
    StartMethod(name="random", seeded_above=0, core=True),
    StartMethod(name="first", seeded_above=math.inf, core=True),
    StartMethod(name="partition", seeded_above=0),
    StartMethod(name="uniform", seeded_above=0),
    StartMethod(name="farthest", seeded_above=0),
    StartMethod(name="k-means++", seeded_above=0, core=True),
    StartMethod(name="greedy-k-means++", seeded_above=0),
    StartMethod(name="ward", seeded_above=WARD_SAMPLES, effort=100),
)
START_METHODS: dict[str, StartMethod] = {row.name: row for row in _ROWS}

"""Where a player stands: its step, what it shows, and how it is zoomed or turned."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

from cmeans.data.synthesis import LARGEST
from cmeans.experiment import Query
from cmeans.experiment.params import Choice, Number, Several
from cmeans.view.player.spec import VIEW_OPTIONS
from cmeans.view.specs.player import PositionSpec

MOST_COLORS = 1_000
_NUMBER = Number(-10 * LARGEST, 10 * LARGEST, float)


class _Zoom:
    """Left, right, bottom and top."""

    def read(self, text: str) -> tuple[float, ...]:
        edges = Several(_NUMBER, 4).read(text)
        if len(edges) != 4 or any(low >= high for low, high in list(pairwise(edges))[::2]):
            raise ValueError(text)
        return edges


class _Camera:
    """Azimuth and elevation in radians, and closeness. The player keeps them within its bounds."""

    def read(self, text: str) -> tuple[float, ...]:
        angles = Several(_NUMBER, 3).read(text)
        if len(angles) != 3:
            raise ValueError(text)
        return angles


@dataclass(frozen=True)
class Position:
    """Its fields are parameters of a link, and None leaves one out."""

    step: int | None = None
    view: tuple[str, ...] | None = None
    zoom: tuple[float, ...] | None = None
    camera: tuple[float, ...] | None = None
    pick: int | None = None

    @classmethod
    def read(cls, query: Query) -> Position:
        return cls(
            query.get("step", Number(0, 2**31), None),
            query.get("view", Several(Choice(VIEW_OPTIONS), len(VIEW_OPTIONS)), None),
            query.get("zoom", _Zoom(), None),
            query.get("camera", _Camera(), None),
            query.get("pick", Number(0, 2**31), None),
        )

    @property
    def options(self) -> PositionSpec:
        """For a link, or for a player's spec."""
        return {
            "step": self.step,
            "view": self.view,
            "zoom": self.zoom,
            "camera": self.camera,
            "pick": self.pick,
        }


def read_colors(query: Query, k: int) -> tuple[int, ...] | None:
    """The palette's place for each cluster, where a run keeps the colors that it had elsewhere."""
    places = query.get("colors", Several(Number(1, MOST_COLORS), MOST_COLORS), ())
    is_whole = len(set(places)) == len(places) >= k
    return tuple(place - 1 for place in places) if is_whole else None


def spell_colors(colors: tuple[int, ...] | None) -> tuple[int, ...] | None:
    """For a link, in which places count from 1."""
    return colors and tuple(place + 1 for place in colors)

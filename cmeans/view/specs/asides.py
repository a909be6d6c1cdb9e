"""The pictures that stand beside a run's plot, and change with its steps."""

from typing import Literal, TypedDict

import numpy as np
from numpy.typing import NDArray

from cmeans.view.specs.pictured import DigitsAside, PhotoAside

FULL_HEIGHT = 65_535  # heights count up to this at the top of an axis; see web/asides/axis.js


class TickSpec(TypedDict):
    height: float
    text: str


class CutSpec(TypedDict):
    height: float | None  # None if no level line parts the merges that were made from the rest
    text: str


class CloseUpSpec(TypedDict):
    zoom: float  # how many times as tall as in the whole tree a merge is drawn
    ticks: list[TickSpec]


class DendrogramSpec(TypedDict):
    """The nodes 0..n−1 are the samples, and merge m makes the node n + m at step m + 1."""

    kind: Literal["dendrogram"]
    title: str
    scales: list[CloseUpSpec]  # the closest first, and the whole tree's last
    pairs: NDArray[np.uint16]  # the two nodes of each of the n − 1 merges
    heights: NDArray[np.uint16]  # of the merges
    ids: NDArray[np.uint16]  # of each node's cluster
    names: list[str]  # of the samples, if they are few
    merges: int  # how many of them the run makes
    cut: CutSpec


class DistancesSpec(TypedDict):
    """How far each sample must reach to be a core sample, from the least up."""

    kind: Literal["distances"]
    title: str
    foot: str
    core: str  # names the samples below the line
    hint: str  # for one who can set ε by a click
    ticks: list[TickSpec]
    top: float  # the distance at the full height
    heights: NDArray[np.float32]
    cores: int  # how many of those are core samples
    line: TickSpec  # at ε


# Its "kind" picks a painter in web/asides/asides.js.
AsideSpec = DendrogramSpec | DistancesSpec | PhotoAside | DigitsAside

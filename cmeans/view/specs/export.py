"""The Export menu, and what the browser is asked to draw for a file."""

from collections.abc import Sequence
from typing import Literal, NotRequired, TypedDict

from cmeans.view.specs.player import PlayerSpec
from cmeans.view.specs.widgets import ChartSpec, GallerySpec, MapSpec


class SubjectSpec(TypedDict):
    """Something to draw out of sight, on white. It gives a picture for each of `steps`, or one."""

    spec: PlayerSpec | ChartSpec | GallerySpec | MapSpec
    width: int  # in CSS pixels
    height: NotRequired[int]  # of a player's picture; the others have their own
    # Of a player: its panels with their legends, its curve, both, or both above the caption.
    part: NotRequired[Literal["plot", "curve", "both", "captioned"]]
    steps: NotRequired[Sequence[int]]


class StudioSpec(TypedDict):
    kind: Literal["studio"]
    id: str  # of the order
    subjects: Sequence[SubjectSpec]
    scale: float
    count: int  # of the pictures
    received: int  # how many of them Python has
    doing: str  # said beside the progress bar
    stop: str


class PicturesDrawn(TypedDict):
    kind: Literal["pictures"]
    first: int
    pictures: list[str]  # PNG files, in Base64


class DrawingEnded(TypedDict):
    kind: Literal["stopped", "failed"]


StudioEvent = PicturesDrawn | DrawingEnded


class OfferSpec(TypedDict):
    name: str
    group: str  # among the menu's words
    label: str
    hint: str
    hasSteps: bool  # whether it takes a range of steps


class ExportSpec(TypedDict):
    """The files that Python makes. The menu adds the pictures of what is on the page."""

    kind: Literal["export"]
    words: dict[str, str]
    offers: list[OfferSpec]
    steps: int  # in the longest run
    mostPictures: int
    more: str  # says where further charts are


class FileOrdered(TypedDict):
    kind: Literal["order"]
    name: str
    link: dict[str, str]  # where the player stands, as query parameters
    first: int
    last: int
    stride: int

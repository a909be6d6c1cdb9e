"""What the small widgets are sent, and what they send back."""

from collections.abc import Sequence
from typing import Any, Literal, NotRequired, TypedDict

import numpy as np
from numpy.typing import NDArray

PlotlyDict = dict[str, Any]  # a trace, a layout, or a part of one


class ChartSpec(TypedDict):
    kind: Literal["chart"]
    label: str  # what a screen reader says
    data: list[PlotlyDict]
    layout: PlotlyDict
    height: int
    clickable: bool


class ChartClicked(TypedDict):
    trace: int
    index: Any  # in the trace: a number, or in a heat map the row and the column
    x: float
    y: float


class MapSpec(TypedDict):
    """A chart of a grid, which the keys can walk. Enter sends a `ChartClicked`, as a click does."""

    kind: Literal["map"]
    chart: ChartSpec
    x: list[float]  # of each column
    y: list[float]  # of each row, from the bottom
    places: NDArray[np.int32]  # row by row, each position's place in `outcomes`, or −1
    outcomes: list[str]
    first: list[int]  # the row and the column where the cursor begins
    keys: str  # how to use them
    unfinished: str  # said of a position that has no outcome yet


class RevealSpec(TypedDict):
    """Scrolls to the fold in which it is mounted, once for each id that is not empty."""

    kind: Literal["reveal"]
    id: str


class CardSpec(TypedDict):
    """A `Card`, with its samples and centers as they are drawn."""

    id: int | str
    labels: NDArray[np.int16]  # the palette's place for each dot
    centers: NDArray[np.float32]
    colors: NDArray[np.int16]
    picture: str | None  # a photo in this card's colors, in place of the dots
    title: str
    lines: Sequence[str]
    badge: str
    highlight: bool
    group: str
    tone: str
    share: float | None
    mark: tuple[str, str] | None


class GallerySpec(TypedDict):
    kind: Literal["gallery"]
    label: str
    layout: Literal["grid", "row"]
    dots: NDArray[np.float32]  # x and y in turn, around 0
    size: list[float]  # their width and height, of which the greater is 1; or a photo's
    cards: list[CardSpec]


class ShareSpec(TypedDict):
    kind: Literal["share"]
    link: str | None
    snippet: str | None  # the HTML of a frame that shows the link's player alone
    words: dict[str, str]


class StepperSpec(TypedDict):
    kind: Literal["stepper"]
    words: dict[str, str]


class FollowSpec(TypedDict):
    kind: Literal["follow"]
    id: str
    file: NotRequired[str]  # its address; without, `id` is the text of a hidden link to a page


class TabSpec(TypedDict):
    """For ui/runtime/tab.js."""

    script: str  # its address
    browsers: str  # the address of view/browsers.js
    lang: str
    offline: str  # said while the script cannot be fetched
    mostBytes: int  # in an upload
    alone: bool  # whether the player has a frame to itself
    session: str
    ticket: str | None  # to the tab's work on the server
    answered: bool  # whether the tab has shown this session a ticket
    waiting: bool  # whether the page lacks something that a ticket could bring back


class TicketShown(TypedDict):
    kind: Literal["ticket"]
    ticket: str


class FileRefused(TypedDict):
    kind: Literal["too_large"]
    name: str
    size: int


TabEvent = TicketShown | FileRefused

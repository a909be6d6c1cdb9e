"""What the sidebar's widgets and the bar above the page are sent, and what they send back."""

from collections.abc import Sequence
from typing import Literal, NotRequired, TypedDict


class DataSpec(TypedDict):
    kind: Literal["data"]
    names: dict[str, str]  # of all sets, in their order
    front: int  # so many are always in sight; the last of them is the visitor's own
    chosen: str
    note: str
    words: dict[str, str]


class MenuSpec(TypedDict):
    name: str
    label: str
    groups: dict[str, dict[str, str]]  # under each heading, or "", the options and their words
    chosen: str
    note: str
    inPlot: NotRequired[str]  # the option that the visitor goes on with in the plot


class MenusSpec(TypedDict):
    kind: Literal["menus"]
    menus: list[MenuSpec]


class BarSpec(TypedDict):
    kind: Literal["bar"]
    title: str
    drawer: str  # what the sidebar holds; empty on a page without one
    label: str  # of the languages
    languages: dict[str, str]
    chosen: str


class ExitSpec(TypedDict):
    kind: Literal["exit"]
    label: str
    params: Sequence[str]  # of the frame's address, which the link leaves out


class Chosen(TypedDict):
    kind: str  # what is chosen: "data", "lang", or a menu's name
    value: str

"""What the browser is asked to draw for a file."""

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

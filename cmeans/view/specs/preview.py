"""What passes between a player and the server, during a drag, about where the run would end."""

from typing import Literal, TypedDict


class PreviewOffer(TypedDict):
    """The player posts each `CenterDragged` to `path`, with the `token` added."""

    path: str  # of the route, from the app's root
    token: str  # this visitor's alone


class CenterPath(TypedDict):
    id: int  # of its cluster
    points: list[list[float]]  # from its first place to its last


class PreviewSpec(TypedDict):
    """The end of the run that a drop would play. Points are in the plot's axes."""

    jc: float
    text: str  # says where it ends
    comparison: str  # with the end of the run on screen
    standing: Literal["lower", "close", "higher"]
    key: str  # says how to read the picture
    ids: list[int]  # of the clusters that are there at the end
    labels: list[int]  # each sample's place in `ids`
    paths: list[CenterPath]  # also of centers that were deleted or merged away
    spreads: list[float]  # a mixture's shapes, as in a frame

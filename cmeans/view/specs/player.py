"""What the player is sent, and what it sends back. Points are in the plot's one to three axes."""

from collections.abc import Sequence
from typing import Literal, NotRequired, TypedDict

import numpy as np
from numpy.typing import NDArray

from cmeans.view.specs.asides import AsideSpec
from cmeans.view.specs.pictured import PhotoSpec, TilesSpec
from cmeans.view.specs.preview import PreviewOffer

Floats = NDArray[np.float32] | NDArray[np.float64]


class TieSpec(TypedDict):
    """A line from the visited sample to a center, labeled with the cost of that choice."""

    center: int
    point: list[float]
    text: str
    chosen: bool


class VisitSpec(TypedDict):
    point: list[float]
    ties: list[TieSpec]


class WaveSpec(TypedDict):
    around: NDArray[np.float64]  # the samples that get a circle, one point after another
    settled: bool  # whether what is in no cluster is now known to be noise


class MergeSpec(TypedDict):
    kept: int | None  # the id of the cluster that has just been formed
    alone: bool  # whether the step is the frame's only one, so that `changed` is what joined


class DensitySpec(TypedDict):
    core: NDArray[np.uint8]  # whether each sample is
    radius: float | None  # ε, where a circle of that radius is true


class MembershipChanges(TypedDict, total=False):
    fuzzy: bool
    shares: NDArray[np.uint8]  # n × k percents, less those of the frame before, modulo 256


class FrameChanges(MembershipChanges):
    """What differs from the frame before. A cluster's id stays when others split or merge.

    Where there can be thousands of clusters, `ids` lists only those that are worth naming.
    """

    ids: NotRequired[list[int]]  # of the clusters, in the order of their centers
    changed: NotRequired[NDArray[np.uint16]]  # the samples with a new cluster; absent means all
    to: NDArray[np.int16] | NDArray[np.int32]  # the id of each one's new cluster, or -1 for none
    majority: NotRequired[NDArray[np.uint8]]  # each cluster's most frequent known class


class FrameSpec(FrameChanges):
    step: int
    iteration: int
    title: str
    text: str
    score: str
    next: str  # what the forward button says
    jc: float | None  # None until the samples are assigned
    value: float | None  # on the curve
    own: NotRequired[bool]  # whether `value` is the algorithm's own criterion, rather than J_c
    short: NotRequired[str]  # `value` in writing, for when it is off the scale
    centers: NDArray[np.float64]  # one point after another; none if the algorithm has none
    sizes: NDArray[np.int32] | None
    cells: bool  # whether Voronoi cells would be true to this step
    visit: NotRequired[VisitSpec]
    spreads: NotRequired[NDArray[np.float64]]  # a mixture's shapes; see player/spreads.py
    merge: NotRequired[MergeSpec]
    wave: NotRequired[WaveSpec]
    count: NotRequired[str]  # of the clusters, for a legend that cannot list them
    keys: NotRequired[list[str]]  # what the legend says of the marks
    paints: NotRequired[list[str]]  # each cluster's #rrggbb, by position, in place of the palette
    widths: NotRequired[NDArray[np.uint8]]  # of the samples, by their chance to be picked next


class RunSpec(TypedDict):
    label: str
    steps: int  # in the history, which may be more than there are frames
    colors: Sequence[int] | None  # the palette's place for each cluster, if not its own
    names: list[str]  # by id, each with its number; "" where the user has given none
    picks: list[FrameSpec]  # how the start came about; their steps are below 0
    frames: list[FrameSpec]
    asides: NotRequired[list[AsideSpec]]
    density: NotRequired[DensitySpec | None]


class FeatureOnAxis(TypedDict):
    """A feature whose values are those of an axis, and so are not sent twice."""

    name: str
    axis: int


class FeatureValues(TypedDict):
    name: str
    data: Floats


class PlotSpec(TypedDict):
    """The samples that are drawn. Each array has an entry for each of them."""

    id: str
    dims: int
    coords: list[Floats]  # an array for each axis
    bounds: list[list[float]]  # the two ends of each axis
    axes: list[str]
    values: list[FeatureOnAxis | FeatureValues]  # shown on hover
    moreValues: str | None  # says how many features are not
    shown: NDArray[np.int32] | None  # indices in the dataset, if only some samples are drawn
    rows: NDArray[np.int32] | None  # rows of the user's table
    names: list[str] | None
    classes: NDArray[np.int16] | None
    classNames: list[str]
    photo: NotRequired[PhotoSpec]  # whose pixels they are
    tiles: NotRequired[TilesSpec]  # each as a small picture


class ScaleSpec(TypedDict):
    range: list[float]
    ceiling: float  # greater values are drawn at this height
    log: bool


class CountAxisSpec(TypedDict):
    most: int
    title: str


class GhostSpec(TypedDict):
    """An earlier run: its faint curve, and the button that brings it back."""

    id: str
    label: str
    hint: str
    x: Sequence[int]
    y: Sequence[float]
    own: bool


class CurveSpec(ScaleSpec):
    title: str
    stepTitle: str
    empty: str  # what it says before its first point
    steps: int
    beside: ScaleSpec | None  # J_c's scale on the right, beside an algorithm's own criterion
    counts: CountAxisSpec | None  # or there, the number of clusters
    ghosts: list[GhostSpec]


class VerdictSpec(TypedDict):
    """What is said at the last step."""

    kind: str  # picks its style
    text: str
    center: NotRequired[int | None]  # the one to blame
    cure: NotRequired[str]  # the label of its button


class PositionSpec(TypedDict):
    """Where the player opens. None leaves the choice to the player."""

    step: int | None
    pick: NotRequired[int | None]  # before step 0, when so many centers are picked
    view: Sequence[str] | None  # the options that are switched on
    zoom: NotRequired[Sequence[float] | None]
    camera: NotRequired[Sequence[float] | None]


class HeadlineSpec(TypedDict):
    lead: str
    rest: str | None  # None leaves it to the player to say what the user can do


class ReachSpec(TypedDict):
    value: float | None  # ε; None while it is still being worked out from the data
    rungs: list[float]  # the values that − and + lead to, rising


class RestartSpec(TypedDict):
    """What the controls for another run count from. With None, a control does not apply."""

    k: int | None
    mostK: int
    seed: int | None
    reach: ReachSpec | None


class Abilities(TypedDict, total=False):
    """What a page adds to a player, which otherwise only plays."""

    headline: HeadlineSpec | None
    restart: RestartSpec
    linked: bool  # its position is kept in the address bar
    movable: bool  # centers can be dragged, or all `k` placed
    k: int
    editable: bool  # points can be drawn
    drawn: bool  # the data is such points
    mode: Literal["place", "edit"]  # to be entered once for each new `request`
    request: int
    autoplay: bool


class Playable(PositionSpec, Abilities):
    """What the player and a lesson's slide have in common."""

    id: str  # the player keeps its step for as long as this stays the same
    lang: str
    words: dict[str, str]
    glossary: dict[str, str]  # by symbol
    plot: PlotSpec
    runs: list[RunSpec]
    chart: CurveSpec
    notes: list[str]
    usualView: Sequence[str]
    options: list[str]  # of the view, as far as they apply
    disputed: NDArray[np.uint16]  # the samples on which compared runs disagree
    layout: Literal["full", "compact"]


class PlayerSpec(Playable):
    kind: Literal["player"]


class CompanionSpec(TypedDict):
    kind: Literal["companion"]
    id: str  # its player's
    report: bool  # whether Python wants to hear of each new position
    address: int  # changes when Python writes the address, so that the player adds its position
    verdict: VerdictSpec | None
    preview: PreviewOffer | None
    ahead: dict[str, NDArray[np.uint8]]  # packed players, by the button that leads to each


class CentersPlaced(TypedDict):
    kind: Literal["place"]
    run: str
    centers: list[list[float]]


class CenterDragged(TypedDict):
    kind: Literal["drag"]
    run: str
    step: int
    center: int
    to: list[float]


class PointsDrawn(TypedDict):
    kind: Literal["points"]
    points: list[list[float]]


class RunRecalled(TypedDict):
    kind: Literal["recall"]
    run: str  # a ghost's id


class KChosen(TypedDict):
    kind: Literal["k"]
    k: int


class ReachChosen(TypedDict):
    kind: Literal["reach"]
    value: float


class StartAsked(TypedDict):
    kind: Literal["restart"]
    seed: int


class SlideTurned(TypedDict):
    kind: Literal["turn"]
    slide: int


class PositionReported(TypedDict):
    kind: Literal["position"]
    run: str
    link: dict[str, str]  # as query parameters
    sample: int | None  # the one last picked in the plot


class CureChosen(TypedDict):
    kind: Literal["cure"]
    run: str


PlayerEvent = (
    CentersPlaced
    | CenterDragged
    | PointsDrawn
    | RunRecalled
    | KChosen
    | ReachChosen
    | StartAsked
    | SlideTurned
)
CompanionEvent = PositionReported | CureChosen

"""What happened at a step, with the numbers that its caption needs."""

from dataclasses import dataclass

from cmeans.engine.transfer import join_factor, leave_factor


@dataclass(frozen=True)
class Assigned:
    changed: int  # how many samples changed cluster


@dataclass(frozen=True)
class Updated:
    shift: float  # the largest move of a center
    empty: tuple[int, ...] = ()  # the clusters with no members
    relocated: tuple[int, ...] = ()  # with empty="farthest", the sample that each went to


@dataclass(frozen=True)
class Visit:
    """A `move` or a `stay`. The sizes and the squared distances are those before the move.

    What belongs to a missing source or target is 0, and so is `stay` for a last member.
    """

    sample: int
    source: int | None  # None in the online first pass
    target: int | None  # at a `stay`, the best other cluster; None if there is no other
    stay: float  # ρ_ii for transfer, d_source for sequential
    go: float  # ρ_il for transfer, d_target for sequential
    n_source: int
    n_target: int
    d_source: float
    d_target: float


@dataclass(frozen=True)
class Swept:
    moves: int


@dataclass(frozen=True)
class Swapped:
    center: int
    tried: int  # since the last kept swap, this one included


@dataclass(frozen=True)
class Shared:
    """A fuzzy `assign`."""

    changed: int  # how many samples now have their largest membership elsewhere
    change: float | None  # the largest change of a membership; None if there were none before


# ISODATA renumbers its clusters, so its events name them by their ids.


@dataclass(frozen=True)
class Deleted:
    clusters: tuple[int, ...]
    sizes: tuple[int, ...]
    min_size: int
    spared: bool  # whether the one that is left was too small as well


@dataclass(frozen=True)
class Cut:
    cluster: int
    new: int
    axis: int
    deviation: float  # along that axis
    reach: float  # the members' mean distance to their center


@dataclass(frozen=True)
class Split:
    cuts: tuple[Cut, ...]
    max_std: float
    overall_reach: float | None  # None with at most k/2 clusters, where it is not asked


@dataclass(frozen=True)
class Pair:
    kept: int  # the larger of the two
    gone: int
    distance: float


@dataclass(frozen=True)
class Merged:
    pairs: tuple[Pair, ...]
    min_distance: float


def visit_event(
    sample: int,
    clusters: tuple[int, int],
    sizes: tuple[int, int],
    distances: tuple[float, float],
    weighted: bool,
) -> Visit:
    """Each pair is (source, target), and a missing cluster is −1."""
    source, target = (None if j < 0 else j for j in clusters)
    stay, go = distances
    if weighted:
        stay, go = leave_factor(sizes[0]) * stay, join_factor(sizes[1]) * go
    return Visit(sample, source, target, stay, go, *sizes, *distances)

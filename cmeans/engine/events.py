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

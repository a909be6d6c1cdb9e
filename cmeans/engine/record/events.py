"""What happened at a step, with the numbers that its caption needs."""

from collections.abc import Callable
from dataclasses import dataclass

# From a cluster's size: a visit's factors on the squared distance, to leave it and to join it.
Factors = Callable[[int], tuple[float, float]]


@dataclass(frozen=True)
class Assigned:
    changed: int  # how many samples changed cluster


@dataclass(frozen=True)
class Updated:
    shift: float  # the largest move of a center
    empty: tuple[int, ...] = ()  # the clusters with no members
    relocated: tuple[int, ...] = ()  # with empty="farthest", the sample that each went to


@dataclass(frozen=True)
class Weighed(Assigned):
    """A mixture's `assign`."""

    rise: float | None  # of the log-likelihood per sample since the last one; None at the first


@dataclass(frozen=True, kw_only=True)
class Refitted(Updated):
    """A mixture's `update`. A component is `empty` if no sample has any share in it."""

    rise: float  # of the log-likelihood per sample


@dataclass(frozen=True)
class Joined:
    """A `merge` of hierarchical clustering. The sizes are those before it."""

    kept: int  # the larger of the two, whose id lives on
    gone: int
    n_kept: int
    n_gone: int
    distance: float  # by the linkage, as in SciPy's matrix
    rise: float  # of J_c


@dataclass(frozen=True)
class Wave:
    """An `open` or a `grow` of DBSCAN."""

    cluster: int
    opener: int  # the core sample that opened the cluster
    number: int  # 0 at the `open`, and then 1, 2, …
    samples: tuple[int, ...]  # those that join now, in row order
    cores: int  # how many of them are core samples
    size: int  # of the cluster, with them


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

    @classmethod
    def of(
        cls,
        sample: int,
        clusters: tuple[int, int],
        sizes: tuple[int, int],
        distances: tuple[float, float],
        factors: Factors,
    ) -> "Visit":
        """Each pair is (source, target), and a missing cluster is −1."""
        source, target = (None if j < 0 else j for j in clusters)
        stay, go = factors(sizes[0])[0] * distances[0], factors(sizes[1])[1] * distances[1]
        return cls(sample, source, target, stay, go, *sizes, *distances)


@dataclass(frozen=True)
class Swept:
    moves: int


@dataclass(frozen=True)
class Swapped:
    center: int
    tried: int  # since the last kept swap, this one included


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

"""J_c, kept up to date by differences for as long as that is accurate, and then summed afresh.

Each difference comes with a *size*: that of the numbers whose rounding went into it.
"""

from cmeans.engine.clock import Clock, count_work
from cmeans.engine.clusters import Clusters, distance_to
from cmeans.engine.jit import Struct, helper, inline
from cmeans.engine.jit.lanes import root

_ROUNDING = 2.0**-52
_ACCURACY = 2e-10
# Up to this many values, J_c is always summed afresh, so that a textbook's 26.5 is 26.5.
_FEW = 128


class Criterion(Struct):
    jc: float
    error: float  # a bound on the rounding error in jc
    # The step in progress: the squared distances of the samples that have changed cluster, …
    before: float
    after: float
    is_first: bool  # whether they had no cluster before
    # … or what the centers that have moved to their means take from J_c, with its size.
    fall: float
    size: float


@inline
def set_jc(criterion: Criterion, jc: float, error: float) -> None:
    criterion.jc, criterion.error = jc, error


@helper
def sum_jc(criterion: Criterion, clusters: Clusters, clock: Clock) -> None:
    jc = 0.0
    for x in range(clusters.n):
        if clusters.labels[x] >= 0:
            jc += distance_to(clusters, x, clusters.labels[x])
    set_jc(criterion, jc, 0.0)
    count_work(clock, clusters.n * (clusters.d + 2))


@inline
def lower_jc(
    criterion: Criterion, clusters: Clusters, clock: Clock, fall: float, size: float
) -> None:
    before = criterion.jc
    set_jc(criterion, before - fall, criterion.error + _ROUNDING * (before + 2 * size))
    if not criterion.error <= _ACCURACY * criterion.jc or clusters.n * clusters.d <= _FEW:
        sum_jc(criterion, clusters, clock)
    if fall >= 0:
        criterion.jc = min(criterion.jc, before)


@inline
def note_new_label(criterion: Criterion, clusters: Clusters, x: int, j: int) -> None:
    """Sample x is about to join cluster j, while the centers stay."""
    if clusters.labels[x] < 0:
        criterion.is_first = True
    else:
        criterion.before += distance_to(clusters, x, clusters.labels[x])
    criterion.after += distance_to(clusters, x, j)


@inline
def apply_new_labels(criterion: Criterion, clusters: Clusters, clock: Clock, count: int) -> None:
    before, after = criterion.before, criterion.after
    if criterion.is_first:
        set_jc(criterion, after, 0.0)
    elif count:
        lower_jc(criterion, clusters, clock, before - after, before * root(count + clusters.d))
    criterion.before, criterion.after, criterion.is_first = 0.0, 0.0, False


@inline
def note_new_mean(criterion: Criterion, clusters: Clusters, j: int, squared_shift: float) -> None:
    """About their mean, the error of n_j members is less by n_j · ‖shift‖²."""
    fall = clusters.sizes[j] * squared_shift
    criterion.fall += fall
    criterion.size += root(squared_shift) * clusters.sums.magnitudes[j] + fall


@inline
def apply_new_means(criterion: Criterion, clusters: Clusters, clock: Clock) -> None:
    lower_jc(criterion, clusters, clock, criterion.fall, criterion.size)
    criterion.fall = criterion.size = 0.0

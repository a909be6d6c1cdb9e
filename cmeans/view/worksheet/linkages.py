"""The distance between two clusters under each linkage: how it is measured, and how written."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from cmeans.engine import Step

_AT_ONCE = 250_000  # distances


@dataclass(frozen=True, kw_only=True)
class Linkage:
    meaning: str  # D_pq, in TeX
    rule: str  # D_rs from the old distances, in TeX (Lance and Williams)
    # The same with the numbers put in: {ps}, {qs} and {pq} are distances, {p}, {q}, {r} and {s}
    # sizes, and {p_s}, {q_s} and {r_s} sums of two sizes.
    worked: str
    over_members: np.ufunc | None = None  # what it takes of the distances between all members
    # Else it is the distance between the means. Either is multiplied by this, of the two sizes.
    factor: Callable[[np.ndarray, np.ndarray], np.ndarray | float] = lambda a, b: 1.0


_OVER = r"_{x \in p,\, y \in q} \lVert x - y \rVert"
LINKAGES = {
    "ward": Linkage(
        meaning=r"\sqrt{\frac{2 n_p n_q}{n_p + n_q}} \lVert z_p - z_q \rVert",
        rule=r"\sqrt{\frac{(n_p + n_s) D_{ps}^2 + (n_q + n_s) D_{qs}^2 - n_s D_{pq}^2}{n_r + n_s}}",
        worked="√[({p_s} × {ps}² + {q_s} × {qs}² − {s} × {pq}²) / {r_s}]",
        factor=lambda a, b: np.sqrt(2 * a * b / (a + b)),
    ),
    "single": Linkage(
        meaning=rf"\min{_OVER}",
        rule=r"\min(D_{ps},\, D_{qs})",
        worked="min({ps}, {qs})",
        over_members=np.minimum,
    ),
    "complete": Linkage(
        meaning=rf"\max{_OVER}",
        rule=r"\max(D_{ps},\, D_{qs})",
        worked="max({ps}, {qs})",
        over_members=np.maximum,
    ),
    "average": Linkage(
        meaning=rf"\frac{{1}}{{n_p n_q}} \sum{_OVER}",
        rule=r"\frac{n_p D_{ps} + n_q D_{qs}}{n_r}",
        worked="({p} × {ps} + {q} × {qs}) / {r}",
        over_members=np.add,
        factor=lambda a, b: 1 / (a * b),
    ),
    "centroid": Linkage(
        meaning=r"\lVert z_p - z_q \rVert",
        rule=r"\sqrt{\frac{n_p D_{ps}^2 + n_q D_{qs}^2}{n_r} - \frac{n_p n_q D_{pq}^2}{n_r^2}}",
        worked="√[({p} × {ps}² + {q} × {qs}²) / {r} − {p} × {q} × {pq}² / {r}²]",
    ),
}


def terms_needed(linkage: Linkage, state: Step, clusters: np.ndarray) -> int:
    """The cost of `distances`, in differences of two numbers."""
    if linkage.over_members is None:
        return len(clusters) * state.centers.size
    return int(state.sizes[clusters].sum()) * len(state.labels) * state.centers.shape[1]


def distances(linkage: Linkage, X: np.ndarray, state: Step, clusters: np.ndarray) -> np.ndarray:
    """From each of `clusters` to every cluster of `state`. That to itself means nothing."""
    from scipy.spatial.distance import cdist

    factors = linkage.factor(state.sizes[clusters, None], state.sizes)
    if (reduce := linkage.over_members) is None:
        return cdist(state.centers[clusters], state.centers) * factors
    order, ends = np.argsort(state.labels, kind="stable"), np.cumsum(state.sizes)
    ordered, starts = X[order], ends - state.sizes
    found = np.empty((len(clusters), len(ends)))
    for row, j in zip(found, clusters, strict=True):
        members = ordered[starts[j] : ends[j]]
        blocks = np.array_split(members, min(len(members), len(members) * len(X) // _AT_ONCE + 1))
        to_samples = reduce.reduce([reduce.reduce(cdist(block, ordered)) for block in blocks])
        row[:] = reduce.reduceat(to_samples, starts)
    return found * factors


def nearest_pairs(
    linkage: Linkage, X: np.ndarray, state: Step, count: int
) -> list[tuple[float, int, int]]:
    """The least distances, each with its two clusters. The matrix is never held whole."""
    k, found = len(state.sizes), []
    for clusters in np.array_split(np.arange(k), k * k // _AT_ONCE + 1):
        block = distances(linkage, X, state, clusters)
        block[clusters[:, None] <= np.arange(k)] = np.inf
        least = np.argpartition(block, min(count, block.size - 1), axis=None)[:count]
        for row, j in zip(*np.unravel_index(least, block.shape), strict=True):
            found.append((float(block[row, j]), int(j), int(clusters[row])))
    return [pair for pair in sorted(found)[:count] if pair[0] < np.inf]

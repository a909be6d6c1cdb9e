"""Which features set a cluster apart, if any do."""

from __future__ import annotations

import numpy as np

from cmeans.analysis.profiles import Profile

FAR = 0.5  # standard deviations between a cluster's mean and that of all other samples
NONE = 1e-9  # a smaller difference is only rounding
# The chance that a member lies on the same side of an outsider as the cluster's mean does.
MOSTLY, NEARLY_ALWAYS = 0.6, 0.85


def traits(found: Profile, cluster: int) -> np.ndarray:
    """The features in which a cluster is high or low, the one farthest from the mean first.

    Means alone mislead on skewed columns such as money. One large value lifts its cluster's mean,
    so the members must mostly agree. It also widens the spread until no gap looks large, so a gap
    counts too if the members nearly always agree.
    """
    outside = 1 - found.sizes[cluster] / found.sizes.sum()
    differences, outranks = found.differences[cluster], found.outranks[cluster]
    agreement = np.where(differences > 0, outranks, 1 - outranks)
    is_far = np.abs(differences) >= FAR * outside
    counts = (agreement >= np.where(is_far, MOSTLY, NEARLY_ALWAYS)) & (np.abs(differences) > NONE)
    order = by_difference(found, cluster)
    return order[counts[order]]


def by_difference(found: Profile, cluster: int) -> np.ndarray:
    """All features, the farthest from the overall mean first. Ties keep the table's order."""
    return np.argsort(-np.abs(found.differences[cluster]).round(9), kind="stable")


def means_outside(found: Profile, cluster: int) -> np.ndarray:
    """Of the samples in all other clusters."""
    others = (found.sizes > 0) & (np.arange(len(found.sizes)) != cluster)
    return found.sizes[others] / found.sizes[others].sum() @ found.means[others]

"""One sentence on what sets a cluster apart, in the original units."""

from __future__ import annotations

import numpy as np

from cmeans.analysis.profiles import Profile
from cmeans.analysis.traits import FAR, NONE, by_difference, means_outside, traits
from cmeans.data.dataset import Dataset
from cmeans.text import Message, apart
from cmeans.view.projection import short_name

MOST_TRAITS = 3


def digits_of(found: Profile) -> np.ndarray:
    """For each feature: three, and more where it lies so far from 0 that three would be alike."""
    farness = np.abs(found.mean) / np.where(found.spread > 0, found.spread, np.inf)
    return 3 + np.log10(np.maximum(farness / 2, 1)).astype(int)


def overall_means(found: Profile) -> np.ndarray:
    """For reading. A feature that was centered and then rounded has the mean 0, not 2e−06."""
    is_centered = (np.nanmin(found.means, axis=0) < 0) & (np.nanmax(found.means, axis=0) > 0)
    return np.where(is_centered & (np.abs(found.mean) < found.spread / 1000), 0.0, found.mean)


def phrases(dataset: Dataset, found: Profile, cluster: int) -> dict[int, Message]:
    """Such as "high Income", by feature. A trait that is faint beside the first is left out."""
    features = traits(found, cluster)[:MOST_TRAITS]
    differences = found.differences[cluster, features]
    return {
        feature: Message(
            f"result.says.{'high' if by > 0 else 'low'}", name=short_name(dataset, feature)
        )
        for feature, by in zip(features.tolist(), differences, strict=True)
        if abs(by) >= abs(differences[0]) / 3
    }


def sentence(dataset: Dataset, found: Profile, cluster: int) -> Message:
    size, total = found.sizes[cluster], found.sizes.sum()
    if size in (0, total):
        return Message("result.says.whole" if size else "result.says.empty")
    # A cluster that holds most of the samples is most of the overall mean too.
    against = "others" if 2 * size > total else "overall"
    reference = means_outside(found, cluster) if against == "others" else overall_means(found)
    digits = digits_of(found)

    def values(feature: int, wording: str = against) -> Message:
        own, other = apart(found.means[cluster, feature], reference[feature], int(digits[feature]))
        return Message(f"result.says.{wording}", own=own, other=other)

    parts = [
        Message("result.says.trait", phrase=said, values=values(f, "next" if place else against))
        for place, (f, said) in enumerate(phrases(dataset, found, cluster).items())
    ]
    if parts:
        return Message("result.says.traits", count=int(size), traits=_listed(*parts))
    feature = int(by_difference(found, cluster)[0])
    farthest = abs(found.differences[cluster, feature])
    key = "equal" if farthest < NONE else "average" if farthest < FAR else "mixed"
    facts = {"count": dataset.d, "name": short_name(dataset, feature), "values": values(feature)}
    return Message(f"result.says.{key}", **facts)


def _listed(first: Message, second: Message | None = None, third: Message | None = None) -> Message:
    key = "result.says.three" if third else "result.says.two"
    return Message(key, first=first, second=second, third=third) if second else first

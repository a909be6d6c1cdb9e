"""One sentence on what sets a cluster apart, in the original units."""

from __future__ import annotations

import numpy as np

from cmeans.analysis.profiles import Profile
from cmeans.analysis.traits import FAR, by_difference, means_outside, traits
from cmeans.data.dataset import Dataset
from cmeans.text import Message, apart

MOST_TRAITS = 3


def digits_of(found: Profile) -> np.ndarray:
    """For each feature: three, and more where it lies so far from 0 that three would be alike."""
    farness = np.abs(found.mean) / np.where(found.spread > 0, found.spread, np.inf)
    return 3 + np.log10(np.maximum(farness / 2, 1)).astype(int)


def told_traits(found: Profile, cluster: int) -> list[int]:
    """Those that the sentence names. One that is faint beside the first would only blur it."""
    features = traits(found, cluster)[:MOST_TRAITS]
    sizes = np.abs(found.differences[cluster, features])
    return features[sizes >= sizes.max(initial=0) / 3].tolist()


def sentence(dataset: Dataset, found: Profile, cluster: int) -> Message:
    size, total = found.sizes[cluster], found.sizes.sum()
    if size in (0, total):
        return Message("result.says.whole" if size else "result.says.empty")
    # A cluster that holds most of the samples is most of the overall mean too.
    against = "others" if 2 * size > total else "overall"
    reference = means_outside(found, cluster) if against == "others" else found.mean
    digits = digits_of(found)

    def facts(feature: int) -> dict[str, str]:
        values = apart(found.means[cluster, feature], reference[feature], int(digits[feature]))
        return {"name": dataset.features[feature], "own": values[0], "other": values[1]}

    parts = [
        Message(
            f"result.says.{'high' if found.differences[cluster, feature] > 0 else 'low'}",
            name=dataset.features[feature],
            values=Message(f"result.says.{'next' if place else against}", **facts(feature)),
        )
        for place, feature in enumerate(told_traits(found, cluster))
    ]
    if parts:
        return Message("result.says.traits", count=int(size), traits=_listed(*parts))
    feature = int(by_difference(found, cluster)[0])
    if abs(found.differences[cluster, feature]) < FAR:
        return Message("result.says.average", count=dataset.d, name=dataset.features[0])
    values = Message(f"result.says.{against}", **facts(feature))
    return Message("result.says.mixed", name=dataset.features[feature], values=values)


def _listed(first: Message, second: Message | None = None, third: Message | None = None) -> Message:
    key = "result.says.three" if third else "result.says.two"
    return Message(key, first=first, second=second, third=third) if second else first

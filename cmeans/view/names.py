"""The names that a user gives to the clusters of a run."""

from __future__ import annotations

from collections.abc import Sequence

from cmeans.text import Words

Names = Sequence[str]  # by a cluster's id; one that has no name has "", or lies beyond the end


def given_name(names: Names, cluster: int) -> str:
    return names[cluster] if 0 <= cluster < len(names) else ""


def cluster_name(names: Names, cluster: int, t: Words) -> str:
    """ "Cluster 2", or "2 · Regulars". The number stays, because captions and centers go by it."""
    if name := given_name(names, cluster):
        return t("result.named", number=cluster + 1, name=name)
    return t("player.ui.cluster", number=cluster + 1)

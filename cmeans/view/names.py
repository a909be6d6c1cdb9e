"""The names that a user gives to the clusters of a run."""

from __future__ import annotations

from collections.abc import Sequence
from unicodedata import bidirectional, category

from cmeans.text import Words

Names = Sequence[str]  # by a cluster's id; one that has no name has "", or lies beyond the end
LONGEST_NAME = 30  # characters
_TURNING = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")


def given_name(names: Names, cluster: int) -> str:
    return names[cluster] if 0 <= cluster < len(names) else ""


def cluster_name(names: Names, cluster: int, t: Words) -> str:
    """Such as "Cluster 2" or "2 · Regulars". The number stays, since captions go by it."""
    if name := given_name(names, cluster):
        return t("result.named", number=cluster + 1, name=name)
    return t("player.ui.cluster", number=cluster + 1)


def tidy(name: str) -> str:
    """On one line, and without the unseen marks that would turn the text around it."""
    return " ".join("".join(one for one in name if one.isspace() or _is_plain(one)).split())


def _is_plain(letter: str) -> bool:
    return category(letter) not in ("Cc", "Cs") and bidirectional(letter) not in _TURNING

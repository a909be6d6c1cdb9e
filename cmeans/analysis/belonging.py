"""How firmly the samples belong at the end of a run: core, border or noise, or by a membership."""

from __future__ import annotations

import numpy as np

from cmeans.engine import History

KINDS = ("core", "border", "noise")
CORE, BORDER, NOISE = range(3)
_AT_ONCE = 500_000  # memberships; all n × k of them can take hundreds of MB


def has_noise(history: History) -> bool:
    """Whether a label of −1 means noise, and not that a stopped run never came to the sample."""
    return history.core is not None and history.stop_reason == "converged"


def kinds(history: History) -> np.ndarray | None:
    """Each sample's place in KINDS, for a finished run that tells them apart."""
    if history.core is None or not has_noise(history):
        return None
    return np.where(history.core, CORE, np.where(history.labels >= 0, BORDER, NOISE))


def kind_counts(history: History) -> dict[str, np.ndarray]:
    """For such a run, how many core and border samples each cluster has."""
    if (found := kinds(history)) is None:
        return {}
    members = {KINDS[kind]: history.labels[found == kind] for kind in (CORE, BORDER)}
    return {name: np.bincount(labels, minlength=history.k) for name, labels in members.items()}


def largest_memberships(history: History) -> np.ndarray | None:
    """Each sample's, for a run that shares them among the clusters."""
    end, size, parts = history[-1], max(_AT_ONCE // max(history.k, 1), 1), []
    for first in range(0, len(end.labels), size):
        if (shares := end.memberships_of(slice(first, first + size))) is None:
            return None
        parts.append(shares.max(axis=1))
    return np.concatenate(parts)

"""Soft clusters that have ended badly: merged with one another, or collapsed.

With many features, or a large m, J_m can be least where several centers lie in one place. The
run converges there, but its labels then come from differences that mean nothing. A mixture's
components that start in one place never part. And a component that shrinks onto a point or a
plane gains likelihood without describing the data any better.
"""

import sys
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from cmeans.engine.record.track import Model
from cmeans.engine.samples import Samples
from cmeans.text import Message

Groups = tuple[tuple[int, ...], ...]
# Two centers are one if their gap is at most this share of the distance to their nearest sample.
_CLOSE = 0.02
FLOOR = 1e-6  # a mixture's update adds this share of each feature's variance to every covariance


class MergedCentersWarning(UserWarning):
    """A run with memberships has ended with fewer distinct centers than k."""


@dataclass(frozen=True)
class Collapse:
    """A component that in some directions has no more spread than the floor gives it."""

    cluster: int
    directions: int  # in which it does spread: 0 on a point, 1 on a line, 2 on a plane
    features: int  # that are not constant, which is how many directions there are


def collapsed_components(
    model: Model, samples: Samples, settings: Mapping[str, Any]
) -> tuple[Collapse, ...]:
    if model.covariances is None or model.weights is None or not samples.variances.any():
        return ()
    (varying,) = samples.variances.nonzero()
    floors, covariances = FLOOR * samples.variances[varying], model.covariances[:, varying]
    if covariances.ndim == 3:
        roots = np.sqrt(floors)
        spreads = np.linalg.eigvalsh(covariances[:, :, varying] / roots / roots[:, None])
    else:
        spreads = covariances / (floors.mean() if settings["covariance"] == "spherical" else floors)
    # A spread of 1 is the floor's own. With 2, the samples give as much again.
    directions = enumerate((spreads > 2).sum(axis=1).tolist())
    flat = (Collapse(j, count, len(varying)) for j, count in directions if count < len(varying))
    return tuple(collapse for collapse in flat if model.weights[collapse.cluster] > 0)


def merged_centers(X: np.ndarray, model: Model) -> Groups:
    """The groups of two or more centers that no sample can tell apart."""
    centers, groups, free = model.centers, [], np.ones(len(model.centers), bool)
    for j, center in enumerate(centers):
        if not free[j]:
            continue
        free[j] = False
        gaps = np.square(centers - center).sum(axis=1)
        # One sample rules out most pairs, which spares a pass over all of them.
        near = free & (gaps <= _CLOSE**2 * np.square(X[0] - center).sum())
        if near.any() and model.covariances is not None:
            near &= _have_shape_of(model.covariances, j)
        if near.any():
            offsets = X - center
            near &= gaps <= _CLOSE**2 * np.square(offsets, out=offsets).sum(axis=1).min()
            del offsets  # or the next would be made beside it
        if near.any():
            groups.append((j, *np.flatnonzero(near).tolist()))
            free &= ~near
    return tuple(groups)


def _have_shape_of(covariances: np.ndarray, j: int) -> np.ndarray:
    """A narrow component inside a wide one has the same center, and is another cluster."""
    own = scales = covariances[j]
    if own.ndim == 2:
        scales = np.outer(*[np.sqrt(own.diagonal())] * 2)
    return (np.abs(covariances - own) <= _CLOSE * scales).reshape(len(covariances), -1).all(axis=1)


def merged_warning(key: str, settings: Mapping[str, Any], **values: Any) -> Message:
    """The advice is another m where there is one, and else another start."""
    if "m" in settings:
        return Message(f"engine.{key}", m=str(settings["m"]), **values)
    return Message(f"engine.components_{key}", **values)


def distinct_centers(k: int, groups: Groups) -> int:
    return k - sum(len(group) - 1 for group in groups)


def warn_caller(merged: Message | None) -> None:
    """Warn the caller's caller, unless that is this package, which says it on screen."""
    if merged and not sys._getframe(2).f_globals.get("__name__", "").startswith("cmeans."):
        warnings.warn(MergedCentersWarning(merged), stacklevel=3)

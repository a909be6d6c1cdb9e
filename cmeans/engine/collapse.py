"""Fuzzy centers that have merged.

With many features, or a large m, J_m can be least where several centers lie in one place. The
run converges there, but its labels then come from differences that mean nothing.
"""

import sys
import warnings

import numpy as np

from cmeans.text import Message

Groups = tuple[tuple[int, ...], ...]
# Two centers are one if their gap is at most this share of the distance to their nearest sample.
_CLOSE = 0.02


class MergedCentersWarning(UserWarning):
    """A fuzzy run has ended with fewer distinct centers than k."""


def merged_centers(X: np.ndarray, centers: np.ndarray) -> Groups:
    """The groups of two or more centers that no sample can tell apart."""
    groups, free = [], np.ones(len(centers), bool)
    for j, center in enumerate(centers):
        if not free[j]:
            continue
        free[j] = False
        gaps = np.square(centers - center).sum(axis=1)
        # One sample rules out most pairs, which spares a pass over all of them.
        near = free & (gaps <= _CLOSE**2 * np.square(X[0] - center).sum())
        if near.any():
            offsets = X - center
            near &= gaps <= _CLOSE**2 * np.square(offsets, out=offsets).sum(axis=1).min()
            del offsets  # or the next would be made beside it
        if near.any():
            groups.append((j, *np.flatnonzero(near).tolist()))
            free &= ~near
    return tuple(groups)


def distinct_centers(k: int, groups: Groups) -> int:
    return k - sum(len(group) - 1 for group in groups)


def warn_caller(merged: Message | None) -> None:
    """Warn the caller's caller, unless that is this package, which says it on screen."""
    if merged and not sys._getframe(2).f_globals.get("__name__", "").startswith("cmeans."):
        warnings.warn(MergedCentersWarning(merged), stacklevel=3)

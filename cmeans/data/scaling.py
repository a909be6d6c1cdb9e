"""Scales: what is done to the numbers before distances are taken."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from cmeans.data.dataset import Dataset
from cmeans.text import InputError

SCALES = ("none", "zscore", "minmax", "cosine", "correlation")
DOMINANT_SHARE = 0.9


def rescale(dataset: Dataset, scale: str) -> Dataset:
    """The same samples under another scale, always computed from the original units."""
    if scale not in SCALES:
        raise InputError("scaling.unknown", value=scale, choices=SCALES)
    if scale == "none":
        scaled = None
    elif not dataset.n:  # no point has been typed yet
        scaled = dataset.raw
    elif scale in ("cosine", "correlation"):
        scaled = _directions(dataset, scale)
    else:
        origin, unit = _origin_and_unit(dataset.raw, scale)
        scaled = dataset.raw - origin
        scaled /= np.where(unit > 0, unit, 1.0)
    return replace(dataset, scale=scale, scaled=scaled)


def original_units(dataset: Dataset, points: np.ndarray) -> np.ndarray | None:
    """Points of the clustering space in the data's own units. A direction has none."""
    if dataset.scale == "none":
        return np.asarray(points, dtype=float)
    if dataset.scale in ("cosine", "correlation"):
        return None
    origin, unit = _origin_and_unit(dataset.raw, dataset.scale)
    return origin + unit * np.asarray(points, dtype=float)


def dominant_feature(dataset: Dataset) -> tuple[int, float] | None:
    """The feature that holds nearly all of the unscaled variance, and its share."""
    if dataset.scale != "none":
        return None
    spread = _origin_and_unit(dataset.raw, "zscore")[1]
    if np.count_nonzero(spread) < 2:
        return None
    feature = int(spread.argmax())
    share = float(1 / np.square(spread / spread[feature]).sum())
    return (feature, share) if share >= DOMINANT_SHARE else None


def _origin_and_unit(raw: np.ndarray, scale: str) -> tuple[np.ndarray, np.ndarray]:
    low = raw.min(axis=0)
    span = raw.max(axis=0) - low
    if scale == "minmax":
        return low, span
    # The mean and spread are taken of values scaled to 0–1, which cannot overflow. A constant
    # column then has a spread of exactly 0, where rounding would leave a little.
    shares = raw - low  # the one copy, in which the rest is worked out
    shares /= np.where(span > 0, span, 1.0)
    mean = shares.mean(axis=0)
    shares -= mean
    return low + span * mean, span * np.sqrt(np.square(shares, out=shares).mean(axis=0))


def _directions(dataset: Dataset, scale: str) -> np.ndarray:
    """Rows of unit length, so that ‖x − y‖² = 2 (1 − similarity)."""
    needed = 2 if scale == "cosine" else 3  # with fewer, only two directions exist
    if dataset.d < needed:
        raise InputError(f"scaling.too_few.{scale}", count=dataset.d)
    rows = dataset.raw
    if scale == "correlation":
        rows = rows - rows[:, :1]  # makes a constant row exactly 0
        rows -= rows.mean(axis=1, keepdims=True)
    size = np.abs(rows).max(axis=1, keepdims=True)
    if not size.all():
        raise InputError(f"scaling.no_direction.{scale}", sample=dataset.name(int(size.argmin())))
    rows = rows / size
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)

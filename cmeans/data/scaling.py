"""Scales: what is done to the numbers before distances are taken."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from cmeans.data.dataset import Dataset
from cmeans.text import InputError

SCALES = ("none", "zscore", "minmax", "cosine", "correlation")
DOMINANT_SHARE = 0.9
UNLIKE_UNITS = 0.99  # one feature's share of the variance, at ten times the spread of the rest
FEWEST_TO_SCALE = 5  # samples; fewer have no spread to speak of
# The scales that leave only a direction. With fewer features, just two directions exist.
_FEWEST_FEATURES = {"cosine": 2, "correlation": 3}


def rescale(dataset: Dataset, scale: str) -> Dataset:
    """The same samples under another scale, always computed from the original units."""
    if scale not in SCALES:
        raise InputError("scaling.unknown", value=scale, choices=SCALES)
    if dataset.photo is not None:  # red, green and blue have one unit, and a center must be a color
        return dataset
    dataset = replace(dataset, scale=scale, scaled=None, origin_and_unit=None)
    if scale == "none":
        return dataset
    if not dataset.n:  # no point has been typed yet
        return replace(dataset, scaled=dataset.raw)
    if scale in _FEWEST_FEATURES:
        _check_directions(dataset, scale)
    else:
        dataset = replace(dataset, origin_and_unit=_origin_and_unit(dataset.raw, scale))
    return replace(dataset, scaled=scaled_units(dataset, dataset.raw))


def scaled_units(dataset: Dataset, points: np.ndarray) -> np.ndarray:
    """Points in the data's own units, scaled as its samples are. One with no direction is NaN."""
    if dataset.scale in _FEWEST_FEATURES:
        return _directions(points, dataset.scale)
    if dataset.origin_and_unit is None:
        return points
    origin, unit = dataset.origin_and_unit
    scaled = points - origin
    scaled /= np.where(unit > 0, unit, 1.0)
    return scaled


def original_units(dataset: Dataset, points: np.ndarray) -> np.ndarray | None:
    """Points of the clustering space in the data's own units. A direction has none."""
    if dataset.scale in _FEWEST_FEATURES:
        return None
    if dataset.origin_and_unit is None:
        return np.asarray(points, dtype=float)
    origin, unit = dataset.origin_and_unit
    return origin + unit * np.asarray(points, dtype=float)


def original_covariances(dataset: Dataset, covariances: np.ndarray) -> np.ndarray:
    """Likewise for matrices of the first features. Those of directions stay as they are."""
    if dataset.origin_and_unit is None:
        return covariances
    unit = dataset.origin_and_unit[1][: covariances.shape[-1]]
    return covariances * np.outer(unit, unit)


def dominant_feature(dataset: Dataset) -> tuple[int, float] | None:
    """The feature that holds nearly all of the unscaled variance, and its share."""
    if dataset.scale != "none" or dataset.n < FEWEST_TO_SCALE:
        return None
    spread = _origin_and_unit(dataset.raw, "zscore")[1]
    if np.count_nonzero(spread) < 2:
        return None
    feature = int(spread.argmax())
    share = float(1 / np.square(spread / spread[feature]).sum())
    return (feature, share) if share >= DOMINANT_SHARE else None


def has_unlike_units(dataset: Dataset, share: float) -> bool:
    """Whether a dominant feature's share calls for a choice of scale. x, y and z have one unit."""
    return share >= UNLIKE_UNITS and tuple(dataset.features) != ("x", "y", "z")[: dataset.d]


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


def _check_directions(dataset: Dataset, scale: str) -> None:
    if dataset.d < _FEWEST_FEATURES[scale]:
        raise InputError(f"scaling.too_few.{scale}", count=dataset.d)
    has_one = (dataset.raw != (dataset.raw[:, :1] if scale == "correlation" else 0)).any(axis=1)
    if not has_one.all():
        raise InputError(
            f"scaling.no_direction.{scale}", sample=dataset.name(int(has_one.argmin()))
        )


def _directions(rows: np.ndarray, scale: str) -> np.ndarray:
    """Rows of unit length, so that ‖x − y‖² = 2 (1 − similarity)."""
    if scale == "correlation":
        rows = rows - rows[:, :1]  # makes a constant row exactly 0
        rows -= rows.mean(axis=1, keepdims=True)
    with np.errstate(invalid="ignore"):
        rows = rows / np.abs(rows).max(axis=1, keepdims=True)
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)

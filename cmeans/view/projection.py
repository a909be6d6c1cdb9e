"""From the clustering space to the one, two or three axes on screen."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cmeans.data.dataset import Dataset
from cmeans.data.reading.decisions import excerpt
from cmeans.engine.stream import sample_rows
from cmeans.text import Message, joined, percent

MOST_SHOWN = {1: 20_000, 2: 20_000, 3: 5_000}
COMPONENTS = ("pc1", "pc2", "pc3")
# A component is told by the fewest features that hold this share of its squared weights.
_MAINLY, _MOST_TOLD = 0.7, 4
_NO_VARIANCE = 1e-12  # a component with no more than this share points anywhere


def axis_choices(dataset: Dataset) -> tuple[str, ...]:
    """Principal components, and features by their number from 1."""
    components = COMPONENTS[: min(dataset.n, 3)] if dataset.d > 2 else ()
    return (*components, *(str(feature + 1) for feature in range(dataset.d)))


def usual_axes(dataset: Dataset) -> tuple[str, ...]:
    features = tuple(str(feature + 1) for feature in range(dataset.d))
    return features if dataset.d <= 3 else axis_choices(dataset)[:2]


def short_name(dataset: Dataset, feature: int) -> str:
    """For a sentence. A header can be a whole question."""
    name = dataset.features[feature]
    return name if isinstance(name, Message) else excerpt(name)


def axis_name(dataset: Dataset, axis: str) -> str:
    if axis in COMPONENTS:
        return Message("player.component", number=axis[-1])
    return dataset.features[int(axis) - 1]


@dataclass(frozen=True, eq=False)
class Projection:
    """Screen coordinates are ``(point − origin) @ basis + offset``."""

    axes: tuple[str, ...]
    titles: tuple[str, ...]
    origin: np.ndarray  # d
    basis: np.ndarray  # d × axes
    offset: np.ndarray  # axes
    shown: np.ndarray  # the samples that are drawn
    samples: np.ndarray  # their screen coordinates
    extent: np.ndarray  # 2 × axes: the least and greatest coordinates of all samples
    notes: tuple[Message, ...]

    def __call__(self, points: np.ndarray) -> np.ndarray:
        return (points - self.origin) @ self.basis + self.offset

    @cached_property
    def is_whole_plane(self) -> bool:
        """Whether the picture is a line or plane that is the whole clustering space."""
        return len(self.origin) == len(self.axes) <= 2

    def back(self, points: np.ndarray) -> np.ndarray:
        """From the screen to the clustering space, where `is_whole_plane`."""
        return (points - self.offset) @ self.basis.T + self.origin

    def bounds(self, points: np.ndarray | None = None) -> list[list[float]]:
        """A range for each axis, around all samples and any other points on screen."""
        seen = self.extent if points is None else np.vstack([self.extent, points])
        low, high = seen.min(axis=0), seen.max(axis=0)
        widest = float((high - low).max()) or 10.0
        margin = 0.07 * np.where(high > low, high - low, widest)
        margin *= 1.7 if len(self.shown) <= 30 else 1  # room for the samples' names
        return np.column_stack([low - margin, high + margin]).tolist()


def project(dataset: Dataset, axes: tuple[str, ...] = ()) -> Projection:
    X = dataset.X
    axes = axes or usual_axes(dataset)
    origin, basis = np.zeros(dataset.d), np.zeros((dataset.d, len(axes)))
    offset = np.zeros(len(axes))
    titles = [axis_name(dataset, axis) for axis in axes]
    notes, meanings = [], []
    if set(axes) & set(COMPONENTS):
        origin, components, shares = _principal_components(X)
    for position, axis in enumerate(axes):
        if axis in COMPONENTS:
            index = COMPONENTS.index(axis)
            basis[:, position] = components[index]
            if shares[index] > _NO_VARIANCE and dataset.tile is None:
                meanings.append(_made_of(dataset, axis, components[index]))
            share = percent(shares[index], 0)
            titles[position] = Message("player.with_share", axis=titles[position], share=share)
            continue
        feature = int(axis) - 1
        basis[feature, position] = 1
        if dataset.scale != "none":
            scale = Message(f"scaling.name.{dataset.scale}")
            titles[position] = Message("player.with_share", axis=titles[position], share=scale)
        if shift := _shift(X[:, feature]):
            origin[feature] = shift
            sign, size = "−" if shift > 0 else "+", f"{abs(shift):.15g}"
            titles[position] = Message("player.shifted", axis=titles[position], by=f"{sign} {size}")
        else:
            offset[position] = origin[feature]
    if set(axes) & set(COMPONENTS):
        notes += [Message("player.pca", d=dataset.d), *meanings]
    elif len(axes) < dataset.d:
        notes.append(Message("player.projected", d=dataset.d))
    shown, most = np.arange(dataset.n), MOST_SHOWN[len(axes)]
    if dataset.n > most:
        shown = sample_rows(dataset.n, most, 0, "shown")
        notes.append(Message("player.sampled", shown=most, n=dataset.n))
    seen = (X - origin) @ basis + offset
    extent = np.array([seen.min(0), seen.max(0)] if dataset.n else [[0.0] * 2, [10.0] * 2])
    if dataset.photo is not None:
        corners = (255.0 * np.array(list(np.ndindex(2, 2, 2))) - origin) @ basis + offset
        extent = np.array([corners.min(0), corners.max(0)])
        notes += dataset.notes
    notes += dataset.sample_note
    if dataset.credit:  # first, because a small frame has room for one line
        notes.insert(0, dataset.credit)
    frame = (origin, basis, offset)
    return Projection(axes, tuple(titles), *frame, shown, seen[shown], extent, tuple(notes))


def _made_of(dataset: Dataset, axis: str, weights: np.ndarray) -> Message:
    """Which features make a component, the heaviest first. Its heaviest weight is positive."""
    order = np.argsort(-np.abs(weights), kind="stable")
    held = np.cumsum(np.square(weights[order]))
    last = int(np.searchsorted(held, _MAINLY))
    # A feature that weighs nearly as much as one that is named is named too.
    count = np.count_nonzero(np.abs(weights) >= 0.9 * abs(weights[order[last]]))
    told = order[: count if count <= _MOST_TOLD else _MOST_TOLD - 1]
    sides = {"up": told[weights[told] > 0], "down": told[weights[told] < 0]}
    lists = {side: _listed(dataset, found) for side, found in sides.items() if len(found)}
    key = f"{'' if count <= _MOST_TOLD else 'blend.'}{'both' if 'down' in lists else 'rises'}"
    return Message(f"result.axis.{key}", axis=axis_name(dataset, axis), **lists)


def _listed(dataset: Dataset, features: np.ndarray) -> str:
    quoted = [Message("result.axis.name", name=short_name(dataset, one)) for one in features]
    return joined(quoted)


def digits_needed(samples: np.ndarray) -> np.ndarray:
    """For each feature: four, and more where it lies so far from 0 that four would all be alike."""
    spans = np.ptp(samples, axis=0)
    farness = np.abs(samples).max(axis=0) / np.where(spans > 0, spans, np.inf)
    return 4 + np.log10(np.maximum(farness, 1)).astype(int)


def _shift(values: np.ndarray) -> float:
    """A round number to take off an axis that lies far from 0, whose ticks would be unreadable."""
    span = float(np.ptp(values)) if len(values) else 0.0
    if span == 0 or np.abs(values).min() < 1e4 * span:
        return 0.0
    return round(float(values.min()), -math.ceil(math.log10(span)) - 1)


def _principal_components(X: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    from sklearn.decomposition import PCA

    mean = X.mean(axis=0)
    centered = X - mean
    size = max(centered.max(), -centered.min())
    if size == 0:
        return mean, np.eye(3, X.shape[1]), np.zeros(3)
    centered /= size  # in place, as is the fit, since a large table has room for one copy only
    pca = PCA(min(3, *X.shape), copy=False, random_state=0).fit(centered)
    return mean, pca.components_, pca.explained_variance_ratio_

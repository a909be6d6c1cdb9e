"""Partitions of the same samples as clickable thumbnails. web/gallery.js draws them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from cmeans.data.dataset import Photo
from cmeans.engine.stream import sample_rows
from cmeans.view.paints import small_repainted
from cmeans.view.projection import Projection
from cmeans.view.specs.widgets import CardSpec, GallerySpec

MOST_DOTS = 2_500
# The azimuth and elevation at which the camera of web/player/space.js begins.
HOME = (-2.05, 0.4)
STRIP_HEIGHT = 0.3  # of the band over which one-dimensional samples are spread


@dataclass(frozen=True, eq=False)
class Card:
    id: int | str  # what a click sends
    labels: np.ndarray  # of all samples
    centers: np.ndarray  # in the clustering space
    colors: Sequence[int] | np.ndarray | None = None  # the palette's place for each cluster
    title: str = ""
    lines: Sequence[str] = ()
    badge: str = ""
    highlight: bool = False
    group: str = ""  # a heading, shared by neighbors that have the same
    tone: str = ""  # "good", "plain" or "bad": the color of the badge, the heading and the bar
    share: float | None = None  # how much of a bar is filled
    mark: tuple[str, str] | None = None  # a letter and a color, by which other charts name it


def gallery(
    projection: Projection,
    cards: Sequence[Card],
    *,
    label: str,
    layout: Literal["grid", "row"] = "grid",
    photo: Photo | None = None,
) -> GallerySpec:
    """A "grid" wraps, and a "row" scrolls sideways. `label` is what a screen reader says.

    With the `photo` whose pixels the samples are, each card shows that in its own colors.
    """
    dots = dots_of(projection)[: 1 if photo else None]
    flat = _flatten(projection.samples[dots])
    if len(projection.axes) == 1:
        # Steps of the golden ratio spread the dots evenly, in no visible pattern.
        heights = np.arange(len(flat)) * 0.618034 % 1 - 0.5
        flat[:, 1] = STRIP_HEIGHT * np.ptp(flat[:, 0]) * heights
    low, high = flat.min(axis=0), flat.max(axis=0)
    span = float((high - low).max()) or 1.0

    def fitted(points: np.ndarray) -> np.ndarray:
        """Centered on 0, and scaled alike on both axes so that the longer side is 1."""
        return ((points - (low + high) / 2) / span).clip(-9, 9).astype(np.float32).ravel()

    def drawn(card: Card) -> CardSpec:
        count = len(card.centers)
        colors = np.arange(count) if card.colors is None else np.asarray(card.colors)
        labels = card.labels[projection.shown[dots]]
        return {
            "id": card.id,
            "labels": np.where(labels < 0, -1, colors[labels]).astype(np.int16),
            "centers": fitted(_flatten(projection(card.centers))),
            "colors": colors.astype(np.int16),
            "picture": small_repainted(photo, card.labels, card.centers) if photo else None,
            "title": card.title,
            "lines": card.lines,
            "badge": card.badge,
            "highlight": card.highlight,
            "group": card.group,
            "tone": card.tone,
            "share": card.share,
            "mark": card.mark,
        }

    return {
        "kind": "gallery",
        "label": label,
        "layout": layout,
        "dots": fitted(flat),
        "size": [photo.width, photo.height] if photo else ((high - low) / span).tolist(),
        "cards": [drawn(card) for card in cards],
    }


def dots_of(projection: Projection) -> np.ndarray:
    """Which of the projection's samples a small picture has room for."""
    return sample_rows(len(projection.shown), MOST_DOTS, 0, "thumbnail")


def _flatten(points: np.ndarray) -> np.ndarray:
    """From one, two or three screen axes to the two of a thumbnail."""
    azimuth, elevation = HOME
    right = [-np.sin(azimuth), np.cos(azimuth), 0]
    lean = np.sin(elevation)
    up = [-np.cos(azimuth) * lean, -np.sin(azimuth) * lean, np.cos(elevation)]
    axes = points.shape[1]
    return points @ (np.transpose([right, up]) if axes == 3 else np.eye(axes, 2))

"""Partitions of the same samples as clickable thumbnails. web/gallery.js draws them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from cmeans.engine.stream import sample_rows
from cmeans.view.paints import hex_codes
from cmeans.view.projection import Projection
from cmeans.view.specs.widgets import CardSpec, GallerySpec

MOST_DOTS = 2_500
# The azimuth and elevation at which the camera of web/player/space.js begins.
HOME, HOME_OF_COLORS = (-2.05, 0.4), (-0.9, 0.3)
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
) -> GallerySpec:
    """A "grid" wraps, and a "row" scrolls sideways. `label` is what a screen reader says."""
    dots = dots_of(projection)
    flat = _flatten(projection, projection.samples[dots])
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
            "centers": fitted(_flatten(projection, projection(card.centers))),
            "colors": colors.astype(np.int16),
            "paints": hex_codes(card.centers) if projection.is_color else [],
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
        "size": ((high - low) / span).tolist(),
        "cards": [drawn(card) for card in cards],
    }


def dots_of(projection: Projection) -> np.ndarray:
    """Which of the projection's samples a small picture has room for."""
    return sample_rows(len(projection.shown), MOST_DOTS, 0, "thumbnail")


def _flatten(projection: Projection, points: np.ndarray) -> np.ndarray:
    """From one, two or three screen axes to the two of a thumbnail."""
    azimuth, elevation = HOME_OF_COLORS if projection.is_color else HOME
    right = [-np.sin(azimuth), np.cos(azimuth), 0]
    lean = np.sin(elevation)
    up = [-np.cos(azimuth) * lean, -np.sin(azimuth) * lean, np.cos(elevation)]
    axes = points.shape[1]
    return points @ (np.transpose([right, up]) if axes == 3 else np.eye(axes, 2))

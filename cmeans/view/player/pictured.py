"""What a photo and the digits add to the player: colors for clusters, and pictures beside it."""

from __future__ import annotations

import zlib
from collections.abc import Iterator, Sequence

import numpy as np

from cmeans.data.dataset import Dataset, Photo, Tile
from cmeans.engine import ALGORITHMS, Step
from cmeans.text import Words, section
from cmeans.view.paints import as_colors, as_ink, data_url, hex_codes
from cmeans.view.player.captions import Narrator
from cmeans.view.projection import Projection
from cmeans.view.specs.pictured import DigitsAside, PhotoAside, PhotoSpec, TilesSpec
from cmeans.view.specs.player import FrameSpec, PlotSpec

MOST_TILES = 30


def pictured_plot(plot: PlotSpec, dataset: Dataset, projection: Projection) -> PlotSpec:
    if dataset.photo is not None:
        return {**plot, "photo": _photo(dataset, dataset.photo)}
    if (tile := dataset.tile) is not None:
        tiles = _tiles(tile, as_ink(dataset, tile, dataset.X[projection.shown]))
        return {**plot, "values": [], "moreValues": None, "tiles": tiles}
    return plot


def pictured_asides(
    narrator: Narrator, projection: Projection, frames: Sequence[FrameSpec]
) -> Iterator[PhotoAside | DigitsAside]:
    """It also gives a photo's frames their paints."""
    dataset, history, t = narrator.dataset, narrator.history, narrator.t
    steps = history.walk(frame["step"] for frame in frames)
    if dataset.photo is not None:
        ids: list[int] = []
        for frame, step in zip(frames, steps, strict=True):
            ids, order = frame.get("ids", ids), np.argsort(step.ids)
            places = order[np.searchsorted(step.ids, ids, sorter=order)]
            frame["paints"] = hex_codes(step.centers[places])
            if "keys" in frame:  # a pixel that is still alone has its own color, and is not gray
                frame["keys"] = [key for key in frame["keys"] if key != t("player.key.alone")]
        is_landscape = dataset.photo.width > dataset.photo.height
        yield {"kind": "photo", "isLandscape": is_landscape, "words": section(t.lang, "photo.ui.")}
    elif dataset.tile is not None:
        has_centers = all(ALGORITHMS[stage.algorithm].has_centers for stage in history.stages)
        yield _digits(dataset, dataset.tile, steps, has_centers, t)


def _photo(dataset: Dataset, photo: Photo) -> PhotoSpec:
    """Every sample of a photo is drawn, so the plot counts them as the dataset does."""
    height, width = photo.nearest.shape
    planes = photo.nearest.astype(">u2").view(np.uint8).reshape(-1, 2).T
    return {
        "width": width,
        "height": height,
        "original": data_url(photo.small),
        "colors": as_colors(dataset.X).ravel(),
        "samples": np.frombuffer(zlib.compress(planes.tobytes(), 4), np.uint8),
        "alpha": None if photo.alpha is None else photo.alpha.ravel(),
    }


def _tiles(tile: Tile, ink: np.ndarray) -> TilesSpec:
    return {"width": tile.width, "height": tile.height, "ink": ink.ravel()}


def _digits(
    dataset: Dataset, tile: Tile, steps: Iterator[Step], has_centers: bool, t: Words
) -> DigitsAside:
    numbers: dict[bytes, int] = {}
    frames = []
    for step in steps:
        shown = np.sort(np.argsort(-step.sizes, kind="stable")[:MOST_TILES])
        pictures = as_ink(dataset, tile, step.centers[shown])
        tiles = [numbers.setdefault(picture.tobytes(), len(numbers)) for picture in pictures]
        frames.append(np.column_stack([step.ids[shown], tiles]).astype(int).ravel().tolist())
    return {
        "kind": "digits",
        "words": section(t.lang, "digits.ui."),
        "tiles": _tiles(tile, np.frombuffer(b"".join(numbers), np.uint8)),
        "frames": frames,
        "most": MOST_TILES,
        "hasCenters": has_centers,
    }

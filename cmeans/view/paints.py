"""Centers as what they stand for: a photo's as colors, and those of digits as small pictures."""

from __future__ import annotations

import base64
import io

import numpy as np
from PIL import Image

from cmeans.data.dataset import Dataset, Photo, Tile
from cmeans.data.scaling import original_units

_THUMBNAIL = 240  # pixels on the longer side, at most
_INK_STEP = 5  # finer grays cannot be told apart, and would be sent again for every small move


def as_colors(centers: np.ndarray) -> np.ndarray:
    """k × 3 bytes. A center that the user gave may lie outside the cube."""
    return np.rint(centers).clip(0, 255).astype(np.uint8)


def hex_codes(centers: np.ndarray) -> list[str]:
    return [f"#{color.tobytes().hex()}" for color in as_colors(centers)]


def small_repainted(photo: Photo, labels: np.ndarray, centers: np.ndarray) -> str:
    """A thumbnail in the centers' colors, as a data URL. Every sample has a cluster."""
    every = -(-max(photo.nearest.shape) // _THUMBNAIL)
    pixels = as_colors(centers)[labels[photo.nearest[::every, ::every]]]
    if photo.alpha is not None:
        pixels = np.dstack([pixels, photo.alpha[::every, ::every]])
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG")
    return data_url(file.getvalue())


def as_ink(dataset: Dataset, tile: Tile, points: np.ndarray) -> np.ndarray:
    """Points of the clustering space as grays, from 0 for paper to 255 for full ink."""
    if (original := original_units(dataset, points)) is not None:
        shares = original / tile.darkest
    else:  # a direction has no brightness of its own
        shares = points - points.min(axis=1, keepdims=True)
        shares /= np.maximum(shares.max(axis=1, keepdims=True), 1e-300)
    return (_INK_STEP * np.rint(shares.clip(0, 1) * 255 / _INK_STEP)).astype(np.uint8)


def data_url(image: bytes) -> str:
    """Of a PNG or a JPEG."""
    kind = "png" if image.startswith(b"\x89PNG") else "jpeg"
    return f"data:image/{kind};base64,{base64.b64encode(image).decode()}"

"""Centers as what they stand for: a photo's as colors, and those of digits as small pictures."""

from __future__ import annotations

import base64

import numpy as np

from cmeans.data.dataset import Dataset, Tile
from cmeans.data.scaling import original_units

_INK_STEP = 5  # finer grays cannot be told apart, and would be sent again for every small move


def as_colors(centers: np.ndarray) -> np.ndarray:
    """k × 3 bytes. A center that the user gave may lie outside the cube."""
    return np.rint(centers).clip(0, 255).astype(np.uint8)


def hex_codes(centers: np.ndarray) -> list[str]:
    return [f"#{color.tobytes().hex()}" for color in as_colors(centers)]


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

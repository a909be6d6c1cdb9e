"""A photo as data: some of its pixels are the samples, and their red, green and blue the features.

The samples are pixels of the file itself, never averages, so that no resampling can change them.
"""

from __future__ import annotations

import io
import math

import numpy as np
from PIL import Image

from cmeans.data.dataset import Dataset, Photo
from cmeans.data.decoding import decode, memory_to_decode
from cmeans.engine.stream import shuffled_rows, uniforms
from cmeans.text import InputError, Message

MOST_PIXELS = 5_000  # that are clustered; a 3D plot shows them all
SMALL_PIXELS = 120_000  # of the copy that is repainted at every step
CHANNELS = (Message("photo.red"), Message("photo.green"), Message("photo.blue"))


def photo_dataset(raw: bytes, credit: Message | None = None) -> Dataset:
    image, turn = decode(raw)
    places, visible = _chosen_places(image)
    samples = np.array([image.getpixel(place) for place in places], float)[:, :3].copy()
    small, (width, height) = _shrunk(image), image.size
    if turn is not None:
        small = small.transpose(turn)
        if Image.new("1", (2, 1)).transpose(turn).width == 1:
            width, height = height, width
    colors, pixels = len(np.unique(samples, axis=0)), np.asarray(small)
    alpha = pixels[..., 3].copy() if small.mode == "RGBA" and pixels[..., 3].min() < 255 else None
    nearest = _nearest_samples(samples, pixels[..., :3])
    facts = (memory_to_decode(raw), width, height, visible, colors)
    photo = Photo(raw, *facts, _encoded(small, alpha), nearest, alpha)
    notes = [Message("photo.sampled", n=len(samples), pixels=visible)] * (len(samples) < visible)
    notes += [Message("photo.transparent")] * (visible < width * height)
    return Dataset(samples, CHANNELS, notes=tuple(notes), photo=photo, credit=credit)


def _chosen_places(image: Image.Image) -> tuple[list[tuple[int, int]], int]:
    """The x and y of the samples, and the number of pixels that are not wholly transparent.

    Those pixels are cut into equal stretches, line by line, and each stretch gives one at random.
    """
    alpha = np.asarray(image.getchannel("A")) if image.mode == "RGBA" else None
    counts = [image.width] * image.height if alpha is None else list(map(np.count_nonzero, alpha))
    firsts = np.concatenate([[0], np.cumsum(counts)])
    visible = int(firsts[-1])
    if not visible:
        raise InputError("photo.all_transparent")
    n = min(visible, MOST_PIXELS)
    edges = np.arange(n + 1) * visible // n
    chosen = edges[:-1] + (uniforms(0, 0, "pixels", n) * np.diff(edges)).astype(int)
    chosen = chosen[shuffled_rows(n, 0, "pixel order")]  # or a sweep would meet all the sky first
    ys = np.searchsorted(firsts, chosen, "right") - 1
    xs = (chosen - firsts[ys]).tolist()
    if alpha is not None:
        xs = [int(np.flatnonzero(alpha[y])[x]) for x, y in zip(xs, ys, strict=True)]
    return list(zip(xs, ys.tolist(), strict=True)), visible


def _shrunk(image: Image.Image) -> Image.Image:
    """A new image, which has none of the file's notes on the camera or the place."""
    scale = min(1, math.sqrt(SMALL_PIXELS / (image.width * image.height)))
    width, height = (max(1, round(scale * side)) for side in image.size)
    if scale < 1 / 3:  # averaging 3 × 3 pixels for each is as good as averaging hundreds
        image = image.resize((3 * width, 3 * height), Image.Resampling.NEAREST)
    return Image.fromarray(np.asarray(image.resize((width, height), Image.Resampling.BOX)))


def _nearest_samples(samples: np.ndarray, pixels: np.ndarray) -> np.ndarray:
    from scipy.spatial import KDTree

    colors, firsts = np.unique(samples, axis=0, return_index=True)
    return firsts[KDTree(colors).query(pixels)[1]].astype(np.uint16)


def _encoded(small: Image.Image, alpha: np.ndarray | None) -> bytes:
    buffer = io.BytesIO()
    if alpha is not None or small.getcolors(256):
        small.save(buffer, "PNG")
    else:
        small.convert("RGB").save(buffer, "JPEG", quality=80)
    return buffer.getvalue()

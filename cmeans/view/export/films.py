"""Runs with a picture for each step: as a GIF, as slides, and as a PDF."""

from __future__ import annotations

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from PIL import Image

from cmeans.limits import MB
from cmeans.view.export.album import MOST_PICTURES, Album, opened
from cmeans.view.export.progress import Progress
from cmeans.view.specs.export import SubjectSpec
from cmeans.view.specs.player import PlayerSpec

GIF_WIDTH, PAGE_WIDTH = 1280, 1920  # pixels
EXACT_COLORS = 96  # of a GIF's 256
PAGE_INCHES = 13 + 1 / 3  # as wide as a slide
# Milliseconds. As in the player, a long run goes faster, so that it takes about half a minute.
WHOLE, SLOWEST, LAST = 30_000, 1_200, 3_000


@dataclass(frozen=True)
class Film:
    spec: PlayerSpec  # with a frame for each of `steps`
    steps: Sequence[int]
    title: str

    @property
    def width(self) -> int:
        """In CSS pixels. More panels get more of them, and so smaller letters."""
        panels = 2 if "both" in (self.spec["view"] or ()) else len(self.spec["runs"])
        return 800 + 160 * panels

    @property
    def captioned(self) -> SubjectSpec:
        height = self.width * 9 // 16
        spec, steps = self.spec.copy(), self.steps
        spec["notes"] = [f"{self.title}\u2003", *spec["notes"]]
        return SubjectSpec(
            spec=spec, width=self.width, height=height, part="captioned", steps=steps
        )


def steps_between(first: int, last: int, stride: int, count: int) -> list[int]:
    """Every `stride`-th of a run's `count` steps, and the last. The limit may widen the stride."""
    first, last = sorted(min(max(step, 0), count - 1) for step in (first, last))
    stride = max(stride, 1, -((first - last) // (MOST_PICTURES - 1)))
    return [*range(first, last, stride), last]


def as_gif(film: Film) -> Album:
    held = len(film.steps) * GIF_WIDTH**2 * 9 / 16  # Pillow keeps every frame until it writes
    return Album([film.captioned], gif_bytes, GIF_WIDTH / film.width, 40 * MB + held)


def as_pdf(film: Film) -> Album:
    pack = partial(pdf_bytes, title=film.title)
    return Album([film.captioned], pack, PAGE_WIDTH / film.width, 60 * MB)


def _each(pictures: Sequence[bytes], progress: Progress) -> Iterator[Image.Image]:
    for done, picture in enumerate(pictures):
        progress(done / len(pictures))
        yield opened(picture).convert("RGB")


def gif_bytes(pictures: Sequence[bytes], progress: Progress = bool) -> bytes:
    """It loops, and rests on the last step."""
    frames = map(_in_few_colors, _each(pictures, progress))
    durations = [min(SLOWEST, WHOLE // len(pictures))] * (len(pictures) - 1) + [LAST]
    file = io.BytesIO()
    options = {"duration": durations, "loop": 0, "optimize": False}
    next(frames).save(file, "GIF", save_all=True, append_images=frames, **options)
    return file.getvalue()


def _in_few_colors(image: Image.Image) -> Image.Image:
    """The most frequent colors stay exact, and Pillow's octree reduces the rest.

    Alone, the octree would merge the pale regions, and the median cut takes five times as long.
    """
    counted = sorted(image.getcolors(image.width * image.height) or [], reverse=True)
    colors = np.array([color for _, color in counted], np.uint8)
    exact, rare = colors[:EXACT_COLORS], colors[min(EXACT_COLORS, len(colors) - 1) :]
    reduced = Image.fromarray(rare[None]).quantize(256 - len(exact), Image.Quantize.FASTOCTREE)
    places = np.zeros(1 << 24, np.uint8)  # in the palette, by color
    places[_codes(Image.fromarray(rare[None]))] = np.asarray(reduced) + len(exact)
    places[_codes(Image.fromarray(exact[None]))] = np.arange(len(exact))
    frame = Image.fromarray(places[_codes(image)])
    frame.putpalette([*exact.ravel().tolist(), *(reduced.getpalette() or [])])
    return frame


def _codes(image: Image.Image) -> np.ndarray:
    """Each pixel's color as one number."""
    pixels = np.frombuffer(image.tobytes("raw", "RGBX"), "<u4")
    return (pixels & 0xFFFFFF).reshape(image.height, image.width)


def pdf_bytes(pictures: Sequence[bytes], progress: Progress = bool, *, title: str) -> bytes:
    """One page is added at a time, since Pillow would hold all of them unpacked."""
    file = io.BytesIO()
    for number, page in enumerate(_each(pictures, progress)):
        sharp = {"resolution": page.width / PAGE_INCHES, "quality": 88, "subsampling": 0}
        page.save(file, "PDF", append=number > 0, title=title, **sharp)
    return file.getvalue()

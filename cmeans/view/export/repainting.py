"""A photo in the colors of a finished run: its palette, what that saves, and the PNG."""

from __future__ import annotations

import io
from dataclasses import dataclass

import numpy as np
from PIL import Image, PngImagePlugin

from cmeans.data.dataset import Dataset, Photo
from cmeans.data.decoding import decode
from cmeans.engine import History
from cmeans.limits import MB
from cmeans.text import Words
from cmeans.view.export.progress import Progress
from cmeans.view.paints import as_colors

STRIP_PIXELS = 500_000  # repainted at a time
MOST_INDEXED = 255  # colors in a PNG's palette, with one more place for "transparent"


@dataclass(frozen=True, eq=False)
class PhotoPalette:
    """A pixel gets the color of the guide that is nearest to it."""

    colors: np.ndarray  # distinct, as bytes; none if no sample is in a cluster
    guides: np.ndarray  # the centers, or else the samples
    choices: np.ndarray  # each guide's place in `colors`; one past the last for no cluster
    by_centers: bool

    @classmethod
    def of(cls, dataset: Dataset, history: History) -> PhotoPalette:
        """Centers guide only where they give the run's own partition, as those of k-means do."""
        from scipy.spatial import KDTree

        placed = history.labels >= 0
        used, labels = np.unique(history.labels[placed], return_inverse=True)
        centers, samples = history.centers[used], dataset.X[placed]
        colors, places = np.unique(as_colors(centers), axis=0, return_inverse=True)
        if placed.all():
            own = np.linalg.norm(samples - centers[labels], axis=1)
            if np.allclose(own, KDTree(centers).query(samples)[0]):
                return cls(colors, centers, places, by_centers=True)
        choices = np.full(dataset.n, len(colors))
        choices[placed] = places[labels]
        return cls(colors, dataset.X, choices, by_centers=False)

    @property
    def is_whole(self) -> bool:
        """Whether every pixel gets one of the colors. One in no cluster keeps its own."""
        return bool(self.choices.max() < len(self.colors))

    @property
    def bits(self) -> int:
        """For one pixel."""
        return (len(self.colors) - 1).bit_length()

    def sizes(self, photo: Photo) -> tuple[int, int]:
        """The bytes of the visible pixels' colors: as they were, and with this palette."""
        return 3 * photo.visible, -(-self.bits * photo.visible // 8) + self.colors.size


def memory_to_repaint(photo: Photo, history: History) -> int:
    """With a table of all colors, and the new picture before and after it is turned upright."""
    per_pixel = 2 if photo.alpha is None and history.labels.min() >= 0 else 9
    return photo.needs + 64 * MB + per_pixel * photo.width * photo.height


def repainted_png(dataset: Dataset, history: History, t: Words, progress: Progress) -> bytes:
    """At full size and upright. It is a new image, with nothing of the file's but its pixels."""
    assert dataset.photo is not None
    palette, (image, turn) = PhotoPalette.of(dataset, history), decode(dataset.photo.file)
    painted = _repainted(image, palette, progress)
    image.close()
    notes, file = PngImagePlugin.PngInfo(), io.BytesIO()
    if dataset.credit is not None:
        key = "photo.changed" if palette.is_whole else "photo.partly_changed"
        credit = t(key, credit=dataset.credit, count=len(palette.colors))
        notes.add_itxt("Copyright", credit)
    upright = painted if turn is None else painted.transpose(turn)
    upright.save(file, "PNG", pnginfo=notes, compress_level=3)
    return file.getvalue()


def _repainted(image: Image.Image, palette: PhotoPalette, progress: Progress) -> Image.Image:
    from scipy.spatial import KDTree

    tree, count = KDTree(palette.guides), len(palette.colors)
    # A photo has far fewer colors than pixels, so each is looked up once: its place, plus 1.
    known = np.zeros(1 << 24, np.uint16)
    height = max(1, STRIP_PIXELS // image.width)
    is_indexed = palette.is_whole and count <= MOST_INDEXED and not _is_partly_transparent(image)
    painted = Image.new("P" if is_indexed else "RGBA", image.size)
    if is_indexed:
        has_holes = image.mode == "RGBA"
        painted.putpalette(palette.colors.tobytes() + bytes(3) * has_holes)
        painted.info = {"transparency": count} if has_holes else {}
    for top in range(0, image.height, height):
        progress(0.8 * top / image.height)
        strip = image.crop((0, top, image.width, min(top + height, image.height)))
        pixels = np.asarray(strip.convert("RGBA"))
        codes, alpha = pixels.view("<u4")[..., 0] & 0xFFFFFF, pixels[..., 3]
        places = known[codes]
        if (is_new := places == 0).any():
            new = np.unique(codes[is_new]).astype("<u4")
            known[new] = (
                palette.choices[tree.query(new.view(np.uint8).reshape(-1, 4)[:, :3])[1]] + 1
            )
            places = known[codes]
        # What a transparent pixel hides is not passed on.
        if is_indexed:
            made = np.where(alpha > 0, places - 1, count).astype(np.uint8)
        else:
            paints = palette.colors.take(places - 1, axis=0, mode="clip")
            paints = np.where((places > count)[..., None], pixels[..., :3], paints)
            made = np.dstack([paints * (alpha > 0)[..., None], alpha])
        painted.paste(Image.frombytes(painted.mode, strip.size, made.tobytes()), (0, top))
    return painted


def _is_partly_transparent(image: Image.Image) -> bool:
    return image.mode == "RGBA" and any(image.getchannel("A").histogram()[1:255])

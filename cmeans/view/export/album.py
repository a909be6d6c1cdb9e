"""A file that holds pictures: the browser draws them, and Python packs them."""

from __future__ import annotations

import base64
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from PIL import Image

from cmeans.limits import MB
from cmeans.text import InputError
from cmeans.view.export.progress import Progress
from cmeans.view.specs.export import SubjectSpec

MOST_PICTURES, MOST_BYTES, MOST_PIXELS = 100, 100 * MB, 16_000_000


@dataclass(frozen=True)
class Album:
    subjects: Sequence[SubjectSpec]
    pack: Callable[[Sequence[bytes], Progress], bytes]  # takes their pictures in order, as PNG
    scale: float = 2  # the pictures' pixels for each CSS pixel
    needs: float = 0  # the bytes that packing takes, besides copies of the pictures

    @property
    def count(self) -> int:
        return sum(len(subject.get("steps", [None])) for subject in self.subjects)


@dataclass
class Pictures:
    """An album's pictures, as they come from the browser."""

    album: Album
    files: list[bytes] = field(default_factory=list)

    @property
    def are_whole(self) -> bool:
        return len(self.files) == self.album.count

    @property
    def size(self) -> int:
        return sum(map(len, self.files))

    def add(self, first: int, batch: Sequence[str]) -> None:
        """PNG files in Base64. A batch that comes twice counts once."""
        if first == len(self.files):
            self.files += map(_checked, batch[: self.album.count - first])
        if self.size > MOST_BYTES:
            raise InputError("export.too_large", limit=MOST_BYTES // MB)


def _checked(text: str) -> bytes:
    try:
        file = base64.b64decode(text)
        with opened(file) as image:
            if image.width * image.height <= MOST_PIXELS:
                return file
    except (ValueError, OSError, Image.DecompressionBombError):
        pass
    raise InputError("export.ui.failed")


def opened(picture: bytes) -> Image.Image:
    return Image.open(io.BytesIO(picture), formats=["PNG"])

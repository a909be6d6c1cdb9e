"""From an image file to its pixels. What the header and the structure tell is checked first."""

from __future__ import annotations

import io
import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import numpy as np
from PIL import ExifTags, Image, ImageFile, JpegImagePlugin, PngImagePlugin, WebPImagePlugin

from cmeans.limits import limits
from cmeans.text import InputError

# Only these three decoders ever see a visitor's file.
_READERS: dict[bytes, type[ImageFile.ImageFile]] = {
    rb"\xff\xd8\xff": JpegImagePlugin.JpegImageFile,
    rb"\x89PNG": PngImagePlugin.PngImageFile,
    rb"RIFF....WEBP": WebPImagePlugin.WebPImageFile,
}
_OTHER_FORMATS = {
    rb"....ftypavi[fs]": "AVIF",
    rb"....ftyp(he[iv][cxms]|m[is]f1)": "HEIC",
    rb"GIF8[79]a": "GIF",
    rb"II\*\0|MM\0\*": "TIFF",
    rb"BM....\0\0\0\0.\0?\0\0": "BMP",
    rb"8BPS\0": "PSD",
    rb"\0\0\0\x0cJXL ": "JPEG XL",
    rb"\0\0\0\x0cjP  ": "JPEG 2000",
    rb"(<\?xml[^>]*>\s*)?(<!(--|DOCTYPE svg)[^>]*>\s*)*<svg\b": "SVG",
}
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_FAULTS = (OSError, SyntaxError, ValueError, EOFError, IndexError, TypeError, struct.error)
_MOST_SCANS = 100  # of a progressive JPEG, which has about ten; each is a pass over all pixels
LONGEST_SIDE = 65_535  # JPEG's own limit


def is_image(raw: bytes) -> bool:
    """Whether it begins as an image does, in a format that can be read or not."""
    return any(_begins(raw, sign) for sign in (*_READERS, *_OTHER_FORMATS))


def memory_to_decode(raw: bytes) -> int:
    """Checks the file too, so one that is refused never waits for memory."""
    image = _opened(raw)
    per_pixel = 4 if image.mode == "RGB" and not image.has_transparency_data else 10
    if image.format == "WEBP":
        per_pixel = 17  # its decoder keeps three more copies
    elif image.format == "JPEG" and image.info.get("progressive"):
        per_pixel += 2 * len(image.getbands())
    return per_pixel * image.width * image.height + 2 * len(raw)


def decode(raw: bytes) -> tuple[Image.Image, Image.Transpose | None]:
    """The pixels as they are stored, in RGB or RGBA, and the turn that sets them upright."""
    image, turn = _opened(raw), None
    with _or_damaged():
        image.load()
        with suppress(*_FAULTS):  # the pixels are good without it
            turn = _TURNS.get(image.getexif().get(ExifTags.Base.Orientation, 1))
        pixels = _from_16_bits(image) if image.mode.startswith("I") else image
        mode = "RGBA" if pixels.has_transparency_data else "RGB"
        return pixels if pixels.mode == mode else pixels.convert(mode), turn


def _begins(raw: bytes, sign: bytes) -> bool:
    return re.match(sign, raw[:1000], re.DOTALL) is not None


@contextmanager
def _or_damaged() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except _FAULTS:
        raise InputError("photo.damaged") from None


def _opened(raw: bytes) -> ImageFile.ImageFile:
    """With its header read, and no pixel decoded."""
    reader = next((one for sign, one in _READERS.items() if _begins(raw, sign)), None)
    if reader is None:
        name = next((name for sign, name in _OTHER_FORMATS.items() if _begins(raw, sign)), None)
        if name is None:
            raise InputError("photo.damaged")
        raise InputError("photo.heic" if name == "HEIC" else "photo.other_format", format=name)
    with _or_damaged():
        file = io.BytesIO(raw)
        image, most = reader(file), limits().max_megapixels
        width, height = image.size
        if width * height > most * 1_000_000 or max(image.size) > LONGEST_SIDE:
            raise InputError(
                "photo.too_large", width=width, height=height, limit=most, side=LONGEST_SIDE
            )
        if image.format == "JPEG":
            # From the first scan on, since a thumbnail in the header has an end of its own.
            end = raw.find(b"\xff\xd9", file.tell())
            if end < 0 or raw.count(b"\xff\xda", file.tell(), end) > _MOST_SCANS:
                raise InputError("photo.damaged")
        elif image.format == "PNG":
            reader(io.BytesIO(raw)).verify()  # the checksums, up to the last chunk
        return image


def _from_16_bits(image: Image.Image) -> Image.Image:
    """Pillow would clip such grays at 255."""
    values = np.asarray(image)
    gray = Image.fromarray((values >> 8).astype(np.uint8))
    if (clear := image.info.get("transparency")) is not None:
        gray.putalpha(Image.fromarray(values != clear))
    return gray

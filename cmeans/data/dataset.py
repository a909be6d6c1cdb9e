"""Samples ready to be clustered, with what is known about them."""

from __future__ import annotations

import hashlib
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from cmeans.text import Message


@dataclass(frozen=True, eq=False)
class Grouping:
    """A column such as Channel, which describes the clusters but is not their right answer."""

    name: str
    codes: np.ndarray  # n indices into values; −1 where unknown
    values: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class TableFile:
    """The file that samples came from, so that a program can read them again."""

    name: str
    overrides: Mapping[str, Any]  # for `read_table`
    missing: str  # for `select`


@dataclass(frozen=True, eq=False)
class Photo:
    """The picture whose pixels the samples are, and a small upright copy of it for the screen."""

    file: bytes = field(repr=False)  # decoded again only to repaint it at full size
    needs: int  # the memory that decoding it takes
    width: int  # when upright
    height: int
    visible: int  # the pixels that are not wholly transparent
    colors: int  # the distinct ones among the samples
    small: bytes = field(repr=False)  # the copy, as a JPEG or PNG
    nearest: np.ndarray  # for each of the copy's pixels, the sample that is nearest in color
    alpha: np.ndarray | None  # and how opaque it is, unless all are wholly so


@dataclass(frozen=True)
class Tile:
    """How a sample's features make a small gray picture, line by line."""

    width: int
    height: int
    darkest: float  # the value of full ink; 0 is paper


@dataclass(frozen=True, eq=False)
class Dataset:
    raw: np.ndarray  # n × d float64, in the original units
    features: tuple[str, ...]  # a built-in name is a Message; a user's is plain text
    names: Sequence[str] | None = None  # n sample names
    classes: np.ndarray | None = None  # n indices into class_names; −1 where unknown
    class_names: tuple[str, ...] = ()
    rows: np.ndarray | None = None  # where each sample stands in its table, if it has one
    notes: tuple[Message, ...] = ()
    scale: str = "none"
    scaled: np.ndarray | None = None  # n × d, unless scale is "none"
    groupings: tuple[Grouping, ...] = ()
    # d each: what the scale takes off a feature and divides it by, if it treats each by itself
    origin_and_unit: tuple[np.ndarray, np.ndarray] | None = None
    file: TableFile | None = None
    sampled_from: int = 0  # the size of the whole data, if this is only a sample of it
    photo: Photo | None = None
    tile: Tile | None = None
    credit: Message | None = None  # goes wherever the data is shown

    def __post_init__(self) -> None:
        # Built-in sets are shared between visitors.
        for array in (self.raw, self.scaled, self.classes, self.rows):
            if array is not None:
                array.setflags(write=False)

    @property
    def X(self) -> np.ndarray:
        """What is clustered."""
        return self.raw if self.scaled is None else self.scaled

    @property
    def n(self) -> int:
        return int(self.raw.shape[0])

    @property
    def d(self) -> int:
        return int(self.raw.shape[1])

    @property
    def is_pictured(self) -> bool:
        """Whether a center is better shown as a color or a picture than feature by feature."""
        return self.photo is not None or self.tile is not None

    @property
    def sample_note(self) -> list[Message]:
        """For wherever it is shown: that it is only a sample, if it is."""
        return [Message("data.sampled", n=self.n, of=self.sampled_from)] * bool(self.sampled_from)

    def name(self, sample: int) -> str:
        """A sample's own name, or else its row number, from 1."""
        if self.names is not None:
            return str(self.names[sample])
        return f"#{(sample if self.rows is None else self.rows[sample]) + 1}"

    @cached_property
    def token(self) -> str:
        """A random cache key for this very object, with its names and classes."""
        return secrets.token_hex(12)

    @cached_property
    def fingerprint(self) -> str:
        """Equal for equal values of X."""
        digest = hashlib.sha256(repr(self.X.shape).encode())
        digest.update(np.ascontiguousarray(self.X).data)
        return digest.hexdigest()[:24]

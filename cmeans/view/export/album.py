"""A file that holds pictures: the browser draws them, and Python packs them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from cmeans.view.export.progress import Progress
from cmeans.view.specs.export import SubjectSpec


@dataclass(frozen=True)
class Album:
    subjects: Sequence[SubjectSpec]
    pack: Callable[[Sequence[bytes], Progress], bytes]  # takes their pictures in order, as PNG
    scale: float = 2  # the pictures' pixels for each CSS pixel

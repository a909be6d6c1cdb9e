"""The one place where the pictures beside a run's plot are gathered."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from cmeans.view.player.captions import Narrator
from cmeans.view.player.density import sorted_distances
from cmeans.view.player.merging import dendrogram
from cmeans.view.player.pictured import pictured_asides
from cmeans.view.projection import Projection
from cmeans.view.specs.asides import AsideSpec
from cmeans.view.specs.player import FrameSpec

# A maker gets the run's finished frames, to which it may add, and gives the asides that apply.
Maker = Callable[[Narrator, Projection, Sequence[FrameSpec]], Iterable[AsideSpec]]

MAKERS: list[Maker] = [pictured_asides, dendrogram, sorted_distances]


def asides(
    narrator: Narrator, projection: Projection, frames: Sequence[FrameSpec]
) -> list[AsideSpec]:
    return [aside for make in MAKERS for aside in make(narrator, projection, frames)]

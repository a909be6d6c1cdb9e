"""The partition for each k, as a row of thumbnails."""

from __future__ import annotations

from dataclasses import replace

from cmeans.analysis.choose_k.curves import Curves
from cmeans.data.dataset import Photo
from cmeans.engine.stream import sample_rows
from cmeans.text import Words, number
from cmeans.view.gallery import Card, gallery
from cmeans.view.projection import Projection
from cmeans.view.specs.widgets import GallerySpec


def dots_for(top: int) -> int:
    """How many samples a thumbnail draws. The browser repaints the row with each new result."""
    return max(400, min(20_000 // top, 2_000))


def thumbnails(
    curves: Curves, suggested: int | None, projection: Projection, photo: Photo | None, t: Words
) -> GallerySpec:
    """A card for each k, which a click sends."""
    cards = [
        Card(
            solution.k,
            solution.labels,
            solution.centers,
            solution.colors,
            title=t("choose_k.choice", k=solution.k),
            lines=[f"J_c {number(solution.jc)}"],
            badge=t("choose_k.suggested") if solution.k == suggested else "",
            highlight=solution.k == suggested,
            tone="good" if solution.k == suggested else "",
        )
        for solution in curves.solutions
    ]
    dots = sample_rows(len(projection.shown), dots_for(curves.top), 0, "thumbnail")
    fewer = replace(projection, shown=projection.shown[dots], samples=projection.samples[dots])
    return gallery(fewer, cards, label=t("choose_k.best_partitions"), layout="row", photo=photo)

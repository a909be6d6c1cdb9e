"""A start in words: the samples that are its centers, or else their coordinates."""

from __future__ import annotations

from collections.abc import Iterable

from cmeans.analysis.starts.beginnings import Placement
from cmeans.data.dataset import Dataset
from cmeans.text import Words, number

MOST_SAMPLES, MOST_CENTERS, MOST_COORDINATES = 10, 5, 4  # in a table that is read
MOST_NUMBERS = 1_000_000  # in a file's column of centers


def start_title(beginnings: Iterable[Placement], t: Words) -> str:
    are_samples = all(one.samples for one in beginnings)
    return t("starts.column.samples" if are_samples else "starts.column.centers")


def start_text(beginning: Placement, dataset: Dataset) -> str:
    """With dots for what a table has no room for."""
    if samples := beginning.samples:
        return _listed(map(dataset.name, samples[:MOST_SAMPLES]), len(samples))
    points = (
        _listed((number(x).replace(",", "") for x in center[:MOST_COORDINATES]), len(center))
        for center in beginning.centers[:MOST_CENTERS]
    )
    return _listed((f"({point})" for point in points), len(beginning.centers))


def is_abridged(beginning: Placement) -> bool:
    k, d = beginning.centers.shape
    return k > MOST_SAMPLES if beginning.samples else k > MOST_CENTERS or d > MOST_COORDINATES


def start_column(
    beginnings: Iterable[Placement], count: int, dataset: Dataset, t: Words
) -> tuple[str, list[str]]:
    """The title and the cells for a file of `count` starts: in full, unless that is huge."""
    cells, title = [], t("starts.column.samples")
    for one in beginnings:
        if one.samples:
            cells.append(", ".join(map(dataset.name, one.samples)))
            continue
        title = t("starts.column.centers")
        if count * one.centers.size > MOST_NUMBERS:
            cells.append(start_text(one, dataset))
        else:
            points = (", ".join(f"{x:.12g}" for x in center) for center in one.centers.tolist())
            cells.append(", ".join(f"({point})" for point in points))
    return title, cells


def _listed(first: Iterable[str], count: int) -> str:
    written = list(first)
    return ", ".join(written + ["…"] * (len(written) < count))

"""Writes web/sidebar/thumbnails.js: a few dots of each built-in data set. Run it if one changes.

The dots are part of the script, so that no page has to make twenty data sets, or send them.
"""

import base64
import json

import numpy as np

from cmeans.data.dataset import Dataset, Tile
from cmeans.data.examples import EXAMPLES, OWN_DATA
from cmeans.engine.stream import sample_rows
from cmeans.experiment import Query, from_query
from cmeans.view.bundle import WEB
from cmeans.view.gallery import Card, gallery
from cmeans.view.projection import project

FILE = WEB / "sidebar/thumbnails.js"
MOST_DOTS, SIDE = 160, 60
SIGNED = (*OWN_DATA, "photo")  # web/sidebar/data.js has a sign for each of these


def _dots(name: str) -> list[str]:
    """For each class, the x and y of its dots as bytes, from the top left corner."""
    dataset = from_query(Query({"data": name})).source.load()
    if dataset.tile is not None:
        return _written(dataset, dataset.tile)
    classes = np.zeros(dataset.n, int) if dataset.classes is None else dataset.classes
    card = Card(name, classes, dataset.X[: classes.max() + 1])
    drawn = gallery(project(dataset), [card], label="")
    rows = sample_rows(dataset.n, MOST_DOTS, 0, "thumbnail")
    dots = np.rint(SIDE * (0.5 + drawn["dots"].reshape(-1, 2)[rows] * [1, -1]))
    return [_spelled(dots[classes[rows] == label]) for label in np.unique(classes)]


def _written(dataset: Dataset, tile: Tile) -> list[str]:
    """The first four samples' pictures, in two rows, with a dot for each dark pixel."""
    size, groups = np.array([tile.width, tile.height]), []
    for (row, column), sample in zip(np.ndindex(2, 2), dataset.raw, strict=False):
        dark = np.argwhere(tile.darkest / 2 < sample.reshape(tile.height, -1).T)
        groups.append(_spelled(np.rint(SIDE * (dark + (size + 1) * [column, row]) / (2 * size))))
    return groups


def _spelled(dots: np.ndarray) -> str:
    return base64.b64encode(dots.astype(np.uint8).tobytes()).decode()


def script() -> str:
    lines = (f'  "{name}": {json.dumps(_dots(name))},' for name in EXAMPLES if name not in SIGNED)
    head = [
        "// Written by `python -m cmeans.view.sidebar.thumbnails`.",
        f"export const THUMBNAIL_SIDE = {SIDE};",
        "/** @type {Record<string, string[]>} */",
        "// biome-ignore format: one line for each set",
        "export const THUMBNAILS = {",
    ]
    return "\n".join([*head, *lines, "};", ""])


if __name__ == "__main__":
    FILE.write_text(script(), "utf-8")

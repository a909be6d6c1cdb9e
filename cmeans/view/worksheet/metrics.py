"""The metrics that a row of the table of algorithms can name: how each is measured and written."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from cmeans.engine import ALGORITHMS


@dataclass(frozen=True, kw_only=True)
class Metric:
    """Its name in a sentence is the entry `worksheet.distance.<name>`."""

    name: str
    measure: Callable[[np.ndarray], np.ndarray]  # differences x − z, ... × d, to distances
    norm: str  # in TeX, with {} for x − z
    term: str  # one feature's part of it in TeX, with {} for x and {} for z
    has_cells: bool  # whether the regions nearest to the centers are the player's Voronoi cells


EUCLIDEAN = Metric(
    name="euclidean",
    measure=lambda gaps: np.square(gaps).sum(axis=-1),
    norm=r"\lVert {} \rVert^2",
    term="({} - {})^2",
    has_cells=True,
)
CITY_BLOCK = Metric(
    name="city_block",
    measure=lambda gaps: np.abs(gaps).sum(axis=-1),
    norm=r"\lVert {} \rVert_1",
    term=r"\lvert {} - {} \rvert",
    has_cells=False,
)
METRICS = {metric.name: metric for metric in (EUCLIDEAN, CITY_BLOCK)}


def metric_of(algorithm: str) -> Metric:
    return METRICS[ALGORITHMS[algorithm].metric]

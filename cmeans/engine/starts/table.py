"""The one table of start methods, which drives the API, the menus and the tests."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from cmeans.engine.fast.arrays import fill
from cmeans.engine.jit import helper, kernel, one_of
from cmeans.engine.run.state import Run
from cmeans.engine.samples import Samples
from cmeans.engine.starts import methods, seeding
from cmeans.engine.starts.ward import WARD_SAMPLES, ward_centers
from cmeans.engine.stream import rewind


@dataclass(frozen=True, kw_only=True)
class StartMethod:
    name: str
    place: Callable[[Run], None]  # a helper that sets the centers of a run
    # (samples, k, seed) → a matrix that `place` finds in `run.start.given`; the same for all runs
    given: Callable[[Samples, int, int], np.ndarray] | None = None
    seeded_above: float  # the seed changes the start on more samples than this
    weights: seeding.Weights | None = None  # of the samples, if it picks them one by one
    effort: int = 0  # about how many runs of batch it costs
    core: bool = False  # whether the menu lists it first

    @property
    def is_random(self) -> bool:
        """Whether each run gets another start, on data of any size."""
        return self.seeded_above == 0

    @property
    def shows_picks(self) -> bool:
        """Whether the picks are worth watching, because each depends on those before."""
        return self.weights not in (None, seeding.equal_weights)

    def is_seeded(self, n: int) -> bool:
        return n > self.seeded_above


_ROWS = (
    StartMethod(
        name="random",
        place=methods.random_samples,
        weights=seeding.equal_weights,
        seeded_above=0,
        core=True,
    ),
    StartMethod(name="first", place=methods.first_samples, seeded_above=math.inf, core=True),
    StartMethod(name="partition", place=methods.random_partition, seeded_above=0),
    StartMethod(
        name="uniform",
        place=methods.uniform_in_box,
        given=lambda samples, k, seed: samples.box,
        seeded_above=0,
    ),
    StartMethod(
        name="farthest",
        place=methods.farthest_first,
        weights=seeding.weight_on_farthest,
        seeded_above=0,
    ),
    StartMethod(
        name="k-means++",
        place=methods.plus_plus,
        weights=seeding.weights_by_distance,
        seeded_above=0,
        core=True,
    ),
    StartMethod(
        name="greedy-k-means++",
        place=methods.greedy_plus_plus,
        weights=seeding.weights_by_distance,
        seeded_above=0,
    ),
    StartMethod(
        name="ward",
        place=methods.given_centers,
        given=ward_centers,
        seeded_above=WARD_SAMPLES,
        effort=100,
    ),
)
START_METHODS: dict[str, StartMethod] = {row.name: row for row in _ROWS}
STARTS = tuple(START_METHODS)
# The traits of centers that the caller gives, which are on no menu.
GIVEN_CENTERS = StartMethod(name="given", place=methods.given_centers, seeded_above=math.inf)

# Compiled code knows a method by its place in this list.
_PLACERS = list(dict.fromkeys(row.place for row in (GIVEN_CENTERS, *_ROWS)))
_place_by, method_number = one_of(_PLACERS), _PLACERS.index


@helper
def place_centers(run: Run, number: int) -> None:
    """Choose the centers for the run of this number, and leave every sample unassigned."""
    clusters = run.clusters
    rewind(run.start.stream, number)
    fill(clusters.put_on, -1, clusters.k)
    _place_by(run.start.method, run)
    fill(clusters.labels, -1, clusters.n)
    clusters.centers_are_means = False


place_once = kernel(place_centers)

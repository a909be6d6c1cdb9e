"""The table of data sources, and `Source`, the value that names one data set completely."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from importlib.resources import files
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from cmeans.data import shapes, synthesis
from cmeans.data.dataset import Dataset, Tile
from cmeans.data.photo import photo_dataset
from cmeans.data.sampling import sampled
from cmeans.data.scaling import rescale
from cmeans.data.synthesis import Gaussian
from cmeans.limits import limits
from cmeans.text import InputError, Message

Points = tuple[tuple[float, ...], ...]


def as_points(rows: ArrayLike) -> Points:
    """In the form that can be compared, hashed and spelled in a link."""
    return tuple(map(tuple, np.asarray(rows, dtype=float).tolist()))


@dataclass(frozen=True)
class Source:
    """One data set. Only its example's `knobs` count; the other fields keep their defaults."""

    name: str = "blobs"
    n: int = 150
    dim: int = 2
    clusters: int = 3
    spread: float = 1.0
    data_seed: int = 0
    outliers: int = 0
    gaussians: tuple[Gaussian, ...] = ()  # when given, these replace n, dim, clusters and spread
    points: Points = ()
    names: tuple[str, ...] = ()
    scale: str = "none"
    sample: int = 0  # how many of the samples are clustered; 0 for all

    def load(self) -> Dataset:
        return sampled(rescale(EXAMPLES[self.name].make(self), self.scale), self.sample)

    @property
    def cells(self) -> int:
        """About how many numbers it has, if they are generated."""
        return sum(one.size * len(one.mean) for one in self.gaussians) or self.n * self.dim

    def mixture(self) -> tuple[Gaussian, ...]:
        """The Gaussians of `blobs`, whether they come from its table or from its sliders."""
        quick = (self.n, self.dim, self.clusters, self.spread, self.data_seed)
        return self.gaussians or synthesis.blobs(*quick)


@dataclass(frozen=True)
class Example:
    make: Callable[[Source], Dataset]
    knobs: tuple[str, ...] = ()  # the fields of `Source` that the user can set for it
    preset: Mapping[str, str] = field(default_factory=dict)  # defaults, as a link spells them


def axis_names(d: int) -> tuple[str, ...]:
    return ("x", "y", "z")[:d] if d <= 3 else tuple(f"x{axis + 1}" for axis in range(d))


def _from_groups(groups: shapes.Groups, source: Source) -> Dataset:
    samples = np.vstack(groups)
    classes = np.repeat(np.arange(len(groups), dtype=np.int16), [len(group) for group in groups])
    if source.outliers:
        strays = synthesis.outliers(samples, source.outliers, source.data_seed)
        samples = np.vstack([samples, strays])
        classes = np.concatenate([classes, np.full(source.outliers, -1, np.int16)])
    dataset = Dataset(samples, axis_names(samples.shape[1]))
    if len(groups) == 1:
        return dataset
    names = tuple(Message("data.class", number=index + 1) for index in range(len(groups)))
    return replace(dataset, classes=classes, class_names=names)


def _blobs(source: Source) -> Dataset:
    mixture = source.mixture()
    total, limit = sum(gaussian.size for gaussian in mixture), limits().max_samples
    if total > limit:
        raise InputError("data.too_many_samples", n=total, limit=limit)
    dataset = _from_groups(synthesis.draw(mixture, source.data_seed), source)
    # Real data seldom comes sorted by class, and the sweeps and the start `first` would notice.
    order = synthesis.uniform(source.data_seed, "order", total, 1)[:, 0].argsort()
    order = np.concatenate([order, np.arange(total, dataset.n)])  # outliers stay last
    classes = None if dataset.classes is None else dataset.classes[order]
    return replace(dataset, raw=dataset.raw[order], classes=classes)


def _generated(shape: Callable[[int, int], shapes.Groups], **preset: str) -> Example:
    def make(source: Source) -> Dataset:
        return _from_groups(shape(source.n, source.data_seed), source)

    return Example(make, ("n", "data_seed", "outliers"), preset)


def _classic(source: Source) -> Dataset:
    from sklearn.datasets import load_iris, load_wine

    bunch = {"iris": load_iris, "wine": load_wine}[source.name]()

    def labels(kind: str, count: int) -> tuple[str, ...]:
        return tuple(Message(f"data.{source.name}.{kind}{index}") for index in range(count))

    features = labels("feature", bunch.data.shape[1])
    return Dataset(bunch.data, features, classes=bunch.target, class_names=labels("class", 3))


def _photo(source: Source) -> Dataset:
    raw = files("sklearn").joinpath("datasets/images/china.jpg").read_bytes()
    return photo_dataset(raw, Message("data.credit.photo"))


def _digits(source: Source) -> Dataset:
    from sklearn.datasets import load_digits

    bunch, tile = load_digits(), Tile(8, 8, 16)
    places = np.ndindex(tile.height, tile.width)
    return Dataset(
        np.ascontiguousarray(bunch.data),
        tuple(Message("digits.pixel", row=row + 1, column=column + 1) for row, column in places),
        classes=bunch.target,
        class_names=tuple(Message("digits.class", digit=digit) for digit in range(10)),
        tile=tile,
        credit=Message("data.credit.digits"),
    )


def _textbook(source: Source) -> Dataset:
    entry = json.loads(Path(__file__).with_name("textbook.json").read_bytes())[source.name]
    dataset = _typed(Source(points=entry["X"], names=entry["names"]))
    if source.name == "watermelon":
        return replace(dataset, features=(Message("data.density"), Message("data.sugar")))
    return dataset


def _typed(source: Source) -> Dataset:
    samples = np.array(source.points, dtype=float) if source.points else np.empty((0, 2))
    names = source.names if len(source.names) == len(samples) else None
    return Dataset(samples, axis_names(samples.shape[1]), names=names or None)


def _upload(source: Source) -> Dataset:
    raise InputError("data.needs_file")


def _book(*rows: int) -> Example:
    start = {"k": str(len(rows)), "init": "rows", "rows": "_".join(map(str, rows))}
    return Example(_textbook, preset=start)


OWN_DATA = ("upload", "points")  # the sources whose samples come from the visitor
EXAMPLES: dict[str, Example] = {
    "blobs": Example(
        _blobs, ("n", "dim", "clusters", "spread", "gaussians", "data_seed", "outliers")
    ),
    "upload": Example(_upload),
    "points": Example(_typed, ("points", "names"), {"k": "2"}),
    "iris": Example(_classic),
    # Most random starts give the tower's red no center.
    "photo": Example(_photo, preset={"k": "8", "init": "k-means++"}),
    # The means of a random partition are all the same blur, from which the digits emerge.
    "digits": Example(_digits, preset={"k": "10", "init": "partition"}),
    "gaussians-2d": _generated(shapes.gaussians_2d, k="4"),
    "gaussians-3d": _generated(shapes.gaussians_3d, k="4", tol="0.001", max_iter="20"),
    "unequal-sizes": _generated(shapes.unequal_sizes, n="390"),
    "unequal-spreads": _generated(shapes.unequal_spreads, n="320"),
    "stretched": _generated(shapes.stretched, n="300"),
    "overlap": _generated(shapes.overlap, n="300"),
    "rings": _generated(shapes.rings, n="300", k="2"),
    "moons": _generated(shapes.moons, n="300", k="2"),
    "noise": _generated(shapes.noise, n="400"),
    "grid": _generated(shapes.grid, n="480", k="16"),
    "wine": Example(_classic),
    "twenty-points": _book(1, 2),
    "eight-points": _book(1, 4, 7),
    "five-points": _book(1, 2),
    "watermelon": _book(6, 12, 24),
    "one-dimension": _book(5, 2),
}

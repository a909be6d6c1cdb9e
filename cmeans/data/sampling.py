"""A named sample of a data set, for an algorithm that cannot take all of it."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from cmeans.data.dataset import Dataset, Photo
from cmeans.engine.stream import sample_rows


def sampled(dataset: Dataset, size: int) -> Dataset:
    """So many of the samples, the same on every machine. A size of 0 stands for all.

    They keep their row numbers, and their scale is that of the whole data.
    """
    if not 0 < size < dataset.n:
        return dataset
    kept = sample_rows(dataset.n, size, 0, "sample")
    return replace(
        dataset,
        raw=dataset.raw[kept],
        scaled=None if dataset.scaled is None else dataset.scaled[kept],
        names=None if dataset.names is None else [dataset.name(row) for row in kept.tolist()],
        classes=None if dataset.classes is None else dataset.classes[kept],
        rows=kept if dataset.rows is None else dataset.rows[kept],
        groupings=tuple(replace(one, codes=one.codes[kept]) for one in dataset.groupings),
        photo=dataset.photo and _repointed(dataset.photo, dataset.raw, kept),
        file=None,  # a program that read it again would get every row
        sampled_from=dataset.n,
    )


def _repointed(photo: Photo, colors: np.ndarray, kept: np.ndarray) -> Photo:
    """A pixel whose sample is left out follows the kept one that is nearest to that in color."""
    from scipy.spatial import KDTree

    nearest = KDTree(colors[kept]).query(colors)[1].astype(photo.nearest.dtype)
    return replace(
        photo, nearest=nearest[photo.nearest], colors=len(np.unique(colors[kept], axis=0))
    )

"""The picks of a start that chooses samples one by one, and the chance that every sample had.

Only the picked rows are kept. The rest follows from them, and is worked out when it is asked for.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import overload

import numpy as np

from cmeans.engine.samples import frozen

# (D², the sample that was picked) → numbers to which the chances are in proportion
Weights = Callable[[np.ndarray, int], np.ndarray]


def equal_weights(distances: np.ndarray, picked: int) -> np.ndarray:
    return np.ones(len(distances))


def weights_by_distance(distances: np.ndarray, picked: int) -> np.ndarray:
    return distances


def weight_on_farthest(distances: np.ndarray, picked: int) -> np.ndarray:
    return (np.arange(len(distances)) == picked) * distances


@dataclass(frozen=True, eq=False)
class Pick:
    sample: int
    chances: np.ndarray = field(repr=False)  # n; they add up to 1
    distances: np.ndarray = field(repr=False)  # n; D² to the nearest earlier pick, or infinity


@dataclass(frozen=True, eq=False, repr=False)
class Picks(Sequence[Pick]):
    """The picks in their order. It is empty for any other kind of start."""

    _X: np.ndarray
    samples: tuple[int, ...] = ()
    _weights: Weights = equal_weights

    def __len__(self) -> int:
        return len(self.samples)

    def __repr__(self) -> str:
        return f"<Picks of the samples {list(self.samples)}>"

    @overload
    def __getitem__(self, index: int) -> Pick: ...
    @overload
    def __getitem__(self, index: slice) -> list[Pick]: ...
    def __getitem__(self, index: int | slice) -> Pick | list[Pick]:
        if isinstance(index, slice):
            return list(self)[index]
        return next(islice(self, range(len(self))[index], None))

    def __iter__(self) -> Iterator[Pick]:
        X = self._X
        distances, is_new = np.full(len(X), np.inf), np.ones(len(X), bool)
        for number, sample in enumerate(self.samples):
            weights = self._weights(distances, sample) * is_new if number else is_new
            # Where the squares of all distances underflow, any new sample is as likely as another.
            weights = weights if weights.any() else is_new
            yield Pick(sample, frozen(weights / weights.sum()), frozen(distances))
            differences = X - X[sample]
            distances = np.minimum(distances, np.einsum("ij,ij->i", differences, differences))
            is_new[distances == 0] &= differences[distances == 0].any(axis=1)

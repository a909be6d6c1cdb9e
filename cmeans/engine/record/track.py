"""What a history asks of the record of one stage, whatever way its steps are kept in.

`replay.py` keeps changes of label, `passes.py` a mixture's parameters too, `merges.py` a tree, and
`waves.py` an order of the samples.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from cmeans.engine.record.events import Factors


class Model(NamedTuple):
    """What describes the clusters at a step. Memberships follow from it."""

    centers: np.ndarray  # measured from the origin
    weights: np.ndarray | None = None
    covariances: np.ndarray | None = None  # k × d × d, or their diagonals alone as k × d


class Snapshot(NamedTuple):
    """One step. The labels and the centers may be written over when the next is read."""

    phase: str
    iteration: int
    jc: float
    criterion: float
    labels: np.ndarray
    sizes: np.ndarray
    ids: np.ndarray
    event: Any
    model: Model
    behind: Model | None = None  # that its memberships follow from, if it can have any


Reader = Callable[[int], Snapshot]


class Track(ABC):
    """The arrays have an entry for each step."""

    tree: np.ndarray | None = None  # these three are described in `History`
    tree_ids: np.ndarray | None = None
    core: np.ndarray | None = None

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def phases(self) -> np.ndarray: ...

    @abstractmethod
    def iterations(self) -> np.ndarray: ...

    @abstractmethod
    def jcs(self) -> np.ndarray: ...

    def criteria(self) -> np.ndarray:
        return self.jcs()

    @abstractmethod
    def ks(self) -> np.ndarray: ...

    @abstractmethod
    def reader(self, X: np.ndarray, factors: Factors) -> Reader:
        """A function that gives the step of a number. The numbers must not fall."""

    def ends_on_means(self) -> bool:
        """Whether the last centers are known to be the means, to the last digit."""
        return False

    def nbytes(self) -> int:
        return sum(part.nbytes for part in vars(self).values() if isinstance(part, np.ndarray))

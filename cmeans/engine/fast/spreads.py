"""The means of a partition and the spread about them, which is what ISODATA judges by."""

import numpy as np

from cmeans.engine.clusters import Clusters, take_means
from cmeans.engine.jit import Floats, Matrix, kernel
from cmeans.engine.jit.lanes import root


class Spreads(Clusters):
    squares: Matrix  # Σ (x − z)² for each cluster and feature
    reaches: Floats  # Σ ‖x − z‖ for each cluster

    def __init__(self, X: np.ndarray, labels: np.ndarray, k: int) -> None:
        super().__init__()
        self.prepare(X, k)
        self.labels[:] = labels
        self.reserve(np.zeros, squares=(k, X.shape[1]), reaches=k)
        _measure(self)

    def deviations(self) -> np.ndarray:
        """The standard deviation of each cluster along each axis."""
        return np.sqrt(self.squares / self.sizes[:, None])

    def gaps(self) -> np.ndarray:
        """The distance of each center to each later one; the other entries are infinite."""
        gaps = np.full((self.k, self.k), np.inf)
        for j in range(self.k - 1):
            gaps[j, j + 1 :] = np.square(self.centers[j + 1 :] - self.centers[j]).sum(axis=1)
        return np.sqrt(gaps)


@kernel
def _measure(spreads: Spreads) -> None:
    take_means(spreads)
    for x in range(spreads.n):
        j, distance = spreads.labels[x], 0.0
        for f in range(spreads.d):
            gap = spreads.X[x][f] - spreads.centers[j][f]
            spreads.squares[j][f] += gap * gap
            distance += gap * gap
        spreads.reaches[j] += root(distance)

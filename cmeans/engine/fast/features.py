"""The range and the variance of each feature. NumPy takes several times as long down a column."""

import numpy as np

from cmeans.engine.jit import Matrix, Struct, kernel
from cmeans.engine.jit.lanes import greater, lesser


class _Survey(Struct):
    X: Matrix
    results: Matrix  # the lows, the highs, the means less the first sample, and the variances


def survey(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The lows and the highs as two rows, and the variances: exactly 0 for a constant feature."""
    results = np.zeros((4, X.shape[1]))
    results[:2] = X[0]
    _survey(_Survey(X=X, results=results), *X.shape)
    return results[:2], results[3]


@kernel
def _survey(work: _Survey, n: int, d: int) -> None:
    rows, first, share = work.results, work.X[0], 1 / n
    lows, highs, means, variances = rows[0], rows[1], rows[2], rows[3]
    for x in range(n):
        row = work.X[x]
        for f in range(d):
            lows[f], highs[f] = lesser(lows[f], row[f]), greater(highs[f], row[f])
            means[f] += (row[f] - first[f]) * share
    for x in range(n):
        row = work.X[x]
        for f in range(d):
            gap = row[f] - first[f] - means[f]
            variances[f] += gap * gap * share

"""Data that comes in steps, as marks and ratings do, and data that is a few points repeated.

On both, J_c falls to 0 once each distinct point has a center. But a mark of 4 stands for anything
from 3.5 to 4.5, so it touches the marks 3 and 5, and that fall is no sign of clusters.
"""

from dataclasses import dataclass

import numpy as np

REPEATS = 2  # values are repeated if there are this many samples for each
USUAL_STEPS = (1, 0.5)
LEVELS = 4  # so many evenly spaced values prove a step; 0, 10 and 20 may be three groups
MOST_TOUCHING = 0.75  # the share of separate points that may lie a step apart by chance
COARSE = 0.02  # rounding matters if it hides this share of the variance, as 7 levels do


@dataclass(frozen=True, eq=False)
class Resolution:
    """How finely the data is measured."""

    steps: np.ndarray  # of each feature; 0 where it has none
    variance: float  # of one sample, that rounding hides; 0 if too little to matter
    distinct: int  # the number of distinct samples
    is_points: bool  # whether the samples are repeats of separate points

    @classmethod
    def of(cls, X: np.ndarray) -> "Resolution":
        X = X - X[0]
        points = np.unique(X, axis=0)
        steps = _steps(X, len(points))
        repeated, variances = REPEATS * len(points) <= len(X), X.var(axis=0)
        is_points = repeated and not _are_touching(points, steps)
        # Rounding hides step²/12. For an even split of yes and no, that is a third of the variance.
        # For a rare yes it would exceed the variance itself, so a third is the most that counts.
        hidden = float(np.minimum(steps**2 / 12, variances / 3).sum())
        matters = not is_points if repeated else hidden >= COARSE * variances.sum()
        return cls(steps, hidden if matters else 0.0, len(points), is_points)

    def unrounded(self, jcs: np.ndarray, n: int) -> np.ndarray:
        """The J_c to be expected, for k from 1, if n samples had not been rounded."""
        return jcs + self.variance * (n - np.arange(1, len(jcs) + 1))

    def finest(self, top: int) -> int:
        """The highest k up to `top` at which clusters are more than single values."""
        return min(top, max(2, (self.distinct + 1) // 2)) if self.variance else top


def _steps(X: np.ndarray, distinct: int) -> np.ndarray:
    """For each feature with repeated values, the commonest gap between them, if it is a step."""
    gaps = np.diff(np.sort(X, axis=0), axis=0)
    levels = 1 + np.count_nonzero(gaps, axis=0)
    repeated = REPEATS * levels <= len(X)
    steps, counts = np.zeros((2, X.shape[1]))
    for feature in np.flatnonzero(repeated & (levels > 1)):
        steps[feature], counts[feature] = _commonest(gaps[:, feature])
    sure = ((levels >= LEVELS) & (counts > 1)) | np.isclose(steps[:, None], USUAL_STEPS).any(axis=1)
    # Answers with two or three levels show their steps only together, as after z-scores.
    together = repeated.all() and distinct > LEVELS and not sure.any()
    return steps * (sure | together)


def _commonest(gaps: np.ndarray) -> tuple[float, int]:
    """The least of the commonest gaps, and its count. Rounding errors do not tell gaps apart."""
    gaps = np.sort(gaps[gaps > 0])
    counts = np.searchsorted(gaps, gaps * (1 + 1e-6)) - np.arange(len(gaps))
    return gaps[counts.argmax()], counts.max()


def _are_touching(points: np.ndarray, steps: np.ndarray) -> bool:
    """Whether most points are one step from another. Two points alone are two clusters."""
    from scipy.spatial.distance import pdist, squareform

    if len(points) <= 2 or not steps.any():
        return False
    apart = pdist(points[:, steps > 0] / steps[steps > 0], "cityblock")
    touching = (apart < 1.5) & (pdist(points * (steps == 0), "cityblock") == 0)
    return bool(squareform(touching).any(axis=1).mean() > MOST_TOUCHING)

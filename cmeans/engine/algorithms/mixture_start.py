"""The mixture that EM starts from: equal weights, and the same sphere around every center."""

import numpy as np

from cmeans.engine.collapse import FLOOR
from cmeans.engine.fast.blocks import nearest_labels
from cmeans.engine.record.recorder import LiveStage
from cmeans.engine.record.track import Model
from cmeans.text import InputError

MOST_ENTRIES = 500_000  # of k full covariances, which a history keeps for every iteration: 4 MB


def starting_model(stage: LiveStage) -> Model:
    """Every covariance is σ²I. Constant features take no part, and have the variance 0."""
    variances, (k, d) = stage.samples.variances, stage.centers.shape
    is_full, varies = stage.settings["covariance"] == "full", variances > 0
    if is_full and k * d * d > MOST_ENTRIES:
        raise InputError("engine.covariances_too_large", k=k, d=d)
    diagonal = np.zeros(d)
    if varies.any():
        diagonal[varies] = max(_mean_square(stage, varies), FLOOR * variances[varies].min())
    covariance = np.diag(diagonal) if is_full else diagonal
    return Model(stage.centers, np.full(k, 1 / k), covariance[None].repeat(k, axis=0))


def _mean_square(stage: LiveStage, varies: np.ndarray) -> float:
    """σ²: the mean squared distance from a sample to its nearest center, divided by d."""
    X, centers = stage.X, stage.centers
    if not varies.all():
        X, centers = X.compress(varies, axis=1), centers.compress(varies, axis=1)
    gaps = centers.take(nearest_labels(X, centers, "euclidean", stage.deadline), axis=0)
    gaps -= X
    return float(np.square(gaps, out=gaps).sum()) / gaps.size

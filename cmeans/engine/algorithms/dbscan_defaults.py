"""The settings of DBSCAN that a caller has left to the data."""

import math
from typing import Any

import numpy as np

from cmeans.engine.clock import Deadline
from cmeans.engine.neighborhoods import distances_at
from cmeans.engine.samples import Samples

_MEASURED = 1000  # samples, which is enough for a median


def fill_defaults(settings: dict[str, Any], samples: Samples, deadline: Deadline) -> None:
    d = max(1, int(np.count_nonzero(samples.variances)))  # constant features take no part
    if settings["min_samples"] is None:
        settings["min_samples"] = max(5, 2 * d + 1)
    if settings["eps"] is None:
        # Three digits, so that the number on screen is the very one that was used.
        settings["eps"] = float(f"{_eps(samples.X, d, settings['min_samples'], deadline):.3g}")


def _eps(X: np.ndarray, d: int, min_samples: int, deadline: Deadline) -> float:
    """The radius of a ball that holds about 4.5 ln n samples where the density is typical.

    Among random samples the widest gap grows with ln n, and a cluster must hold together across
    it. The ball has at least twice the volume that a typical sample needs to be core.
    """
    rank = min(max(min_samples, 2), len(X))
    distances = distances_at(X, rank, _MEASURED, deadline)
    if distances.any():
        volume = max(2, 4.5 * math.log(len(X)) / (rank - 1))
        return volume ** (1 / d) * float(np.median(distances[distances > 0]))
    # Every sample has enough copies to be core. Each place is then a cluster.
    places = np.unique(X, axis=0)
    gap = float(distances_at(places, 2, _MEASURED, deadline).min())
    return gap / 2 if 0 < gap < np.inf else 1.0

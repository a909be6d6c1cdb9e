"""The settings of DBSCAN that a caller has left to the data."""

from typing import Any

import numpy as np

from cmeans.engine.clock import Deadline
from cmeans.engine.neighborhoods import distances_at
from cmeans.engine.samples import Samples

_MEASURED = 1000  # samples, which is enough for a median


def fill_defaults(settings: dict[str, Any], samples: Samples, deadline: Deadline) -> None:
    if settings["min_samples"] is None:
        settings["min_samples"] = max(5, 2 * int(np.count_nonzero(samples.variances)) + 1)
    if settings["eps"] is None:
        # Three digits, so that the number on screen is the very one that was used.
        settings["eps"] = float(f"{_eps(samples.X, settings['min_samples'], deadline):.3g}")


def _eps(X: np.ndarray, min_samples: int, deadline: Deadline) -> float:
    distances = distances_at(X, min(max(min_samples, 2), len(X)), _MEASURED, deadline)
    if distances.any():
        return 2.5 * float(np.median(distances[distances > 0]))
    # Every sample has enough copies to be core. Each place is then a cluster.
    places = np.unique(X, axis=0)
    gap = float(distances_at(places, 2, _MEASURED, deadline).min())
    return gap / 2 if 0 < gap < np.inf else 1.0

"""Compiles the engine ahead of need."""

import numpy as np

from cmeans.engine.diagnosis import helpful_transfer, swap_prospects
from cmeans.engine.dispersion import dispersion
from cmeans.engine.fitting import fit
from cmeans.engine.run.series import partition_key
from cmeans.engine.table import ALGORITHMS
from cmeans.engine.unrecorded import last_memberships, lowest_by_transfer


def warm_up() -> None:
    """Compile every kernel, or load it from the cache, so that no later call has to."""
    X = np.array([[0.0, 2.0], [0.0, 0.0], [1.0, 0.0], [5.0, 0.0], [5.0, 2.0], [6.0, 1.0]])
    for name, algorithm in ALGORITHMS.items():
        _ = fit(X, 2 if algorithm.has_k else None, name)[-1].memberships
    history = fit(X, 2)
    fit(X[:3], 3)  # whose first feature repeats, so that the distinct samples must be counted
    helpful_transfer(X, history.labels, history.k)
    swap_prospects(X, history.labels, history.k)
    partition_key(history.labels)
    dispersion(X, history.labels)
    lowest_by_transfer([X], 1, 1)
    next(last_memberships(X, X[:2]))

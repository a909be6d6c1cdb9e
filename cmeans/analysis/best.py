"""The best found: what `swap` reaches from one fixed start. It is never called the optimum."""

from collections.abc import Callable

import numpy as np

from cmeans.engine import History, fit

BEST_ALGORITHM = "swap"
BEST_START = "greedy-k-means++"


def best_found(X: np.ndarray, k: int, should_stop: Callable[[], bool] | None = None) -> History:
    return fit(X, k, BEST_ALGORITHM, BEST_START, should_stop=should_stop)

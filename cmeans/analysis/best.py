"""The best found: what `swap` reaches from one fixed start. It is never called the optimum."""

import numpy as np

from cmeans.analysis.pausing import PauseOrStop, never
from cmeans.engine import History, fit

BEST_ALGORITHM = "swap"
BEST_START = "greedy-k-means++"


def best_found(X: np.ndarray, k: int, pause_or_stop: PauseOrStop = never) -> History:
    return fit(X, k, BEST_ALGORITHM, BEST_START, should_stop=pause_or_stop)

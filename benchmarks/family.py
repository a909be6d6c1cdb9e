"""Fuzzy C-means against scikit-fuzzy, and the time that k-medians and ISODATA take."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from skfuzzy import cmeans as peer_cmeans
from sklearn.datasets import make_blobs

from benchmarks.common import Row, duration, race, speedup
from cmeans import example, fit
from cmeans.engine import warm_up


def _blobs(n: int, d: int, k: int) -> np.ndarray:
    return make_blobs(n, d, centers=k, cluster_std=2.0, random_state=0)[0]


def _fuzzy(name: str, X: np.ndarray, k: int, m: float, most: int) -> Row:
    """Both make the same updates from the same start. Ours also records every step."""
    ours = partial(fit, X, k, "fuzzy", m=m, max_iter=most)
    history = ours()
    updates = int((history.phases == "update").sum())
    start = np.ascontiguousarray(history[1].memberships.T)  # type: ignore[union-attr]
    peer = partial(peer_cmeans, X.T, k, m, error=0, maxiter=updates, init=start)
    centers, *_, made, _ = peer()
    if made != updates or not np.allclose(centers, history.centers, atol=1e-6):
        raise RuntimeError(f"{name}: the two runs differ, so their times cannot be compared")
    case = f"fuzzy, {name}, k = {k}, m = {m:g}, {updates} iterations"
    our_time, peer_time = race(ours, peer, rounds=50, budget=2)
    return speedup(case, our_time, peer_time, 3)


def measure() -> Iterator[Row]:
    warm_up()
    large = _blobs(100_000, 2, 10)
    cases = [
        ("Iris", example("iris"), 3, 300),
        ("1,000 × 2", _blobs(1_000, 2, 5), 5, 300),
        ("5,000 × 13", _blobs(5_000, 13, 15), 15, 30),
        ("5,000 × 100", _blobs(5_000, 100, 10), 10, 20),
        ("100,000 × 2", large, 10, 10),
        ("100,000 × 8", _blobs(100_000, 8, 50), 50, 3),
    ]
    for name, X, k, most in cases:
        for m in (2.0, 1.7):
            yield _fuzzy(name, X, k, m, most)
    for algorithm in ("medians", "isodata"):
        for name, X, k in (("Iris", example("iris"), 3), ("100,000 × 2", large, 10)):
            run = partial(fit, X, k, algorithm)
            case = f"{algorithm}, {name}, k = {k}, {run().n_iter} iterations"
            yield Row(case, duration(race(run)[0]))

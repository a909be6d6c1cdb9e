"""The Choose k page's curves, beside the usual scikit-learn loop."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.metrics import silhouette_score

import cmeans
from benchmarks.common import Row, duration, race, speedup
from cmeans.analysis.choose_k.curves import curves_of, explore
from cmeans.data.dataset import Dataset
from cmeans.engine import warm_up

TOP = 20


def _ours(X: np.ndarray) -> None:
    next(curves for curves in explore(Dataset(X, ()), TOP) if curves.is_whole("silhouette"))


def _usual_loop(X: np.ndarray) -> None:
    for k in range(2, TOP + 1):
        silhouette_score(X, KMeans(k, n_init=10, random_state=0).fit_predict(X))


def measure() -> Iterator[Row]:
    warm_up()
    cases = {
        "15 blobs in 2D": make_blobs(5000, 2, centers=15, cluster_std=0.4, random_state=0)[0],
        "noise in 10D": np.random.default_rng(0).random((5000, 10)),
        "8 blobs in 100D": make_blobs(5000, 100, centers=8, random_state=0)[0],
    }
    for name, X in cases.items():
        ours, peer = race(partial(_ours, X), partial(_usual_loop, X), rounds=2)
        yield speedup(f"Elbow and silhouette, k = 2 to {TOP}, 5,000 samples: {name}", ours, peer, 2)
    for n in (150, 5_000, 100_000):
        data = Dataset(cmeans.example(f"data=blobs&n={n}"), ())
        (seconds,) = race(partial(curves_of, data, TOP))
        yield Row(f"All eight measures, k = 1 to {TOP}, {n:,} samples in 2D", duration(seconds))

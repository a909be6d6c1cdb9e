"""Mixtures and DBSCAN against scikit-learn, and hierarchical clustering against SciPy."""

import warnings
from collections import deque
from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.cluster.hierarchy import linkage
from sklearn.cluster import DBSCAN
from sklearn.datasets import load_digits, make_blobs, make_moons
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_limits

from benchmarks.common import Row, duration, race, speedup
from cmeans import SETTINGS, example, fit, restarts, warm_up


def _blobs(n: int, d: int, k: int, spread: float = 2.0) -> np.ndarray:
    return make_blobs(n, d, centers=k, cluster_std=spread, random_state=0)[0]


def _mixture(name: str, raw: np.ndarray, k: int, kind: str, most: int) -> Row:
    """Both make the same updates from the same start, which the peer is spared choosing."""
    raw = raw[:, raw.std(axis=0) > 0]
    X = np.ascontiguousarray((raw - raw.mean(axis=0)) / raw.std(axis=0))
    ours = partial(fit, X, k, "mixture", covariance=kind, max_iter=most)
    history = ours()
    start, updates, d = history[0], int((history.phases == "update").sum()), X.shape[1]
    assert start.covariances is not None
    ones = {"full": np.tile(np.eye(d), (k, 1, 1)), "diag": np.ones((k, d)), "spherical": np.ones(k)}
    peer = GaussianMixture(k, covariance_type=kind, tol=0, max_iter=updates)
    peer.set_params(weights_init=start.weights, means_init=start.centers)
    peer.set_params(precisions_init=ones[kind] / start.covariances[0, 0, 0])
    if not np.allclose(peer.fit(X).means_, history.centers, atol=1e-6):
        raise RuntimeError(f"{name}: the two runs differ, so their times cannot be compared")
    our_time, peer_time = race(ours, partial(peer.fit, X), rounds=30, budget=1)
    return speedup(
        f"mixture, {name}, k = {k}, {kind}, {updates} iterations", our_time, peer_time, 4
    )


def mixtures() -> Iterator[Row]:
    cases = [
        ("Iris", example("iris"), 3, 300),
        ("1,000 × 2", _blobs(1_000, 2, 5), 5, 50),
        ("5,000 × 13", _blobs(5_000, 13, 15, 5), 15, 10),
        ("digits", load_digits().data, 10, 10),
        ("digits", load_digits().data, 10, 300),
        ("100,000 × 2", _blobs(100_000, 2, 10), 10, 10),
        ("50,000 × 8", _blobs(50_000, 8, 10, 5), 10, 10),
    ]
    for name, X, k, most in cases:
        for kind in SETTINGS["covariance"].choices:
            yield _mixture(name, X, k, kind, most)
    many = partial(restarts, example("iris"), 3, 500, "mixture")
    yield Row("mixture, 500 restarts on Iris", duration(race(many, rounds=2)[0]))


def _dbscan(name: str, X: np.ndarray, share: float) -> Row:
    """At this share of the default eps, against the quickest of the peer's trees."""
    default = fit(X, None, "dbscan").stages[0].settings
    settings = default | {"eps": default["eps"] * share}
    ours = partial(fit, X, None, "dbscan", **settings)
    trees = [("kd_tree", 15), ("kd_tree", 30), ("kd_tree", 60), ("ball_tree", 30)]
    peers = [DBSCAN(**settings, algorithm=tree, leaf_size=size) for tree, size in trees]
    history = ours()
    if (peers[0].fit(X).labels_ != history.labels).any():
        raise RuntimeError(f"{name}: the labels differ, so the times cannot be compared")
    our_time, *peer_times = race(ours, *(partial(peer.fit, X) for peer in peers), budget=1)
    case = f"dbscan, {name}, eps = {settings['eps']:.3g}, {len(history):,} steps"
    return speedup(case, our_time, min(peer_times), 2)


def densities() -> Iterator[Row]:
    for n in (5_000, 100_000):
        moons = make_moons(n, noise=0.05, random_state=0)[0]
        for name, X in ((f"moons of {n:,}", moons), (f"{n:,} × 3", _blobs(n, 3, 10, 1))):
            yield _dbscan(name, X, 1)
            yield _dbscan(name, X, 0.3)
            by_itself = partial(fit, X, None, "dbscan")
            yield Row(f"dbscan, {name}, choosing eps too", duration(race(by_itself)[0]))


def trees() -> Iterator[Row]:
    cases = {"Iris": example("iris"), "1,000 × 2": _blobs(1_000, 2, 5)}
    for name, X in (cases | {"5,000 × 3": _blobs(5_000, 3, 5)}).items():
        for method in SETTINGS["linkage"].choices:
            ours = partial(fit, X, 3, "hierarchical", linkage=method)
            our_time, peer_time = race(ours, partial(linkage, X, method), rounds=100, budget=0.5)
            case, ratio = f"hierarchical, {name}, {method}", our_time / peer_time
            result = f"{ratio:.2f} of its time", "at most 1.5", ratio <= 1.5
            yield Row(case, duration(our_time), duration(peer_time), *result)
    history, steps = ours(), np.linspace(0, len(X) - 3, 2_000).astype(int)
    seconds = race(lambda: deque(history.walk(steps), maxlen=0))[0]
    yield Row("hierarchical, reading 2,000 steps of 5,000 samples", duration(seconds))


def measure() -> Iterator[Row]:
    warm_up()
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        yield from mixtures()
        yield from densities()
        yield from trees()

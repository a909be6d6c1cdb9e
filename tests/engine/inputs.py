"""What the tests of several algorithms share: who takes a start, and awkward data."""

import numpy as np

from cmeans import fit
from cmeans.engine import ALGORITHMS

STARTED = [name for name, row in ALGORITHMS.items() if row.has_start]
TWISTS = ("plain", "duplicates", "constant", "offset", "tiny", "huge", "whole")


def fit_any(X, k, algorithm, **more):
    return fit(X, k if ALGORITHMS[algorithm].has_k else None, algorithm, **more)


def twisted(twist, seed, n, d):
    """Three blobs, made awkward in one way."""
    rng = np.random.default_rng([seed, TWISTS.index(twist)])
    X = rng.normal(size=(n, d)) + 3 * rng.normal(size=(3, d))[rng.integers(0, 3, n)]
    return {
        "plain": X,
        "duplicates": X[rng.integers(0, 1 + n // 2, n)],
        "constant": np.insert(X, seed % (d + 1), 0.7, axis=1),
        "offset": X + 1.7e9,
        "tiny": X * 1e-120,
        "huge": X * 1e120,
        "whole": np.round(2 * X),
    }[twist]


def assert_means_and_jc(X, step):
    """The sizes, the centers and J_c are those of the step's labels, leaving out noise."""
    near, labels = X - X[0], step.labels
    assert step.sizes.tolist() == np.bincount(labels[labels >= 0]).tolist()
    means = np.array([near[labels == j].mean(axis=0) for j in range(len(step.sizes))])
    means, spread = means.reshape(step.centers.shape), np.ptp(X)
    slack = 1e-13 * spread + np.spacing(abs(X).max())
    np.testing.assert_allclose(step.centers - X[0], means, rtol=0, atol=slack)
    jc = np.square(near[labels >= 0] - means[labels[labels >= 0]]).sum()
    np.testing.assert_allclose(step.jc, jc, rtol=1e-9, atol=(1e-13 * spread) ** 2)

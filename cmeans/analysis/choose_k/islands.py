"""Whether the samples lie in separate groups of any shape and size, which J_c may not notice."""

import numpy as np

from cmeans.engine.stream import uniforms

# With these, uniform and Gaussian noise almost never have two islands.
NEIGHBORS = 12
NEIGHBORS_ON_A_LINE = 20  # where one wide gap is enough to part the samples
SHARED = 4
_AXES = 3


def has_islands(X: np.ndarray, steps: np.ndarray) -> bool:
    """Whether Jarvis and Patrick's links leave two groups apart, each larger than a neighborhood.

    Two samples are linked if each is a near neighbor of the other, and they share some more.
    Values are first spread over their steps, and the main axes are given equal spread.
    """
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components
    from scipy.spatial import KDTree

    X = np.unique(steps * uniforms(0, 0, "islands", X.shape) + (X - X[0]), axis=0)
    if len(X) < 2 * NEIGHBORS:
        return False
    X -= X.mean(axis=0)
    left, lengths, _ = np.linalg.svd(X, full_matrices=False)
    points = left[:, lengths > 1e-6 * lengths[0]][:, :_AXES]
    del X, left
    count = 1 + (NEIGHBORS if points.shape[1] > 1 else NEIGHBORS_ON_A_LINE)  # with itself
    # Small types, because data that is nearly all one point is not sampled.
    rows = KDTree(points).query(points, count)[1].astype(np.int32).ravel()
    begins = np.arange(0, len(rows) + 1, count, dtype=np.int32)
    near = csr_array((np.ones(len(rows), np.int8), rows, begins), (len(points),) * 2)
    links = near * near.T * (near @ near.T) >= SHARED + 2  # both share themselves too
    sizes = np.bincount(connected_components(links, directed=False)[1])
    return bool((sizes >= count).sum() > 1)

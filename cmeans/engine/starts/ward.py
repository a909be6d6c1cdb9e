"""The start from Ward's hierarchical clustering, whose merges come from SciPy."""

import numpy as np

from cmeans.engine.clusters import Clusters
from cmeans.engine.samples import Samples
from cmeans.engine.starts.methods import with_means
from cmeans.engine.stream import sample_rows

WARD_SAMPLES = 2000  # of more, Ward's start takes so many, which the seed picks


def ward_centers(samples: Samples, k: int, seed: int) -> np.ndarray:
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import pdist

    X = samples.X[sample_rows(len(samples.X), max(WARD_SAMPLES, k), seed, "ward")]
    n = len(X)
    # Undo all but the first n − k merges, from the top, so that there are exactly k clusters.
    tops = np.arange(2 * n - k)
    if n > k:
        merges = linkage(pdist(X), "ward")[: n - k, :2].astype(int)
        for node in range(2 * n - k - 1, n - 1, -1):
            tops[merges[node - n]] = tops[node]
    _, firsts, labels = np.unique(tops[:n], return_index=True, return_inverse=True)
    by_first_member = firsts.argsort().argsort()[labels]
    return with_means(Clusters().prepare(X, k), by_first_member).centers.copy()

"""How well a partition matches known classes. Samples of unknown class (−1) do not count.

A sample in no cluster (−1), such as noise, does: it matches no class, and no other sample.
"""

import numpy as np

from cmeans.engine.dispersion import dispersion


def confusion(labels: np.ndarray, classes: np.ndarray, k: int, class_count: int) -> np.ndarray:
    """k × class_count: how many samples of each class each cluster holds."""
    known = (classes >= 0) & (labels >= 0)
    cells = labels[known].astype(np.intp) * class_count + classes[known]
    return np.bincount(cells, minlength=k * class_count).reshape(k, class_count)


def purity(labels: np.ndarray, classes: np.ndarray) -> float:
    """Each cluster counts its most frequent class: what courses call the accuracy."""
    table = confusion(labels, classes, int(labels.max()) + 1, int(classes.max()) + 1)
    return float(table.max(axis=1).sum() / np.count_nonzero(classes >= 0))


def adjusted_rand(labels: np.ndarray, classes: np.ndarray) -> float:
    """Hubert and Arabie's index. scikit-learn's takes a millisecond just to check its input."""
    table = confusion(labels, classes, int(labels.max()) + 1, int(classes.max()) + 1)
    # The pairs that share both, a cluster or a class, and all pairs. Python's ints cannot overflow.
    of_class = np.bincount(classes[classes >= 0])
    counts = table.ravel(), table.sum(axis=1), of_class, of_class.sum(keepdims=True)
    both, in_cluster, in_class, pairs = (int(sizes @ (sizes - 1)) // 2 for sizes in counts)
    by_chance = 2 * in_cluster * in_class
    most = pairs * (in_cluster + in_class) - by_chance
    return (2 * pairs * both - by_chance) / most if most else 1.0


def class_means(X: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Of the classes that have members."""
    means = dispersion(X, classes + 1).means + X[0]
    return means[1:] if classes.min() < 0 else means


def centroid_index(centers: np.ndarray, true_centers: np.ndarray) -> int:
    """How many true clusters have no center, or the reverse, whichever is more (Fränti)."""
    from scipy.spatial.distance import cdist

    distances = cdist(centers, true_centers, "sqeuclidean")
    missed = len(true_centers) - len(set(distances.argmin(axis=1).tolist()))
    spare = len(centers) - len(set(distances.argmin(axis=0).tolist()))
    return max(missed, spare)

"""How well a partition matches known classes. Samples of unknown class (−1) do not count."""

import numpy as np


def confusion(labels: np.ndarray, classes: np.ndarray, k: int, class_count: int) -> np.ndarray:
    """k × class_count: how many samples of each class each cluster holds."""
    known = (classes >= 0) & (labels >= 0)
    cells = labels[known].astype(np.intp) * class_count + classes[known]
    return np.bincount(cells, minlength=k * class_count).reshape(k, class_count)


def purity(labels: np.ndarray, classes: np.ndarray) -> float:
    """Each cluster counts its most frequent class: what courses call the accuracy."""
    table = confusion(labels, classes, int(labels.max()) + 1, int(classes.max()) + 1)
    return float(table.max(axis=1).sum() / table.sum())


def adjusted_rand(labels: np.ndarray, classes: np.ndarray) -> float:
    from sklearn.metrics import adjusted_rand_score

    known = classes >= 0
    return float(adjusted_rand_score(classes[known], labels[known]))


def class_means(X: np.ndarray, classes: np.ndarray) -> np.ndarray:
    return np.array([X[classes == c].mean(axis=0) for c in np.unique(classes[classes >= 0])])


def centroid_index(centers: np.ndarray, true_centers: np.ndarray) -> int:
    """How many true clusters have no center, or the reverse, whichever is more (Fränti)."""
    distances = np.square(centers[:, None] - true_centers).sum(axis=2)
    missed = len(true_centers) - len(np.unique(distances.argmin(axis=1)))
    spare = len(centers) - len(np.unique(distances.argmin(axis=0)))
    return max(missed, spare)

"""Ward's hierarchical clustering, cut at some k and set against a C-means partition."""

from dataclasses import dataclass

import numpy as np

from cmeans.analysis.choose_k.solutions import Solution, seeded_rows
from cmeans.analysis.choose_k.validity import squared_errors
from cmeans.analysis.matching import match


@dataclass(frozen=True, eq=False)
class WardTree:
    rows: np.ndarray  # the samples in it: all of them, or a seeded sample
    merges: np.ndarray  # SciPy's linkage matrix


@dataclass(frozen=True, eq=False)
class WardCut:
    """Both partitions of a tree's samples, as places in the palette."""

    k: int
    ward: np.ndarray
    ours: np.ndarray
    ward_jc: float
    our_jc: float


def ward_tree(X: np.ndarray) -> WardTree:
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import pdist

    rows = seeded_rows(X, 200_000, 500, 2_000)
    return WardTree(rows, linkage(pdist(X[rows]), "ward"))


def cut(X: np.ndarray, tree: WardTree, solution: Solution) -> WardCut:
    from scipy.cluster.hierarchy import fcluster

    # By the order of the merges, since tied heights would leave fewer than k clusters.
    ranked = tree.merges.copy()
    ranked[:, 2] = np.arange(len(ranked))
    labels = fcluster(ranked, len(ranked) - solution.k + 0.5, "distance") - 1
    ours, sample = solution.colors[solution.labels[tree.rows]], X[tree.rows]
    ward = match(labels, ours)[labels]
    return WardCut(
        solution.k, ward, ours, squared_errors(sample, ward), squared_errors(sample, ours)
    )

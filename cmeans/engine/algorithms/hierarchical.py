"""Agglomerative clustering: every sample starts alone, and the two nearest clusters merge.

The linkage says how far apart the clusters a and b are:

single:    the least distance between a member of a and a member of b
complete:  the greatest of those distances
average:   their mean
centroid:  ‖z_a − z_b‖
ward:      √(2 · rise), where rise = n_a n_b / (n_a + n_b) · ‖z_a − z_b‖² is what J_c would gain

SciPy finds the merges, and so decides between pairs that are equally near.
"""

import numpy as np

from cmeans.engine.record.merges import MergeTrack
from cmeans.engine.record.recorder import LiveStage

LINKAGES = ("ward", "single", "complete", "average", "centroid")
# SciPy holds the n(n − 1)/2 distances twice, which for so many samples takes 800 MB.
MOST_SAMPLES = 10_000


def hierarchical(stage: LiveStage) -> tuple[str, int]:
    """Merge until k clusters are left."""
    merges = len(stage.X) - stage.k
    tree = _whole_tree(stage)
    done = min(merges, len(tree))
    stage.hand_in(MergeTrack(stage.X, tree, done))
    return "converged" if done == merges else "time", done


def _whole_tree(stage: LiveStage) -> np.ndarray:
    """All n − 1 merges, or none if the time is up before SciPy begins, which cannot be stopped."""
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import pdist

    if len(stage.X) > 1 and not stage.deadline.pause_or_stop():
        distances = pdist(stage.X)
        if not stage.deadline.pause_or_stop():
            return linkage(distances, stage.settings["linkage"])
    return np.empty((0, 4))

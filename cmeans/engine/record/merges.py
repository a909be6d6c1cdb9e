"""The record of hierarchical clustering: the tree, from which any step is read directly.

A *node* is a cluster as it stands between two merges. As in SciPy, the nodes 0..n−1 are the
samples, and merge m makes the node n + m.

The cluster that merge m swallows has the id n − 1 − m. So whenever k clusters are left, their ids
are 0..k−1, and no cluster is ever renumbered.
"""

import numpy as np

from cmeans.engine.fast.nodes import Nodes
from cmeans.engine.record.events import Factors, Joined
from cmeans.engine.record.track import Model, Reader, Snapshot, Track
from cmeans.engine.samples import frozen


class MergeTrack(Track):
    tree: np.ndarray
    tree_ids: np.ndarray

    def __init__(self, X: np.ndarray, tree: np.ndarray, merges: int) -> None:
        """The first `merges` rows of SciPy's linkage matrix are the steps after step 0."""
        nodes, self._n, self._merges = Nodes(X, tree), len(X), merges
        self.tree, self.tree_ids = frozen(tree), frozen(nodes.ids)
        self._pairs, self._rises, self._ends = nodes.pairs, nodes.rises, nodes.ends
        self._sizes, self._means, self._places = nodes.sizes, nodes.means, nodes.places
        self._jcs = np.zeros(merges + 1)
        self._rises[:merges].cumsum(out=self._jcs[1:])

    def __len__(self) -> int:
        return self._merges + 1

    def phases(self) -> np.ndarray:
        return np.array(["start", "merge"]).repeat([1, self._merges])

    def iterations(self) -> np.ndarray:
        return np.arange(len(self))

    def jcs(self) -> np.ndarray:
        return self._jcs

    def ks(self) -> np.ndarray:
        return self._n - self.iterations()

    def ends_on_means(self) -> bool:
        return True

    def reader(self, X: np.ndarray, factors: Factors) -> Reader:
        return self._read

    def _read(self, step: int) -> Snapshot:
        n, k = self._n, self._n - step
        (living,) = (self._ends[: n + step] > step).nonzero()
        nodes = np.empty(k, np.intp)
        nodes[self.tree_ids.take(living)] = living
        # In the order of `places`, a cluster's members follow one another.
        sizes, ids, id_from = self._sizes.take(nodes), np.arange(k), np.full(n, -1, np.int32)
        id_from[self._places.take(nodes)] = ids
        in_order = id_from[id_from >= 0]
        labels = in_order.repeat(sizes.take(in_order)).take(self._places[:n])
        phase, event = ("merge", self._event(step - 1)) if step else ("start", None)
        jc, model = float(self._jcs[step]), Model(self._means.take(nodes, axis=0))
        return Snapshot(phase, step, jc, jc, labels, sizes, frozen(ids), event, model)

    def _event(self, merge: int) -> Joined:
        pair = self._pairs[merge]
        (kept, gone), (n_kept, n_gone) = self.tree_ids[pair].tolist(), self._sizes[pair].tolist()
        distance, rise = float(self.tree[merge, 2]), float(self._rises[merge])
        return Joined(kept, gone, n_kept, n_gone, distance, rise)

"""Hierarchical clustering, against SciPy's tree and merges made one by one."""

import numpy as np
import pytest
from pytest import approx
from scipy.cluster.hierarchy import linkage
from sklearn.cluster import AgglomerativeClustering

from cmeans import ALGORITHMS, SETTINGS, InputError, fit, partition_key
from tests.engine.inputs import TWISTS, assert_means_and_jc, twisted


@pytest.mark.parametrize("method", SETTINGS["linkage"].choices)
@pytest.mark.parametrize("twist", TWISTS)
def test_every_step_is_scipys_merge(twist, method):
    for seed, (n, d, k) in enumerate([(2, 1, 1), (23, 2, 1), (40, 9, 4)]):
        X = twisted(twist, seed, n, d)
        history, tree = fit(X, k, "hierarchical", linkage=method), linkage(X, method)
        assert (history.tree == tree).all()
        assert (history.ks.tolist(), history.n_iter) == ([*range(n, k - 1, -1)], n - k)
        before, nodes = history[0], np.arange(n)
        assert (before.jc, sorted(before.labels)) == (0, [*range(n)])
        assert (history.tree_ids[:n] == before.labels).all()
        for merge, step in enumerate(history[1:]):
            nodes[np.isin(nodes, tree[merge, :2])] = n + merge
            assert partition_key(step.labels) == partition_key(nodes)
            assert (history.tree_ids[nodes] == step.ids[step.labels]).all()
            assert_means_and_jc(X, step)
            event = step.event
            assert (
                step.labels == np.where(before.labels == event.gone, event.kept, before.labels)
            ).all()
            assert (
                event.n_kept == before.sizes[event.kept] >= before.sizes[event.gone] == event.n_gone
            )
            assert (event.distance, before.jc + event.rise) == (tree[merge, 2], step.jc)
            if method == "ward":
                assert event.rise == approx(event.distance**2 / 2, rel=1e-9, abs=0)
            before = step


def test_the_end_is_scikit_learns_and_batch_can_go_on_from_it():
    X = twisted("plain", 0, 1500, 3)
    history = fit(X, 7, "hierarchical", seed=5, run=3)
    assert partition_key(history.labels) == partition_key(AgglomerativeClustering(7).fit_predict(X))
    assert history.nbytes < 12 * X.nbytes
    longer = history.then("batch")
    assert longer.jc == approx(fit(X, init=history.centers).jc)
    assert longer.jc < history.jc
    assert longer.tree is history.tree
    assert fit(X, 7).tree is None


def test_a_later_merge_of_centroids_can_be_nearer():
    history = fit([[0, 0], [2, 0], [1, 1.8]], 1, "hierarchical", linkage="centroid")
    assert [step.event.distance for step in history[1:]] == approx([2, 1.8])


@pytest.mark.parametrize("X", [[[4, 2]], [[0, 0], [1, 5], [3, 3]]])
def test_with_k_equal_to_n_nothing_merges(X):
    history = fit(X, len(X), "hierarchical")
    assert (len(history), history.jc, history.stop_reason) == (1, 0, "converged")
    assert history.centers[history.labels].tolist() == X
    assert history.tree.shape == (len(X) - 1, 4)


def test_with_no_time_every_sample_stays_alone():
    history = fit([1, 2, 4], 1, "hierarchical", time_limit=0)
    assert (history.stop_reason, history.labels.tolist(), len(history.tree)) == (
        "time",
        [0, 1, 2],
        0,
    )


def test_too_many_samples_and_too_few_are_refused():
    with pytest.raises(InputError, match="at most 10,000"):
        fit(np.arange(ALGORITHMS["hierarchical"].most_samples + 1), 2, "hierarchical")
    with pytest.raises(InputError, match="only 2 distinct"):
        fit([0, 0, 5, 5], 3, "hierarchical")

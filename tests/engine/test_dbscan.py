"""DBSCAN, against scikit-learn and against waves taken from the whole table of distances."""

import tracemalloc
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN
from sklearn.metrics import adjusted_rand_score

from cmeans import example, fit, neighbor_distances
from cmeans.data.examples import Source
from tests.engine.inputs import TWISTS, assert_means_and_jc, twisted


def assert_as_scikit_learn(X, **settings):
    history = fit(X, None, "dbscan", **settings)
    peer = DBSCAN(**history.stages[0].settings, algorithm="kd_tree").fit(X)
    assert (history.labels == peer.labels_).all()
    assert np.flatnonzero(history.core).tolist() == peer.core_sample_indices_.tolist()
    assert (history.stop_reason, history.k) == ("converged", peer.labels_.max() + 1)
    return history


@pytest.mark.parametrize("twist", TWISTS)
def test_the_labels_are_scikit_learns(twist):
    shapes = [(1, 2), (7, 1), (33, 2), (260, 1), (600, 2), (400, 3), (150, 40)]
    for seed, (n, d) in enumerate(shapes):
        X = twisted(twist, seed, n, d)
        eps = assert_as_scikit_learn(X).stages[0].settings["eps"]
        for share, min_samples in [(0.2, 1), (0.5, 3), (0.9, 12), (50, 4)]:
            near = max(1, round(eps * share)) if twist == "whole" else eps * share
            assert_means_and_jc(X, assert_as_scikit_learn(X, eps=near, min_samples=min_samples)[-1])


@pytest.mark.parametrize("eps", [0.2, 0.3, 0.5])
def test_distances_of_exactly_eps_fall_as_in_scikit_learn(eps):
    history = assert_as_scikit_learn(example("iris"), eps=eps, min_samples=8)
    assert (history.core == (history.neighbor_counts(range(150)) >= 8)).all()


def waves(near, core):
    labels = np.full(len(core), -1)
    for opener in np.flatnonzero(core):
        wave, cluster, number = (
            np.array([opener] * (labels[opener] < 0).item()),
            labels.max() + 1,
            0,
        )
        while len(wave):
            labels[wave] = cluster
            facts = (
                cluster,
                opener,
                number,
                tuple(wave),
                core[wave].sum(),
                (labels == cluster).sum(),
            )
            yield "grow" if number else "open", labels.tolist(), *facts
            wave = np.flatnonzero(near[wave[core[wave]]].any(axis=0) & (labels < 0))
            number += 1


@pytest.mark.parametrize("twist", ["plain", "duplicates", "offset"])
def test_every_wave(twist):
    X = twisted(twist, 1, 200, 2)
    history, distances = fit(X, None, "dbscan", eps=0.35, min_samples=4), cdist(X, X)
    near = distances <= 0.35
    found = [(s.phase, s.labels.tolist(), *vars(s.event).values()) for s in history[1:]]
    assert found == list(waves(near, near.sum(axis=1) >= 4))
    assert history.k > 3
    for step in history:
        assert_means_and_jc(X, step)
        assert step.criterion == (step.labels >= 0).sum()
    assert history.neighbors_of(5).tolist() == np.flatnonzero(near[5]).tolist()
    assert_allclose(neighbor_distances(X, 4), np.sort(np.sort(distances)[:, 3]))
    assert np.isin(some := neighbor_distances(X, 4, most=20), neighbor_distances(X, 4)).all()
    assert len(some) == 20


def test_all_noise():
    history = fit([[0, 0], [1, 1], [5, 5]], None, "dbscan")
    assert (len(history), history.k, history.jc, history.criterion) == (1, 0, 0, 0)
    assert (history.centers.shape, history.phases.tolist()) == ((0, 2), ["start"])
    assert neighbor_distances([0, 1], 5).tolist() == [np.inf] * 2


def test_one_cluster_takes_no_more_memory_than_many():
    X = np.random.default_rng(0).random((100_000, 2))
    fit(X[:9], None, "dbscan")
    tracemalloc.start()
    history = fit(X, None, "dbscan", eps=1e300)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (history.phases.tolist(), history.criterion) == (["start", "open", "grow"], len(X))
    assert peak < 10 * X.nbytes


def test_a_stopped_run_is_the_beginning_of_the_whole():
    X = np.random.default_rng(0).random((5000, 14))
    run, looks = partial(fit, X, None, "dbscan", eps=0.8, min_samples=6), []
    whole = run(should_stop=lambda: looks.append(0))
    cuts = [run(should_stop=partial(next, iter([False] * n), True)) for n in (0, len(looks) - 1)]
    assert [cut.stop_reason for cut in cuts] == ["time"] * 2
    assert 1 == len(cuts[0]) < len(cuts[1]) < len(whole)
    assert (cuts[1].labels == whole[len(cuts[1]) - 1].labels).all()


@pytest.mark.parametrize("n", [300, 3000])
@pytest.mark.parametrize(("name", "dim"), [("moons", 2), ("rings", 2), ("blobs", 2), ("blobs", 3)])
def test_the_defaults_find_the_shapes(name, dim, n):
    data = Source(name, n=n, dim=dim).load()
    history = fit(data.X, None, "dbscan")
    assert adjusted_rand_score(data.classes, history.labels) > 0.9
    other_units = fit(np.insert(data.X * 1e-9, 0, 5, axis=1), None, "dbscan", seed=4)
    assert (other_units.labels == history.labels).all()


def test_the_defaults_on_nothing_but_copies():
    assert fit([0.3] * 6 + [0.4] * 9, None, "dbscan").labels.tolist() == [0] * 6 + [1] * 9
    assert fit([0.3] * 6, None, "dbscan").k == 1

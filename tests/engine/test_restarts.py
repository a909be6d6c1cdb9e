"""Many runs at once, and the starts that they are made from."""

import numpy as np
import pytest
from pytest import approx
from scipy.stats import chisquare
from sklearn.cluster import AgglomerativeClustering
from sklearn.datasets import make_blobs

from cmeans import Partition, Rows, fit, restarts
from cmeans.engine import STARTS, partition_key, swap_prospects, sweep_start
from cmeans.engine.stream import bits, sample_rows, uniforms
from tests.engine import naive
from tests.engine.inputs import STARTED

X = np.random.default_rng(0).random((90, 2))


def start(X, k, init, **more):
    return fit(X, k, init=init, max_iter=1, **more)[0].centers


def assert_replays(runs, i, history):
    assert (runs.jc[i], runs.criterion[i]) == (history.jc, history.criterion)
    assert runs.n_iter[i] == history.n_iter
    assert runs.converged[i] == (history.stop_reason == "converged")
    assert runs.partition[i] == partition_key(history.labels)
    assert runs.history(i).jcs[1:].tolist() == history.jcs[1:].tolist()


@pytest.mark.parametrize("init", [*STARTS, Rows((4, 2, 7, 1, 0))])
@pytest.mark.parametrize("algorithm", STARTED)
def test_a_restart_is_exactly_the_fit_of_its_number(algorithm, init):
    runs = restarts(X, 5, 4, algorithm, init, seed=3, first=10)
    for i in range(4):
        assert_replays(runs, i, fit(X, 5, algorithm, init, seed=3, run=10 + i))


@pytest.mark.parametrize(
    "settings",
    [
        {"empty": "farthest", "tol": 0.02},
        {"empty": "stop", "max_iter": 4},
        {"algorithm": "sequential", "first_pass": "online", "order": "shuffled"},
        {"algorithm": "transfer", "order": "clusters", "record_stays": True},
        {"algorithm": "sequential", "first_pass": "online", "order": "clusters"},
    ],
)
@pytest.mark.parametrize("init", ["uniform", "random"])
def test_restarts_heed_the_settings(settings, init):
    runs = restarts(X, 25, 12, init=init, **settings)
    for i in range(12):
        assert_replays(runs, i, fit(X, 25, init=init, run=i, **settings))


@pytest.mark.parametrize("algorithm", STARTED)
def test_each_position_of_a_swept_center_is_a_fit(algorithm):
    positions = np.random.default_rng(1).uniform(-1, 2, (6, 2)) + 100
    runs = sweep_start(X + 100, X[:4] + 100, 2, positions, algorithm, seed=5, run=2)
    for i, position in enumerate(positions):
        centers = np.array([*X[:2] + 100, position, X[3] + 100])
        assert_replays(runs, i, fit(X + 100, None, algorithm, centers, seed=5, run=2))


def test_partition_keys_ignore_only_the_numbering():
    runs, seen = restarts(X, 3, 200), {}
    for i, key in enumerate(runs.partition):
        labels = runs.history(i).labels
        parts = frozenset(frozenset(np.flatnonzero(labels == j)) for j in range(3))
        assert seen.setdefault(parts, key) == key
    assert 1 < len(set(seen.values())) == len(seen)


def test_stopped_restarts_keep_the_finished_runs():
    answers = iter([False] * 2)
    runs = restarts(X, 5, 10**6, should_stop=lambda: next(answers, True))
    assert 0 < len(runs) < 10**6
    assert runs.jc.tolist() == restarts(X, 5, len(runs)).jc.tolist()


def test_the_stream_is_splitmix64():
    # The first outputs of the reference generator from the seed 0.
    found = bits(np.zeros(1, np.uint64), np.arange(3, dtype=np.uint64))
    assert found.tolist() == [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F]


def test_links_keep_their_runs():
    """These values are pinned. If one changes, every link that people have saved changes."""
    assert uniforms(7, 3, "test", 2).tolist() == [0.4331430666915651, 0.24779562256919518]
    assert sample_rows(1000, 4, 7, "test").tolist() == [68, 153, 811, 939]
    line = np.arange(100.0)
    assert {init: start(line, 3, init, seed=7, run=3).ravel().tolist() for init in STARTS} == {
        "random": [81.0, 42.0, 23.0],
        "first": [0.0, 1.0, 2.0],
        "partition": [50.25, 50.651162790697676, 46.56],
        "uniform": [80.75695522502309, 41.84994021448492, 23.520448503359106],
        "farthest": [81.0, 0.0, 40.0],
        "k-means++": [81.0, 13.0, 39.0],
        "greedy-k-means++": [81.0, 13.0, 46.0],
        "ward": [15.5, 51.5, 85.5],
    }


def test_the_kernels_draw_from_the_same_stream():
    expected = np.floor(uniforms(7, 3, "start", 3) * 1000)
    assert start(np.arange(1000), 3, "random", seed=7, run=3).ravel().tolist() == expected.tolist()


@pytest.mark.parametrize("init", ["random", "first", "farthest", "k-means++", "greedy-k-means++"])
def test_starts_made_of_samples_have_distinct_values(init):
    for run in range(10):
        assert sorted(start([4] * 50 + [1, 1, 9], 3, init, run=run).ravel()) == [1, 4, 9]


def test_first_farthest_uniform_and_partition():
    assert start([5, 5, 2, 5, 7, 1], 3, "first").ravel().tolist() == [5, 2, 7]
    centers = start(X, 6, "farthest")
    for j in range(1, 6):
        far = [naive.distances(x, centers[:j]).min() for x in X]
        assert (centers[j] == X[np.argmax(far)]).all()
    box = start(X * [1, 10] + [500, 0], 80, "uniform")
    assert (box.min(axis=0), box.max(axis=0)) == (
        approx([500, 0], abs=0.7),
        approx([501, 10], abs=0.7),
    )
    assert sorted(start([3, 1, 2], 3, "partition").ravel()) == [1, 2, 3]
    assert start(X, 2, "partition") == approx(np.full((2, 2), 0.5), abs=0.15)
    assert start([0, 2, 7], None, Partition((1, 1, 0))).ravel().tolist() == [7, 1]


@pytest.mark.parametrize(
    ("init", "shares"),
    [("random", [1, 1, 1, 1, 1, 1]), ("k-means++", [1 / 10, 9 / 10, 1 / 5, 4 / 5, 9 / 13, 4 / 13])],
)
def test_starts_are_drawn_with_the_right_chances(init, shares):
    pairs = [tuple(start([0, 1, 3], 2, init, run=run).ravel()) for run in range(1200)]
    counts = [pairs.count(pair) for pair in [(0, 1), (0, 3), (1, 0), (1, 3), (3, 0), (3, 1)]]
    assert chisquare(counts, 1200 * np.array(shares) / sum(shares)).pvalue > 0.001


def test_greedy_seeding_beats_plain_seeding_beats_chance():
    blobs, _ = make_blobs(600, centers=15, cluster_std=0.2, random_state=0)
    inits = "greedy-k-means++", "k-means++", "random"
    greedy, plain, chance = (restarts(blobs, 15, 100, init=init).jc.mean() for init in inits)
    assert greedy < plain < chance


def test_ward_agrees_with_scikit_learn():
    labels = AgglomerativeClustering(5).fit_predict(X)
    expected = [X[labels == j].mean(axis=0) for j in dict.fromkeys(labels)]
    assert start(X, 5, "ward") == approx(np.array(expected))


def test_the_prospects_point_at_the_misplaced_center():
    line, labels = [0, 1, 2, 3, 50, 51, 70, 71], [0, 0, 1, 1, 2, 2, 2, 2]
    costs, gains = swap_prospects(line, labels, 4)
    assert costs.tolist() == [8, 8, 4 * 58**2, 0]
    assert gains.tolist() == [0.5, 0.5, 400, 0]

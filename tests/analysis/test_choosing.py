"""The curves for choosing k, and what is suggested from them."""

import gzip
import itertools
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import silhouette_score

import cmeans
from cmeans.analysis import solutions as solving
from cmeans.analysis.choosing import MEASURES, curves_of, explore, silhouette_rows
from cmeans.analysis.suggestion import suggest
from cmeans.data.dataset import Dataset
from cmeans.data.selection import select
from cmeans.experiment import Query, from_query, to_query

IRIS = json.loads((Path(__file__).parents[1] / "answers/iris.json").read_text())


def dataset(X):
    X = cmeans.example(X) if isinstance(X, str) else np.array(X, float)
    return Dataset(X.reshape(len(X), X[:1].size or 1), ())


def suggestion(X, top=None):
    return suggest(next(curves for curves in explore(dataset(X), top) if curves.gap))


def assert_links_replay(solutions, data):
    for solution in solutions:
        history = from_query(Query(to_query(solution.experiment))).record(data)
        assert history.jc == solution.jc
        assert np.array_equal(history.labels, solution.labels)


def test_iris_curves_pass_through_the_known_figures():
    data = dataset("iris")
    curves = curves_of(data, 10)
    assert all(map(curves.is_whole, MEASURES))
    assert (curves.sampled, curves.progress) == ({}, 1)
    for k, lowest in IRIS["lowest_jc"].items():
        assert curves.scores["elbow"][int(k)] == pytest.approx(lowest, rel=1e-3)
    known = {"silhouette": 0.5528, "pseudo_f": 561.628, "mixed_f": 166.095}
    known["coefficient"] = IRIS["fuzzy"]["partition_coefficient"]
    known["entropy"] = IRIS["fuzzy"]["partition_entropy"]
    assert {name: curves.scores[name][3] for name in known} == pytest.approx(known, rel=1e-4)
    assert_links_replay(curves.solutions, data)
    found = suggest(curves)
    assert (found.k, found.reason, found.choices["pseudo_f"]) == (2, "majority", 3)


def test_jc_never_rises_even_when_the_search_is_poor(monkeypatch):
    stage = solving.Stage.of("batch", max_iter=1)
    monkeypatch.setattr(solving.Stage, "of", lambda *_, **__: stage)
    monkeypatch.setattr(solving, "BEST_START", "random")
    data = dataset("grid")
    found = list(solving.solutions(data, 30))
    monkeypatch.undo()
    assert any(solution.experiment.start_name == "centers" for solution in found)
    assert (np.diff([solution.jc for solution in found]) < 0).all()
    assert_links_replay(found, data)


def test_a_cluster_keeps_its_color_as_k_grows():
    three, four = list(solving.solutions(dataset("blobs"), 4))[2:]
    assert sorted(four.colors) == [0, 1, 2, 3]
    changed = three.colors[three.labels] != four.colors[four.labels]
    assert set(four.colors[four.labels][changed]) == {3}


def test_large_data_is_sampled_and_says_so_but_jc_covers_all_of_it():
    X = cmeans.example("data=blobs&n=40000")
    missed = np.setdiff1d(np.arange(len(X)), solving.search_rows(X, 5))[:2]
    X[missed] = 1e4
    data = dataset(X)
    curves = curves_of(data, 5)
    assert curves.sampled == {"silhouette": 5000, "gap": 1000, "coefficient": 1000, "entropy": 1000}
    assert_links_replay(curves.solutions, data)
    labels, rows = curves.solutions[3].labels, silhouette_rows(X)
    assert np.bincount(labels).min() == 2
    assert curves.scores["silhouette"][4] == pytest.approx(silhouette_score(X[rows], labels[rows]))


@pytest.mark.parametrize("polls", [0, 2, 9, 30, 200])
def test_a_stopped_search_keeps_only_what_is_finished(polls):
    data, count = dataset("blobs"), itertools.count()
    *_, stopped = explore(data, 6, lambda: next(count) >= polls)
    whole = curves_of(data, 6)
    assert stopped.progress < 1
    for name, scores in stopped.scores.items():
        assert scores.items() <= whole.scores[name].items()
    assert suggest(replace(stopped, gap=None)).k is None


@pytest.mark.parametrize(
    ("link", "k"),
    [(f"data=blobs&data_seed={seed}&n={n}", 3) for seed, n in enumerate([150, 30, 60, 600])]
    + [("data=blobs&dim=3&clusters=5", 5), ("grid", 16), ("twenty-points", 2)]
    + [("gaussians-2d", 3), ("gaussians-3d", 3), ("data=wine&scale=zscore", 3)],
)
def test_clear_clusters_are_counted(link, k):
    assert suggestion(link).k == k


def test_outliers_that_get_clusters_of_their_own_are_pointed_out():
    found = suggestion("data=blobs&outliers=3")
    assert (found.k, found.tiny, suggestion("blobs").tiny) == (6, 3, 0)


def test_clusters_are_counted_with_more_features_than_samples():
    random = np.random.default_rng(0)
    X = random.normal(size=(4, 200)).repeat(15, axis=0) + random.normal(size=(60, 200))
    assert suggestion(X, 8).k == 4


@pytest.mark.parametrize(
    ("file", "k"),
    [("s1.data.gz", 15), ("r15.data.gz", 15), ("ruspini.csv", 4), ("unbalance.data.gz", 8)],
)
def test_benchmark_sets_are_counted_as_uploaded(corpus, file, k):
    raw = (corpus / "benchmarks" / file).read_bytes()
    table = cmeans.read_table(gzip.decompress(raw) if file.endswith(".gz") else raw)
    assert suggestion(select(table).X).k == k


@pytest.mark.parametrize("draw", ["random", "standard_normal"])
@pytest.mark.parametrize(
    ("n", "sides"),
    [(15, [1]), (30, [1, 1]), (200, [1]), (200, [3, 1]), (400, [1, 1]), (3000, [1, 1]),
     (300, [2, 1, 1, 1, 1]), (40, [1] * 60)],
)  # fmt: skip
def test_noise_has_no_clear_k_and_no_elbow(draw, n, sides):
    X = getattr(np.random.default_rng(n), draw)((n, len(sides))) * sides
    found = suggestion(X, min(n // 3, 10))
    assert (found.k, found.reason, found.choices["elbow"]) == (None, "noise", None)


def test_shapes_that_c_means_cannot_see_and_short_ranges_get_no_suggestion():
    assert suggestion("rings").reason == "scattered"
    assert suggestion("data=blobs&clusters=5", 5).reason == "edge"


@pytest.mark.parametrize("values", [[1, 2] * 4, [0.1, 0.7, 0.3] * 70, [0.1] * 30_000 + [0.3]])
def test_repeated_points_are_counted(values):
    curves = curves_of(dataset(values))
    found = suggest(curves)
    assert (found.k, found.reason, curves.progress) == (len(set(values)), "exact", 1)


@pytest.mark.parametrize(
    ("values", "key"), [([], "too_few"), ([1, 2], "too_few"), ([4] * 5, "all_equal")]
)
def test_data_with_no_choice_is_refused(values, key):
    with pytest.raises(cmeans.InputError) as refusal:
        curves_of(dataset(values))
    assert refusal.value.key == f"choose_k.{key}"

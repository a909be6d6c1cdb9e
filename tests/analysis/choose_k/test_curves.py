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
from cmeans.analysis.choose_k import solutions
from cmeans.analysis.choose_k.curves import MEASURES, curves_of, explore, go_on, silhouette_rows
from cmeans.analysis.choose_k.islands import has_islands
from cmeans.analysis.choose_k.resolution import Resolution
from cmeans.analysis.choose_k.suggestion import suggest
from cmeans.data.dataset import Dataset
from cmeans.data.selection import select
from cmeans.experiment import Query, from_query, to_query

IRIS = json.loads((Path(__file__).parents[2] / "answers/iris.json").read_text())


def dataset(X):
    X = cmeans.example(X) if isinstance(X, str) else np.array(X, float)
    return Dataset(X.reshape(len(X), X[:1].size or 1), ())


def curves_to_gap(X, top=None):
    return next(curves for curves in explore(dataset(X), top) if curves.gap)


def suggestion(X, top=None):
    return suggest(curves_to_gap(X, top))


def groups(centers, size, seed=0):
    centers = np.array(centers, float).repeat(size, axis=0)
    return centers + np.random.default_rng(seed).normal(size=centers.shape)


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
    assert (found.k, found.reason, found.choices["pseudo_f"]) == (2, "elbow", 3)


def test_jc_never_rises_even_when_the_search_is_poor(monkeypatch):
    stage = solutions.PlannedStage.of("batch", max_iter=1)
    monkeypatch.setattr(solutions.PlannedStage, "of", lambda *_, **__: stage)
    monkeypatch.setattr(solutions, "BEST_START", "random")
    data = dataset("grid")
    found = list(solutions.solutions(data, 30))
    monkeypatch.undo()
    assert any(solution.experiment.start_name == "centers" for solution in found)
    assert (np.diff([solution.jc for solution in found]) < 0).all()
    assert_links_replay(found, data)


def test_a_cluster_keeps_its_color_as_k_grows():
    three, four = list(solutions.solutions(dataset("blobs"), 4))[2:]
    assert sorted(four.colors) == [0, 1, 2, 3]
    changed = three.colors[three.labels] != four.colors[four.labels]
    assert set(four.colors[four.labels][changed]) == {3}


def test_large_data_is_sampled_and_says_so_but_jc_covers_all_of_it():
    X = cmeans.example("data=blobs&n=40000")
    missed = np.setdiff1d(np.arange(len(X)), solutions.search_rows(X, 5))[:2]
    X[missed] = 1e4
    data = dataset(X)
    curves = curves_of(data, 5)
    assert curves.sampled == {"silhouette": 5000, "gap": 1000, "coefficient": 1000, "entropy": 1000}
    assert_links_replay(curves.solutions, data)
    labels, rows = curves.solutions[3].labels, silhouette_rows(X)
    assert np.bincount(labels).min() == 2
    assert curves.scores["silhouette"][4] == pytest.approx(silhouette_score(X[rows], labels[rows]))


@pytest.mark.parametrize("polls", [0, 2, 9, 30, 200, -3])
def test_a_stopped_search_keeps_what_is_finished_and_goes_on_from_there(polls):
    data, count = dataset("blobs"), itertools.count()
    *_, whole = explore(data, 6, lambda: next(count) < 0)
    total, count = next(count), itertools.count()
    *_, stopped = explore(data, 6, lambda: next(count) >= polls % total)
    assert stopped.progress < 1
    for name, scores in stopped.scores.items():
        assert scores.items() <= whole.scores[name].items()
    assert suggest(replace(stopped, gap=None)).k is None
    *_, resumed = steps = list(go_on(stopped, data))
    assert [step.progress for step in steps] == sorted(step.progress for step in steps)
    assert (resumed.progress, resumed.noise, resumed.sampled) == (1, whole.noise, whole.sampled)
    for name, scores in whole.scores.items():
        assert resumed.scores[name] == pytest.approx(scores)
    for kept, again in zip(stopped.solutions, resumed.solutions, strict=False):
        assert again is kept


@pytest.mark.parametrize(
    ("link", "k"),
    [(f"data=blobs&data_seed={seed}&n={n}", 3) for seed, n in enumerate([150, 30, 60, 600])]
    + [("data=blobs&dim=3&clusters=5", 5), ("grid", 16), ("twenty-points", 2)]
    + [("gaussians-2d", 3), ("gaussians-3d", 3), ("data=wine&scale=zscore", 3)],
)
def test_clear_clusters_are_counted(link, k):
    assert suggestion(link).k == k


def test_a_clear_elbow_outranks_the_vote():
    curves = curves_to_gap("blobs", 8)
    outvoted = curves.adding(2, {"silhouette": 1, "davies_bouldin": 0, "pseudo_f": 1e9})
    found = suggest(outvoted.adding(2, {"mixed_f": 1e9}))
    assert (found.k, found.reason, found.choices["silhouette"]) == (3, "elbow", 2)
    assert suggest(curves).reason == "agreed"


def test_without_a_clear_elbow_three_votes_win_if_the_silhouette_is_one(monkeypatch):
    monkeypatch.setattr("cmeans.analysis.choose_k.suggestion.SHARP", np.inf)
    curves = curves_to_gap("blobs", 8)
    three = curves.adding(5, {"pseudo_f": 1e9, "mixed_f": 1e9})
    found = suggest(three)
    assert (found.k, found.reason, found.choices["elbow"]) == (3, "majority", None)
    assert suggest(three.adding(5, {"davies_bouldin": 0})).reason == "scattered"


def test_an_elbow_is_not_trusted_while_the_other_measures_still_rise():
    corners, square = [(0, 0), (150, 0), (0, 150)], [(0, 0), (14, 0), (0, 14), (14, 14)]
    centers = [np.add(corner, offset) for corner in corners for offset in square]
    curves = curves_to_gap(groups(centers, 10), 10)
    found = suggest(curves.adding(10, {"silhouette": 1, "davies_bouldin": 0}))
    assert (found.k, found.reason, found.choices["elbow"]) == (None, "edge", 3)


@pytest.mark.parametrize(
    ("X", "k"), [("iris", 5), ("noise", 1), (groups([(0, 0), (6, 0), (9, 7), (1, 8)], 50), 4)]
)
def test_the_gap_marks_the_first_k_that_the_next_does_not_clearly_beat(X, k):
    curves = curves_to_gap(X)
    gap, s = curves.scores["gap"], dict(enumerate(curves.gap.errors, 1))
    first = next(k for k in gap if gap[k] >= gap[k + 1] - s[k + 1])
    assert suggest(curves).choices["gap"] == first == k


def test_the_gap_votes_for_its_peak_though_it_marks_the_first_dip():
    choices = suggestion("grid").choices
    assert (choices["gap"], choices["gap_peak"]) == (1, 16)
    assert suggestion("noise", 6).choices["gap_peak"] is None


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


@pytest.mark.parametrize("name", ["unequal-sizes", "stretched"])
@pytest.mark.parametrize("seed", range(3))
def test_clusters_that_the_eye_sees_are_not_called_noise(name, seed):
    assert suggestion(f"data={name}&data_seed={seed}").reason == "scattered"


def test_islands_are_found_in_any_units_but_not_in_noise():
    for seed in range(10):
        random = np.random.default_rng(seed)
        small = cmeans.example(f"data=unequal-sizes&data_seed={seed}")
        assert has_islands(small * [1e4, 1] + 1e9, np.zeros(2))
        for X in random.random((300, 2)), random.normal(size=(500, 1)), random.random((99, 7)):
            assert not has_islands(X, np.zeros(X.shape[1]))
        assert not has_islands(random.integers(4, size=(300, 2)) * 5.0, np.full(2, 5.0))


UNITS = {
    "whole": lambda X: X,
    "halves": lambda X: X / 2,
    "tenths": lambda X: X / 10 + 36,
    "z-scores": lambda X: (X - X.mean(axis=0)) / X.std(axis=0),
}


def answers(ranges, d, units, size=60):
    random = np.random.default_rng([d, list(UNITS).index(units)])
    parts = [random.integers(low, high + 1, (size, d)) for low, high in ranges]
    return UNITS[units](np.vstack(parts))


@pytest.mark.parametrize("units", UNITS)
@pytest.mark.parametrize(
    ("ranges", "d"),
    [([(2, 6), (12, 18)], 1), ([(1, 2), (4, 5)], 2), ([(1, 3), (3, 5)], 2),
     ([(1, 3), (8, 10), (15, 18)], 1)],
)  # fmt: skip
def test_groups_of_whole_numbers_are_counted_not_their_values(ranges, d, units):
    assert suggestion(answers(ranges, d, units)).k == len(ranges)


def test_scores_that_only_reward_single_values_do_not_count():
    marks = curves_to_gap(answers([(2, 6), (12, 18)], 1, "whole"))
    assert (marks.top, marks.scores["silhouette"][12], marks.finest) == (12, 1, 6)
    assert suggest(marks).choices["silhouette"] == 2
    ratings = curves_to_gap(answers([(1, 3), (3, 5)], 2, "whole"), 9)
    found = suggest(ratings.adding(9, {"pseudo_f": 1e9, "davies_bouldin": 0}))
    assert (found.k, found.choices["silhouette"]) == (2, 9)


@pytest.mark.parametrize("units", UNITS)
@pytest.mark.parametrize(("levels", "d"), [(4, 1), (4, 2), (3, 2), (2, 3), (10, 1)])
def test_uniform_answers_have_no_clear_k(levels, d, units):
    found = suggestion(answers([(1, levels)], d, units, 300))
    assert (found.k, found.reason) == (None, "noise")


@pytest.mark.parametrize(
    ("column", "step"),
    [([1, 2, 3, 3.27, 4, 5], 1), ([0, 5, 20, 25], 5), ([0, 1], 1), ([0, 100], 0), ([0, 7, 14], 0)],
)
def test_a_step_is_the_commonest_gap_if_the_values_show_it(column, step):
    X = np.column_stack([np.tile(column, 10), np.random.default_rng(0).random(10 * len(column))])
    assert Resolution.of(X).steps == pytest.approx([step, 0])


def test_one_repeat_among_few_samples_does_not_make_each_a_cluster():
    assert suggestion([(0, 0), (0, 0), (1, 3), (4, 1), (6, 5)]).k is None


@pytest.mark.parametrize(
    "values",
    [[1, 2] * 4, [0.1, 0.7, 0.3] * 70, [0.1] * 30_000 + [0.3], [0, 5, 10] * 20,
     [(0, 0), (0, 9), (9, 0), (9, 9)] * 9, [(1, 0, 0), (0, 1, 0), (0, 0, 1)] * 9,
     [(1, 1), (2, 5), (3, 3), (4, 9), (8, 2), (9, 9)] * 9],
)  # fmt: skip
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

"""k-medians and ISODATA step by step, and what the whole family must withstand."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from sklearn.metrics import adjusted_rand_score

from cmeans import InputError, Partition, fit
from cmeans.engine import Deleted
from tests.engine import naive, naive_family
from tests.engine.test_properties import assert_never_rises, assert_same_steps, problems

EIGHT = [(0, 0), (1, 1), (2, 2), (4, 3), (5, 3), (4, 4), (5, 4), (6, 5)]
each_algorithm = pytest.mark.parametrize("algorithm", ["fuzzy", "medians", "isodata"])


@settings(max_examples=150)
@given(problems(80))
def test_medians_step_by_step(problem):
    X, _, centers = problem
    history = fit(X, None, "medians", centers)
    assert_same_steps(X, history, naive_family.medians(X, centers))
    for step in history[1:]:
        assert step.criterion == approx(abs(X - step.centers[step.labels]).sum())
    assert_never_rises(history.criteria[1:])


def test_manhattan_k_means_on_a_homework_sheet():
    X = [(0, 0), (3, 3), (5, 0), (9, 0)]
    update = fit(X, None, "medians", X[1:3], center="mean")[2]
    assert update.centers.ravel() == approx([3, 3, 14 / 3, 0])


def test_manhattan_k_means_step_by_step():
    for X in np.random.default_rng(0).normal(size=(10, 30, 3)):
        history = fit(X, 3, "medians", center="mean")
        assert history.stop_reason == "converged"
        for step in history[1::2]:
            assert (step.labels == abs(X[:, None] - step.centers).sum(axis=2).argmin(1)).all()
        for step in history[2::2]:
            for j in np.unique(step.labels):
                assert step.centers[j] == approx(X[step.labels == j].mean(axis=0))


def test_manhattan_k_means_can_go_in_a_circle():
    """The last six samples go back and forth between the first two and the next five."""
    staying = [[0, 0, 0, 0], [-1, -1, -1, -1], *[[-2, -5, 4, 0]] * 2, *[[0, 0, 3, 3]] * 3]
    X = staying + [[0, 0, 4, -8], [-6, 0, 1, 2], [0, -9, -2, 2]] * 2
    there, back = ([0] * 2 + [1] * 5 + [j] * 6 for j in (1, 0))
    history = fit(X, None, "medians", Partition(back), center="mean")
    assert [step.labels.tolist() for step in history[1::2]] == [there, back, there]
    assert history.stop_reason == "cycle"
    assert history.criteria[2] > history.criteria[1] or history.criteria[4] > history.criteria[3]


def test_an_outlier_drags_the_mean_and_not_the_median():
    X, start = [0, 1, 2, 20, 21, 22, 23, 52], [1, 21]
    assert fit(X, init=start).centers.ravel() == approx([1, 27.6])
    assert fit(X, None, "medians", start).centers.ravel().tolist() == [1, 22]
    assert fit(X, init=start).then("medians").centers.ravel().tolist() == [1, 22]


def test_medians_stops_by_the_rules_of_batch():
    def run(start=(0, 2), **rules):
        return fit([0, 2, 3, 10, 11], None, "medians", start, **rules)

    # The second center goes from 2 to 6.5 and 10.5, the first to 0 and 2.
    assert run().criteria[1:].tolist() == [18, 16, 13, 4, 4]
    assert [run(tol=tol).n_iter for tol in (4.6, 4.1, 4)] == [1, 2, 3]
    assert [run(jc_tol=share).stop_reason for share in (0.76, 0.75)] == ["jc_tol", "converged"]
    assert run((0, 99), empty="stop").stop_reason == "empty"
    assert run((0, 99)).centers.ravel().tolist() == [3, 99]
    moved = run((0, 98, 99), empty="farthest")[2]
    assert (moved.event.relocated, moved.centers.ravel().tolist()) == ((4, 3), [3, 11, 10])


@settings(max_examples=250)
@given(problems(), st.data())
def test_isodata_step_by_step(problem, data):
    X, _, centers = problem
    shares = st.sampled_from([0, 0.1, 0.25, 0.5, 1])
    k = data.draw(st.integers(1, min(len(np.unique(X, axis=0)), 12)))
    rules = {
        "min_size": data.draw(st.integers(1, 4)),
        "max_std": data.draw(shares) * np.ptp(X) / 2,
        "min_distance": data.draw(shares) * np.ptp(X) * X.shape[1] ** 0.5,
        "max_merges": data.draw(st.integers(0, 3)),
        "max_iter": data.draw(st.sampled_from([1, 2, 5, 40, 40])),
    }
    history = fit(X, k, "isodata", centers, **rules)
    expected = naive_family.Isodata(X, centers, k, **rules)
    assert_same_steps(X, history, expected)
    assert history.stop_reason == expected.stop_reason
    assert history[-1].ids.tolist() == sorted(expected.centers)


def test_the_textbook_isodata():
    history = fit(EIGHT, 2, "isodata", start_k=1, min_size=1, max_std=1, min_distance=4)
    split = history[3]
    assert (split.phase, split.event.max_std, split.event.cuts[0].axis) == ("split", 1, 0)
    assert split.centers == approx(np.array([[2.377, 2.75], [4.373, 2.75]]), abs=1e-3)
    assert history.centers == approx(np.array([[1, 1], [4.8, 3.8]]))
    assert (history.jc, history.stop_reason) == (approx(9.6), "converged")


def test_isodata_keeps_the_largest_of_clusters_that_are_all_too_small():
    history = fit(EIGHT, 2, "isodata", [(1, 1), (5, 4)], min_size=9, max_std=9)
    assert history[2].event == Deleted((0,), (3,), 9, spared=True)
    assert history[-1].ids.tolist() == [1]


def test_isodata_sees_that_it_splits_and_merges_in_a_circle():
    history = fit(EIGHT, 2, "isodata", start_k=1, min_size=1, max_std=1, min_distance=9)
    assert (history.stop_reason, history.n_iter) == ("cycle", 3)


def test_more_starting_centers_than_samples_are_refused_by_name():
    with pytest.raises(InputError, match=r"10 starting centers.*at most 8"):
        fit(EIGHT, 2, "isodata", start_k=10)


def test_a_continued_isodata_still_wants_the_k_that_was_asked_for():
    X, _ = separated(np.random.default_rng(0))
    cut = fit(X, 4, "isodata", start_k=1, max_iter=1)
    assert (cut.k, cut.then("isodata").k) == (1, 4)


def separated(rng):
    """Four clusters of unequal size and spread, in any arrangement, with 2 to 5 features."""
    d = rng.integers(2, 6)
    while True:
        means = rng.uniform(0, 40, (4, d)) * (rng.random(d) < 0.8)
        if np.sort(np.linalg.norm(means[:, None] - means, axis=2).ravel())[4] > 10:
            break
    classes = np.repeat(np.arange(4), rng.integers(20, 120, 4))
    noise = rng.normal(size=(len(classes), d)) * rng.uniform(0.5, 1, 4)[classes, None]
    return means[classes] + noise, classes


@pytest.mark.parametrize("start_k", [1, 4, 10])
@pytest.mark.parametrize("unit", [1e-100, 1, 1e100])
def test_default_thresholds_find_four_separated_clusters(unit, start_k):
    for seed in range(30):
        X, classes = separated(np.random.default_rng(seed))
        history = fit(X * unit, 4, "isodata", seed=seed, start_k=start_k)
        assert (history.k, history.stop_reason) == (4, "converged"), seed
        assert adjusted_rand_score(classes, history.labels) == 1, seed


def test_the_thresholds_that_isodata_chose_are_told_and_give_the_same_run():
    X = [0, 2, 10, 14]
    history = fit(X, 2, "isodata", start_k=1)
    chosen = history.stages[0].settings
    assert (chosen["min_size"], chosen["max_std"], chosen["min_distance"]) == (1, 3, 5.5)
    assert fit(X, 2, "isodata", **chosen).jcs[1:].tolist() == history.jcs[1:].tolist()
    assert fit(X, 1, "isodata", start_k=4).k == fit([[3, 3]] * 5, 1, "isodata").k == 1


@each_algorithm
def test_timestamps(algorithm):
    X = 1_700_000_000 + np.array([0, 1, 2, 10, 11, 12])
    history = fit(X, 2, algorithm, X[[1, 4]])
    assert (history.labels.tolist(), history.jc) == ([0, 0, 0, 1, 1, 1], approx(4, rel=1e-4))


@each_algorithm
@pytest.mark.parametrize("scale", [2.0**-400, 2.0**400])
def test_the_units_do_not_matter(algorithm, scale):
    X = np.random.default_rng(2).normal(size=(200, 3))
    plain, scaled = fit(X, 5, algorithm), fit(X * scale, 5, algorithm)
    assert scaled.jcs[1:].tolist() == (plain.jcs[1:] * scale**2).tolist()


@each_algorithm
def test_a_large_run_is_small_and_can_be_stopped_midway(algorithm):
    X = np.random.default_rng(1).random((100_000, 2))
    rules = {"max_std": 0.07, "min_distance": 0.2} if algorithm == "isodata" else {}
    answers = iter([False] * 5)
    cut = fit(X, 12, algorithm, should_stop=lambda: next(answers, True), **rules)
    whole = fit(X, 12, algorithm, max_iter=40, **rules)
    assert cut.stop_reason == "time"
    assert cut.jc == approx(naive.jc(X, cut.labels, cut.centers), rel=1e-9)
    assert whole.jcs[1 : len(cut)].tolist() == cut.jcs[1:].tolist()
    assert whole.nbytes - X.nbytes < whole.labels.nbytes * len(whole) / 3

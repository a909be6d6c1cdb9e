"""Fuzzy C-means against published answers, the textbook's formulas and hard inputs."""

import json
import tracemalloc
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from cmeans import InputError, example, fit
from tests.engine import naive, naive_family
from tests.engine.test_properties import problems

pytestmark = pytest.mark.filterwarnings("ignore::cmeans.MergedCentersWarning")

IRIS = json.loads((Path(__file__).parents[1] / "answers/iris.json").read_text())["fuzzy"]


@pytest.mark.parametrize("seed", range(5))
def test_iris(seed):
    history = fit(example("iris"), 3, "fuzzy", seed=seed)
    U = history[-1].memberships
    assert history.stop_reason == "converged"
    assert history.criterion == approx(IRIS["jm"], abs=1e-6)
    assert np.array(sorted(history.centers.tolist())) == approx(np.array(IRIS["centers"]), abs=2e-5)
    assert (U**2).sum() / 150 == approx(IRIS["partition_coefficient"], abs=1e-6)
    assert -(U * np.log(U)).sum() / 150 == approx(IRIS["partition_entropy"], abs=1e-6)


@settings(max_examples=150)
@given(problems(), st.sampled_from([1.1, 1.5, 2, 2, 2.7, 6]))
def test_each_step_follows_from_the_one_before(problem, m):
    """Rounding grows from step to step where centers coincide, so each is checked on its own."""
    X, _, centers = problem
    X, centers = X - X[0], centers - X[0]  # so that the engine's origin is 0 and rounds nothing
    history = fit(X, None, "fuzzy", centers, m=m, max_iter=8)
    U = change = None
    for before, step in pairwise(history):
        if step.phase == "assign":
            old, U = U, naive_family.memberships(X, before.centers, m)
            change = None if old is None else abs(U - old).max()
            assert step.event.change == approx(change, abs=1e-10)
            assert step.event.changed == (step.labels != before.labels).sum()
            assert step.labels.tolist() == naive.nearest(X, before.centers).tolist()
            assert (step.centers == before.centers).all()
        else:
            assert change is None or change > 1e-6
            expected = naive_family.weighted_means(X, U, before.centers, m)
            assert np.allclose(step.centers, expected, rtol=1e-10, atol=1e-10)
            assert step.event.shift == approx(
                np.linalg.norm(step.centers - before.centers, axis=1).max(), abs=1e-10
            )
        assert np.allclose(step.memberships, U, rtol=0, atol=1e-10)
        assert step.criterion == approx(naive_family.jm(X, U, step.centers, m), rel=1e-9, abs=1e-20)
        assert step.jc == approx(naive.jc(X, step.labels, step.centers), rel=1e-9, abs=1e-20)
    assert (history.stop_reason == "converged") == (change <= 1e-6)
    assert (np.diff(history.criteria[1:]) <= 1e-12 * history.criteria[1]).all()


@pytest.mark.parametrize("m", [1.02, 1.3, 2, 3.5, 40])
def test_small_memberships_keep_their_digits(m):
    X, centers = np.geomspace(1e-3, 0.9, 500)[:, None], np.array([[0], [1], [-0.3]])
    found = fit(X, None, "fuzzy", centers, m=m, max_iter=1)[1].memberships
    assert np.allclose(found, naive_family.memberships(X, centers, m), rtol=1e-12, atol=1e-305)


def test_samples_on_centers():
    first = fit([0, 0.1, 1], None, "fuzzy", [0, 1])[1].memberships
    assert first == approx(np.array([[1, 0], [0.987805, 0.012195], [0, 1]]), abs=1e-6)
    assert first[[0, 2]].tolist() == [[1, 0], [0, 1]]
    assert fit([0, 3, 4], None, "fuzzy", [0, 0, 4])[1].memberships[0].tolist() == [0.5, 0.5, 0]
    assert fit([0.1] * 3 + [0.7] * 7 + [-3.3] * 3, 3, "fuzzy").criterion == 0


@pytest.mark.parametrize("m", [1 + 1e-15, 1.001, 1e3, 1e300])
def test_extreme_exponents_give_no_nan(m):
    history = fit([0, 0.1, 1], None, "fuzzy", [0, 1], m=m)
    for step in history[1:]:
        assert np.isfinite([step.jc, step.criterion, *step.centers.ravel()]).all()
        assert step.memberships.sum(axis=1) == approx(1)
    assert history.labels.tolist() == [0, 0, 1]


@pytest.mark.parametrize("m", [1, 0.5, -2, np.inf, np.nan])
def test_an_exponent_that_is_not_above_one_is_refused(m):
    with pytest.raises(InputError, match=f"m cannot be {m}"):
        fit([0, 0.1, 1], 2, "fuzzy", m=m)


def test_a_center_with_no_weight_stays_put():
    history = fit([0, 1, 2], None, "fuzzy", [0.5, 1000], m=1.001)
    assert (history.centers.ravel().tolist(), history[2].event.empty) == ([1, 1000], (1,))


def test_a_center_with_a_tiny_weight_moves_even_in_tiny_units():
    X = np.array([1.0, 2.0, 3.0]) * 1e-130
    history = fit(X, None, "fuzzy", [2e-130, 1e-127], m=1.025, max_iter=1)
    assert 1 < history.centers[1, 0] / 1e-130 < 3


def test_a_large_run_needs_no_room_for_all_memberships():
    X = np.random.default_rng(0).random((100_000, 2))
    fit(X[:9], 2, "fuzzy")
    tracemalloc.start()
    history = fit(X, 100, "fuzzy", max_iter=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 60e6  # one table of memberships takes 80 MB
    assert history.nbytes < 4e6
    # Past the memberships that are kept, the old ones are worked out again.
    old, new = history[1].memberships, history[3].memberships
    assert history[3].event.change == abs(new - old).max()
    assert history.criterion == approx(naive_family.jm(X, new, history.centers, 2), rel=1e-9)

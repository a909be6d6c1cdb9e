"""Every step against the naive versions, on data full of ties and duplicates."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from cmeans import Rows, fit
from cmeans.engine import ORDERS, helpful_transfer, transfer_costs, visiting_order
from tests.engine import naive


@st.composite
def problems(draw, largest=40):
    """Samples on a coarse grid, and starting centers on or beside them, which may coincide."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    n, d = draw(st.integers(1, largest)), draw(st.sampled_from([1, 2, 2, 3, 4, 9, 17]))
    levels, unit = draw(st.sampled_from([2, 4, 12, 1000])), draw(st.sampled_from([1, 0.1]))
    X = rng.integers(0, levels, (n, d)) * float(unit)
    k = draw(st.integers(1, min(len(np.unique(X, axis=0)), 19)))
    rows = rng.permutation(n)[:k].tolist()
    beside = rng.integers(-1, 2, (k, d)) * unit * draw(st.sampled_from([0, 0, 1, levels]))
    return X, rows, X[rows] + beside


def assert_same_steps(X, history, expected):
    for step, (phase, labels, centers, numbers) in zip(history[1:], expected, strict=True):
        assert (step.phase, step.labels.tolist()) == (phase, labels.tolist())
        assert np.allclose(step.centers, centers, rtol=1e-12, atol=1e-12)
        assert step.jc == approx(naive.jc(X, labels, centers), rel=1e-9, abs=1e-24)
        assert step.sizes.tolist() == [(labels == j).sum() for j in range(len(centers))]
        for name, value in numbers.items():
            found = getattr(step.event, name)
            assert found == (approx(value, rel=1e-9) if isinstance(value, float) else value), name


def assert_never_rises(jcs):
    assert (np.diff(jcs) <= 1e-12 * jcs[:-1]).all()


@settings(max_examples=250)
@given(problems(120), st.sampled_from(["keep", "farthest", "stop"]))
def test_batch(problem, empty):
    X, _, centers = problem
    history = fit(X, init=centers, empty=empty)
    assert_same_steps(X, history, naive.batch(X, centers, empty))
    assert_never_rises(history.jcs[1:])


@settings(max_examples=300)
@given(problems(), st.booleans(), st.sampled_from(ORDERS), st.sampled_from([False, False, True]))
def test_sweeps(problem, weighted, order, stays):
    X, _, centers = problem
    algorithm = "transfer" if weighted else "sequential"
    history = fit(X, None, algorithm, centers, order=order, record_stays=stays)
    visits = visiting_order(order, len(X), 0)
    expected = naive.sweeps(X, centers, weighted, visits, order == "clusters", stays)
    assert_same_steps(X, history, expected)
    assert_never_rises(history.jcs[1:])
    if weighted:
        assert helpful_transfer(X, history.labels, history.k) is None


@given(problems(), st.sampled_from(ORDERS))
def test_online_first_pass(problem, order):
    X, rows, _ = problem
    history = fit(X, None, "sequential", Rows(rows), order=order, first_pass="online")
    visits = visiting_order(order, len(X), 0)
    expected = naive.sweeps(X, X[rows], False, visits, order == "clusters", online_rows=rows)
    assert_same_steps(X, history, expected)


@pytest.mark.parametrize(("d", "k"), [(1, 5), (2, 20), (3, 7), (12, 10)])
@pytest.mark.parametrize("algorithm", ["batch", "sequential", "transfer"])
def test_long_runs_in_which_the_bounds_skip_most_samples(algorithm, d, k):
    X = np.random.default_rng(d).normal(size=(600, d)).round(1)
    centers = np.unique(X, axis=0)[:k]  # all on one side, so that they have far to go
    if algorithm == "batch":
        expected = naive.batch(X, centers)
    else:
        expected = naive.sweeps(X, centers, algorithm == "transfer", range(len(X)))
    assert_same_steps(X, fit(X, k, algorithm, centers), expected)


@given(problems())
def test_the_most_helpful_transfer_and_the_table_of_costs(problem):
    X, _, centers = problem
    end = fit(X, init=centers, max_iter=1)
    table, gains = transfer_costs(X, end.labels, end.k), []
    for i, own in enumerate(end.labels):
        stay, rho, _ = naive.costs(X[i], own, end.labels, end.centers, True)
        gains.append(stay - rho.min() if rho.min() < stay * (1 - 1e-12) else 0)
        rho[own] = stay
        assert table[i] == approx(rho)
    visit = helpful_transfer(X, end.labels, end.k)
    assert (visit is None) == (max(gains) == 0)
    if visit is not None:
        labels = end.labels.copy()
        labels[visit.sample] = visit.target
        after = naive.jc(X, labels, naive.means(X, labels, end.centers))
        assert visit.stay - visit.go == approx(max(gains)) == approx(end.jc - after)


@settings(max_examples=60)
@given(problems(), st.integers(0, 9))
def test_swap_keeps_only_gains_and_leaves_no_helpful_transfer(problem, seed):
    X, _, centers = problem
    history = fit(X, None, "swap", centers, seed)
    for step in history[1:]:
        assert step.jc == approx(naive.jc(X, step.labels, step.centers), rel=1e-9, abs=1e-24)
    swaps = np.flatnonzero(history.phases == "swap")
    assert (np.diff([*history.jcs[swaps - 1], history.jc]) < 0).all()
    assert sum(history[index].event.tried for index in swaps) <= history.swaps_tried
    assert history.jc <= fit(X, init=centers).jc * (1 + 1e-9)
    assert helpful_transfer(X, history.labels, history.k) is None


def awkward_data(kind, n, d, rng):
    """Data on which a shortcut in float32 would go wrong, were its error not accounted for."""
    X = rng.normal(size=(n, d))
    if kind == "near ties":
        return X.round() + rng.normal(size=(n, d)) * 10.0 ** rng.integers(-9, -5)
    if kind == "far groups":
        return X + rng.integers(0, 2, (n, 1)) * 10.0 ** rng.integers(4, 8)
    if kind == "outliers":
        X[rng.integers(n, size=2)] *= 10.0 ** rng.integers(3, 60)
    return X


@settings(max_examples=60)
@given(
    st.sampled_from(["plain", "near ties", "far groups", "outliers"]),
    st.sampled_from([1, 2, 3, 5, 19]),
    st.sampled_from([2, 7, 16, 35]),
    st.integers(0, 2**32),
)
def test_rough_distances_never_change_an_assignment(kind, d, k, seed):
    rng = np.random.default_rng(seed)
    X = awkward_data(kind, 1100, d, rng)
    start = X[:k] * np.where(np.arange(k) < k - 1, 1, rng.choice([1, 1e50]))[:, None]
    for step in fit(X, init=start, max_iter=30)[1::2]:
        squares = ((X[:, None] - step.centers) ** 2).sum(axis=2)
        tied = squares <= squares.min(axis=1, keepdims=True) * (1 + naive.TIE)
        assert (step.labels == tied.argmax(axis=1)).all()


@settings(max_examples=60)
@given(
    st.sampled_from(["near ties", "far groups", "outliers"]),
    st.sampled_from([1, 2, 19]),
    st.sampled_from([2, 7, 35]),
    st.sampled_from(["sequential", "transfer"]),
    st.integers(0, 2**32),
)
def test_rough_distances_never_change_a_sweep(kind, d, k, algorithm, seed):
    X = awkward_data(kind, 120, d, np.random.default_rng(seed))
    history = fit(X, k, algorithm, X[:k])
    expected = naive.sweeps(X, X[:k], algorithm == "transfer", range(len(X)))
    for step, (phase, labels, _, _) in zip(history[1:], expected, strict=True):
        assert (step.phase, step.labels.tolist()) == (phase, labels.tolist())

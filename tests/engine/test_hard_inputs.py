"""Inputs on which clustering tools are known to go wrong."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from cmeans import InputError, Partition, Rows, fit, restarts
from cmeans.engine import ALGORITHMS, STARTS, Updated, helpful_transfer, sweep_start
from cmeans.text import words
from tests.engine import naive
from tests.engine.inputs import STARTED

CORE = [name for name, algorithm in ALGORITHMS.items() if algorithm.core]
FIXED_K = [name for name in STARTED if not ALGORITHMS[name].start_size]
EMPTIES = [0, 14, 16, 30, 31, 33]
SQUARE = [[0, 0], [0, 1], [5, 0], [5, 1]]


def test_an_emptied_cluster_keeps_its_center():
    history = fit(EMPTIES, init=[0, 30, 33])
    assert (history[4].iteration, history[4].event.empty) == (2, (1,))
    assert history.centers[1, 0] == history[2].centers[1, 0] == approx(77 / 3)
    assert history.jc == approx(156.667, abs=1e-3)


def test_an_emptied_cluster_can_stop_the_run_or_go_to_the_farthest_sample():
    assert fit(EMPTIES, init=[0, 30, 33], empty="stop").stop_reason == "empty"
    history = fit(EMPTIES, init=[0, 30, 33], empty="farthest")
    assert history[4].event == Updated(approx(77 / 3), (1,), (0,))
    assert history[4].sizes[1] == 0
    assert history.jc == approx(2 + 14 / 3)


def test_duplicates_limit_k():
    X = [[0, 0]] * 3 + [[5, 5]] * 3
    with pytest.raises(InputError, match="only 2 distinct samples"):
        fit(X, 3)
    assert all(fit(X, 2, seed=seed).jc == 0 for seed in range(20))


@pytest.mark.parametrize("algorithm", FIXED_K)
@pytest.mark.parametrize("init", sorted(set(STARTS) - {"uniform"}))
def test_jc_is_zero_when_every_sample_lies_on_a_center(algorithm, init):
    assert fit([[0.1, 0.7]] * 5, 1, algorithm, init).jc == 0
    assert fit(np.random.default_rng(0).normal(size=(70, 2)), 70, algorithm, init).jc == 0


def test_the_stopping_rules():
    X, start = [0, 2, 3, 10], [0, 2]
    assert fit(X, init=start).jcs[1:] == approx([65, 38, 33, 26.5, 18.25, 14 / 3, 14 / 3])
    cut = fit(X, init=start, max_iter=1)
    assert (cut.labels.tolist(), cut.jc, cut.stop_reason) == ([0, 1, 1, 1], 38, "max_iter")
    # The centers move by at most 3, 1.5 and 3.5; J_c falls from 38 to 26.5, which is 30.3%.
    for rule, reached, missed in [("tol", 1.6, 1.5), ("jc_tol", 0.31, 0.3)]:
        early = fit(X, init=start, **{rule: reached})
        assert (early.stop_reason, early.n_iter, early[-1].phase) == (rule, 2, "update")
        assert fit(X, init=start, **{rule: missed}).stop_reason == "converged"


@pytest.mark.parametrize("algorithm", [*CORE, "swap"])
def test_timestamps(algorithm):
    X = 1_700_000_000 + np.array([0, 1, 2, 10, 11, 12])
    history = fit(X, 2, algorithm, X[[1, 4]])
    assert (history.labels.tolist(), history.jc) == ([0, 0, 0, 1, 1, 1], 4)
    assert history.centers.ravel().tolist() == X[[1, 4]].tolist()


def test_no_sample_moves_back_and_forth_on_rounding():
    X = 0.3 + np.array([1, 2, 0, 0, 3, 1, 0, 4]) * 2.0**-54
    history = fit(X, 2, "transfer", Rows((2, 0)))
    assert history.stop_reason == "converged"
    assert history.labels.tolist() == [0, 1, 0, 0, 1, 0, 0, 1]


@pytest.mark.parametrize("algorithm", [*CORE, "swap"])
@pytest.mark.parametrize("far", [[1e12], [1e15, 9e15], 10.0 ** np.arange(10, 100, 20) / 3])
def test_nothing_drifts_when_jc_falls_by_many_orders(algorithm, far):
    X = np.concatenate([far, np.random.default_rng(1).normal(size=300) / 1000])[:, None]
    history = fit(X, None, algorithm, X[-len(far) - 2 :])
    for step in history[1:]:
        assert step.jc == approx(naive.jc(X, step.labels, step.centers), rel=1e-9, abs=0)
    for j in np.unique(history.labels):
        assert history.centers[j] == approx(X[history.labels == j].mean(), rel=1e-9, abs=0)
    assert history.jc < 1e-9 * history.jcs[1]


@pytest.mark.parametrize("scale", [2.0**-400, 2.0**400])
@pytest.mark.parametrize("algorithm", [*CORE, "swap"])
def test_the_units_do_not_matter(algorithm, scale):
    X = np.random.default_rng(2).normal(size=(200, 3))
    plain, scaled = fit(X, 5, algorithm), fit(X * scale, 5, algorithm)
    assert scaled.jcs[1:].tolist() == (plain.jcs[1:] * scale**2).tolist()


def test_every_kind_of_table_gives_the_same_run_and_is_left_unchanged():
    X = np.random.default_rng(3).integers(100, 150, (60, 3)).astype(float)
    kept, frame = X.copy(), pd.DataFrame(X)
    forms = [X.tolist(), np.asfortranarray(X), X.astype(np.float32), X.astype(">i4"), frame,
             frame.astype("Int64"), np.repeat(X, 2, axis=1)[:, ::2], np.ma.array(X)]  # fmt: skip
    history = fit(X, 4, "transfer")
    for form in forms:
        assert fit(form, 4, "transfer").jcs[1:].tolist() == history.jcs[1:].tolist()
    assert (kept == X).all()
    assert X.flags.writeable
    X[:] = 0
    assert (history[-1].centers == history.centers).all()


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (lambda: fit([[0, 1], [2, np.nan]], 1), "Row 2, column 2 of the data is NaN"),
        (lambda: fit([*range(99), -np.inf], 2), "Row 100, column 1 of the data is -inf"),
        (lambda: fit([np.inf] * 20, 1), "is inf"),
        (lambda: fit(np.ma.array([1, 2, 3], mask=[0, 1, 0]), 1), "Row 2"),
        (lambda: fit([0, 1e200], 1), "1e+200"),
        (lambda: fit([-1.7e308, 1.7e308], 1), "1.7e+308"),
        (lambda: fit([1e-200, 3e-200], 2), "3e−200"),
        (lambda: fit(pd.DataFrame({"a": [1, 2], "b": ["x", "y"]}), 1), "“x”"),
        (lambda: fit(pd.DataFrame({"a": [1, 2], "b": [1, pd.NA]}), 1), "<NA>"),
        (lambda: fit([1j, 2], 1), "1j"),
        (lambda: fit(None, 1), "None"),
        (lambda: fit([[1, 2], [3]], 1), "differ in length"),
        (lambda: fit([], 1), "(0,)"),
        (lambda: fit(np.zeros((2, 2, 2)), 1), "(2, 2, 2)"),
        (lambda: fit(SQUARE), "give k"),
        (lambda: fit(SQUARE, 0), "k cannot be 0"),
        (lambda: fit(SQUARE, 2.5), "2.5"),
        (lambda: fit(SQUARE, True), "True"),
        (lambda: fit(SQUARE, 5), "k = 5"),
        (lambda: fit(SQUARE, 2, "lloyd"), "“lloyd”"),
        (lambda: fit(SQUARE, 2, init="best"), "“best”"),
        (lambda: fit(SQUARE, 2, seed=-1), "seed cannot be -1"),
        (lambda: fit(SQUARE, 2, run="1"), "run cannot be '1'"),
        (lambda: fit(SQUARE, 2, order="rows"), "batch has no setting “order”"),
        (lambda: fit(SQUARE, 2, tol=-1), "tol cannot be -1"),
        (lambda: fit(SQUARE, 2, tol=np.nan), "tol cannot be nan"),
        (lambda: fit(SQUARE, 2, max_iter=0), "max_iter cannot be 0"),
        (lambda: fit(SQUARE, 2, max_iter=10**30), "at most"),
        (lambda: fit(SQUARE, 2, empty="drop"), "“drop”"),
        (lambda: fit(SQUARE, 2, "transfer", record_stays="no"), "cannot be no"),
        (lambda: fit(SQUARE, 2, time_limit=-2), "time_limit cannot be -2"),
        (lambda: fit(SQUARE, 2, init=[[0, 0, 0], [1, 1, 1]]), "(2, 3)"),
        (lambda: fit(SQUARE, 2, init=[[0, 0], [1, np.nan]]), "starting centers is NaN"),
        (lambda: fit(SQUARE, 3, init=SQUARE[:2]), "k is 3, but the start has 2"),
        (lambda: fit(SQUARE, init=Rows((0, 4))), "no sample 5"),
        (lambda: fit(SQUARE, init=Rows((1, 1))), "Sample 2 is picked twice"),
        (lambda: fit(SQUARE, init=Rows(())), "No starting row"),
        (lambda: Rows((0, -1)), "-1"),
        (lambda: Rows(3), "3"),
        (lambda: fit(SQUARE, init=Partition((0, 1))), "length 2"),
        (lambda: fit(SQUARE, init=Partition((0, 0, 2, 2))), "Cluster 2"),
        (lambda: helpful_transfer(SQUARE, [0, 0, 1, 2], 2), "sample 4 in cluster 3"),
        (lambda: restarts(SQUARE, 2, 0), "n cannot be 0"),
        (lambda: sweep_start(SQUARE, SQUARE[:2], 2, SQUARE), "index cannot be 2"),
        (lambda: sweep_start(SQUARE, SQUARE[:2], 0, [1, 2, 3]), "(3,)"),
        (lambda: fit(SQUARE, 2).then("transfer", tol=1), "“tol”"),
    ],
)
def test_refusals_name_the_offending_value(call, named):
    with pytest.raises(InputError) as refusal:
        call()
    assert named in str(refusal.value)
    assert "请" in words("zh").show(refusal.value.message)

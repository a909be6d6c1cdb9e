import numpy as np
import pytest

import cmeans
from cmeans.analysis import scores
from cmeans.analysis.best import best_found
from cmeans.analysis.matching import disagreements, match
from cmeans.analysis.verdict import flaw, standing
from cmeans.data.examples import Source


def cured(history, verdict):
    return history.then(verdict.cure.algorithm, **verdict.cure.settings)


def test_a_run_cut_short_goes_on_to_where_it_would_have_ended():
    X = cmeans.example("gaussians-2d")
    early = cmeans.fit(X, k=4, tol=0.1)
    verdict = flaw(X, early)
    assert verdict.kind == "cut_short"
    assert cured(early, verdict).jc == pytest.approx(cmeans.fit(X, k=4).jc)


def test_an_empty_cluster_is_named_and_filled():
    X = np.array([[0.0], [14], [16], [30], [31], [33]])
    history = cmeans.fit(X, init=[[0], [30], [33]])
    verdict = flaw(X, history)
    assert (verdict.kind, verdict.facts) == ("empty", {"cluster": 2})
    assert cured(history, verdict)[-1].sizes.min() > 0


def test_the_five_points_need_a_transfer_and_are_then_the_best():
    X = cmeans.example("five-points")
    history = cmeans.fit(X, init=X[:2])
    verdict = flaw(X, history)
    assert (verdict.kind, verdict.facts["gain"]) == (
        "transfer",
        pytest.approx(3 / 2 * 9 - 2 / 3 * 10.25),
    )
    history = cured(history, verdict)
    assert flaw(X, history) is None
    assert standing(X, history, best_found(X, 2)).kind == "best"


def test_a_spare_center_is_pointed_out_and_swap_cures_it():
    dataset = Source("iris").load()
    X = dataset.X
    history = cmeans.fit(X, algorithm="transfer", init=X[[7, 35, 52]])
    verdict = standing(X, history, best_found(X, 3))
    assert verdict.kind == "misplaced"
    assert verdict.center in (0, 1)  # the two that share setosa
    assert verdict.facts["excess"] == pytest.approx(142.75352 / 78.851441 - 1)
    truth = scores.class_means(X, dataset.classes)
    assert scores.centroid_index(history.centers, truth) == 1
    assert scores.purity(history.labels, dataset.classes) == pytest.approx(2 / 3)
    history = cured(history, verdict)
    assert history.jc == pytest.approx(78.851441426146)
    assert scores.centroid_index(history.centers, truth) == 0


def test_numbering_is_no_disagreement():
    first, renumbered, other = np.array(
        [[0, 0, 1, 1, 2, 2], [2, 2, 0, 0, 1, 1], [1, 1, 1, 0, 2, 2]]
    )
    assert match(renumbered, first).tolist() == [1, 2, 0]
    assert disagreements([first, renumbered]).tolist() == []
    # Two equal partitions, each of which the first fits equally well in two ways.
    tied = np.array([[0, 0, 0, 0, 1, 2], [0, 0, 1, 1, 2, 2], [1, 1, 0, 0, 2, 2]])
    assert len(disagreements(list(tied))) == 3
    assert disagreements([first, renumbered, other]).tolist() == [2]
    assert match(np.array([0, 0, 1, 2, 2]), np.array([1, 1, 1, 0, 0])).tolist() == [1, 2, 0]


def test_a_best_of_zero_has_no_percentage():
    X = np.array([[0.9], [0.1], [0], [0.9], [3.6], [0.4], [4.9], [0.1], [0.1]])
    stuck = cmeans.fit(X, 6, "transfer", "partition", seed=69)
    assert flaw(X, stuck) is None
    verdict = standing(X, stuck, best_found(X, 6))
    assert verdict.kind == "above_zero"
    assert cured(stuck, verdict).jc == pytest.approx(0)

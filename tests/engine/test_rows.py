"""What the rows of the table declare, and the refusals that follow from it."""

import numpy as np
import pytest
from pytest import approx

from cmeans import ALGORITHMS, InputError, fit, restarts, sweep_start
from cmeans.engine import PURPOSES
from cmeans.text import words

X = np.random.default_rng(0).random((30, 2))


@pytest.mark.parametrize(
    ("key", "call"),
    [
        ("no_start", lambda: fit(X, 2, "hierarchical", "random")),
        ("no_start", lambda: fit(X, None, "dbscan", X[:2])),
        ("no_k", lambda: fit(X, 2, "dbscan")),
        ("needs_k", lambda: fit(X, None, "hierarchical")),
        ("no_restarts", lambda: restarts(X, 2, 5, "hierarchical")),
        ("no_restarts", lambda: sweep_start(X, X[:2], 0, X, "dbscan")),
        ("cannot_follow", lambda: fit(X, 2).then("hierarchical")),
        ("no_centers", lambda: fit(X, None, "dbscan").then("batch")),
        ("no_centers", lambda: fit(X, None, "dbscan").predict(X)),
        ("no_neighbors", lambda: fit(X, 2).neighbors_of(0)),
        ("not_above", lambda: fit(X, None, "dbscan", eps=0)),
    ],
)
def test_what_does_not_apply_is_refused(key, call):
    with pytest.raises(InputError) as refusal:
        call()
    assert refusal.value.key == f"engine.{key}"
    assert "{" not in words("zh").show(refusal.value.message)


def test_how_far_a_run_lies_above_the_best():
    assert ALGORITHMS["batch"].excess([10, 12], 10, 50) == approx([0, 0.2])
    assert ALGORITHMS["batch"].excess([0, 1], 0, 50).tolist() == [0, np.inf]
    assert ALGORITHMS["mixture"].excess(-90, -100, 50) == approx(0.2)
    assert ALGORITHMS["dbscan"].excess(40, 30, 50) == 0


def test_every_purpose_has_an_algorithm_and_every_algorithm_one():
    assert {row.purpose for row in ALGORITHMS.values()} == set(PURPOSES)

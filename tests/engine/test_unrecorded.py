"""Runs that record nothing end exactly where `fit` and `restarts` do."""

import numpy as np
import pytest

from cmeans import fit, restarts
from cmeans.engine import partition_key
from cmeans.engine.unrecorded import end_of, last_memberships, lowest_by_transfer
from tests.engine.inputs import STARTED

X = np.random.default_rng(0).random((90, 2))


@pytest.mark.filterwarnings("ignore::cmeans.MergedCentersWarning")
@pytest.mark.parametrize("algorithm", STARTED)
@pytest.mark.parametrize("init", ["random", X[:5] * [1, 9] + 1e6])
def test_the_end_is_that_of_the_recorded_run(algorithm, init):
    question = (X + 1e6, 5, algorithm, init, 3, 7)
    end, history = end_of(*question), fit(*question)
    np.testing.assert_equal(
        (end.labels, end.centers, end.ids, end.criterion, end.most_clusters),
        (history.labels, history.centers, history[-1].ids, history.criterion, history.ks.max()),
    )
    assert end.partition == partition_key(history.labels)
    assert end_of(*question, should_stop=lambda: True) is None


@pytest.mark.parametrize(("n", "d", "top"), [(3, 1, 2), (70, 2, 22), (1100, 9, 4)])
def test_many_tables_end_as_each_does_alone(n, d, top):
    random = np.random.default_rng(n)
    tables = [random.random((n, d)) * size + shift for size, shift in [(1, 0), (1e30, 0), (1, 1e7)]]
    alone = [
        [restarts(table, k, 3, "transfer", "greedy-k-means++").jc.min() for k in range(1, top + 1)]
        for table in tables
    ]
    assert lowest_by_transfer(tables, top, 3).tolist() == alone
    assert lowest_by_transfer(tables, top, 3, lambda: True) is None


@pytest.mark.parametrize("settings", [{}, {"max_iter": 1}, {"max_iter": 4, "m": 1.4}])
@pytest.mark.parametrize("shape", [(90, 2), (5000, 9)])
def test_the_last_memberships_are_those_of_the_recorded_run(shape, settings):
    data = np.random.default_rng(0).random(shape) + np.arange(shape[0])[:, None] % 3 + 1e5
    expected = fit(data, None, "fuzzy", data[:3], **settings)[-1].memberships
    assert np.array_equal(np.vstack([*last_memberships(data, data[:3], **settings)]), expected)
    assert not list(last_memberships(data, data[:3], lambda: True, **settings))

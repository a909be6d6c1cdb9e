"""The clusters' profiles, against pandas, SciPy and scikit-learn."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import mannwhitneyu
from sklearn.metrics import silhouette_samples

from cmeans import fit
from cmeans.analysis import profiles
from cmeans.analysis.profiles import profile
from cmeans.data.dataset import Dataset
from cmeans.data.examples import Source
from cmeans.data.scaling import rescale


def dataset_of(X):
    X = np.array(X, float).reshape(len(X), -1)
    return Dataset(X, tuple(f"x{j}" for j in range(X.shape[1])))


@pytest.mark.parametrize(
    ("scale", "algorithm"), [("zscore", "batch"), ("correlation", "fuzzy"), ("none", "medians")]
)
def test_a_profile_agrees_with_other_libraries(scale, algorithm):
    wine = rescale(Source("wine").load(), scale)
    run = fit(wine.X, 3, algorithm=algorithm)
    found, frame = profile(wine, run.labels, run.centers), pd.DataFrame(wine.raw)
    errors = pd.Series(np.square(wine.X - run.centers[run.labels]).sum(axis=1))
    widths = pd.Series(silhouette_samples(wine.X, run.labels))
    standard = (frame - frame.mean()) / frame.std(ddof=0)
    assert found.sampled is None
    assert_allclose(found.shares, errors.groupby(run.labels).sum() / run.jc)
    assert_allclose(found.silhouettes, widths.groupby(run.labels).mean())
    assert_allclose(found.silhouette, widths.mean())
    assert_allclose(found.means, frame.groupby(run.labels).mean())
    assert_allclose([found.mean, found.spread], [frame.mean(), frame.std(ddof=0)])
    assert_allclose(found.differences, standard.groupby(run.labels).mean())
    for j in range(3):
        own, rest = wine.raw[run.labels == j], wine.raw[run.labels != j]
        assert_allclose(
            found.outranks[j], mannwhitneyu(own, rest)[0] / len(own) / len(rest), atol=1e-12
        )
        assert found.typical[j].tolist() == errors[run.labels == j].nsmallest(3).index.tolist()
        assert found.atypical[j].tolist() == errors[run.labels == j].nlargest(3).index.tolist()


def test_empty_clusters_ties_and_samples_with_no_cluster():
    dataset = dataset_of([[x, 7] for x in (0.1, 0.3, 4, 5, 6, 20, 999)])
    centers = np.array([[0.2, 7], [50, 7], [5, 7], [20, 7]])
    found = profile(dataset, np.array([0, 0, 2, 2, 2, 3, -1]), centers)
    assert found.sizes.tolist() == [2, 0, 3, 1]
    assert_allclose(found.mean, [5.9, 7])
    assert_allclose(found.differences[:, 1], [0, np.nan, 0, 0])
    assert np.isnan(found.silhouettes).tolist() == [False, True, False, False]
    assert [one.tolist() for one in found.typical] == [[0], [], [3], [5]]
    assert [one.tolist() for one in found.atypical] == [[], [], [2, 4], []]
    assert not profile(dataset, np.full(7, -1), centers).sizes.any()


@pytest.mark.parametrize(("offset", "unit"), [(1.7e12, 1), (0, 1e-100)])
def test_differences_do_not_depend_on_the_units(offset, unit):
    X = offset + unit * np.array([[0.0], [2], [10], [12]])
    found = profile(dataset_of(X), np.array([0, 0, 1, 1]), X[::2] + unit)
    assert_allclose(found.differences[:, 0], np.array([-5, 5]) / 26**0.5, rtol=1e-12)


def test_a_sample_keeps_a_small_cluster_and_comes_near_the_whole(monkeypatch):
    labels = np.repeat([0, 1, 2], [1500, 496, 4])
    centers = np.array([[0.0, 0], [3, 0], [9, 9]])
    dataset = dataset_of(centers[labels] + np.random.default_rng(0).normal(size=(2000, 2)))
    whole = profile(dataset, labels, centers)
    monkeypatch.setattr(profiles, "MOST_SAMPLED", 600)
    part = profile(dataset, labels, centers)
    assert (whole.sampled, part.sampled) == (None, 600)
    assert_allclose(part.silhouettes, whole.silhouettes, atol=0.03)
    assert_allclose(part.silhouette, whole.silhouette, atol=0.03)
    assert_allclose(part.outranks, whole.outranks, atol=0.065)  # three standard errors
    assert np.array_equal(part.means, whole.means)


def test_a_large_table_is_not_copied_and_a_stop_costs_only_the_silhouettes():
    dataset = dataset_of(np.random.default_rng(0).random((200_000, 20)))
    tracemalloc.start()
    found = profile(dataset, np.arange(dataset.n) % 2, np.zeros((2, 20)), lambda: True)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < dataset.raw.nbytes / 2
    assert np.isnan(found.silhouettes).all()
    assert_allclose(found.means[1], dataset.raw[1::2].mean(axis=0))

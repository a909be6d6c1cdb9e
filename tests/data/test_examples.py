import numpy as np
import pytest

import cmeans
from cmeans.data.examples import EXAMPLES, Source
from cmeans.data.synthesis import Gaussian, draw
from cmeans.experiment import Query, from_query
from cmeans.text import catalog

READY = [name for name in EXAMPLES if name not in ("upload", "points")]


@pytest.mark.parametrize("name", READY)
def test_every_example_runs_with_its_preset_and_is_named(name):
    experiment = from_query(Query({"data": name}))
    dataset = experiment.source.load()
    assert np.isfinite(experiment.record(dataset).jc)
    assert f"data.name.{name}" in catalog("en")
    assert name == "blobs" or f"data.teaches.{name}" in catalog("en")


@pytest.mark.parametrize("name", [name for name in READY if "outliers" in EXAMPLES[name].knobs])
def test_outliers_are_added_far_out_and_leave_the_rest_alone(name):
    plain, added = Source(name, n=200).load(), Source(name, n=200, outliers=3).load()
    assert plain.n == 200
    np.testing.assert_array_equal(added.X[:200], plain.X)
    reach = np.linalg.norm(added.X - plain.X.mean(axis=0), axis=1)
    assert reach[200:].min() > 2.4 * reach[:200].max()
    assert added.classes is None or added.classes[200:].tolist() == [-1] * 3


def test_samples_have_the_mean_and_covariance_asked_for():
    covariance = ((4.0, -1.5), (-1.5, 1.0))
    [samples] = draw([Gaussian(40_000, (10.0, -3.0), covariance)], seed=1)
    np.testing.assert_allclose(samples.mean(axis=0), [10, -3], atol=0.04)
    np.testing.assert_allclose(np.cov(samples.T), covariance, atol=0.08)


def test_the_singular_cluster_is_flat():
    dataset = Source("gaussians-3d").load()
    assert set(dataset.X[dataset.classes == 1, 0]) == {4.0}
    assert np.bincount(dataset.classes).tolist() == [50, 50, 50]


@pytest.mark.parametrize(
    ("covariance", "cause"),
    [
        (((1, 0.5), (0.2, 1)), "symmetric"),
        (((1, 2), (2, 1)), "eigenvalue −1"),
        (((1, 0), (0, np.nan)), "empty"),
    ],
)
def test_a_bad_covariance_is_refused_with_its_cluster(covariance, cause):
    with pytest.raises(cmeans.InputError, match=f"(?i)cluster 2.*{cause}"):
        draw([Gaussian.upright(5, (0, 0), 1), Gaussian(5, (0, 0), covariance)], 0)


def test_a_bad_link_gives_no_example():
    with pytest.raises(cmeans.InputError, match="irris"):
        cmeans.example("irris")


@pytest.mark.parametrize("link", ["data=grid&n=10", "clusters=16&n=10"])
def test_too_few_samples_for_the_clusters_are_refused(link):
    with pytest.raises(cmeans.InputError, match="10 samples cannot fill 16 clusters"):
        cmeans.example(link)

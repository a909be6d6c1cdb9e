"""Gaussian mixtures, against scikit-learn and against SciPy's densities."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pytest import approx
from scipy.special import logsumexp, softmax
from scipy.stats import multivariate_normal
from sklearn.mixture import GaussianMixture

from cmeans import InputError, MergedCentersWarning, example, fit, restarts
from cmeans.engine import SETTINGS, Collapse
from cmeans.engine.unrecorded import end_of
from tests.engine.inputs import TWISTS, twisted

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
each_kind = pytest.mark.parametrize("kind", SETTINGS["covariance"].choices)
IRIS = example("iris")


def peer_of(Z, centers, kind, updates):
    k, d = centers.shape
    variance = np.square(Z[:, None] - centers).sum(axis=2).min(axis=1).mean() / d
    ones = {"full": np.tile(np.eye(d), (k, 1, 1)), "diag": np.ones((k, d)), "spherical": np.ones(k)}
    peer = GaussianMixture(k, covariance_type=kind, tol=0, max_iter=updates, means_init=centers)
    peer.set_params(weights_init=np.full(k, 1 / k), precisions_init=ones[kind] / variance).fit(Z)
    found = peer.covariances_
    return peer, found if kind == "full" else found.reshape(k, -1, 1) * np.eye(d)


@each_kind
@pytest.mark.parametrize("twist", TWISTS)
def test_it_agrees_with_scikit_learn_in_any_units(twist, kind):
    for seed, (n, d, k) in enumerate([(45, 1, 2), (96, 2, 3), (131, 3, 4), (700, 19, 3)]):
        X = twisted(twist, seed, n, d)
        varies = np.ptp(X, axis=0) > 0
        # With the variance 1 in every feature, the two add the same to the diagonals.
        unit = (X - X[0])[:, varies].std(axis=0)
        X[:, varies] = X[0, varies] + (X - X[0])[:, varies] * (unit.max() / unit)
        Z, unit = (X - X[0])[:, varies] / unit.max(), unit.max()
        rows = np.sort(np.unique(Z, axis=0, return_index=True)[1])[:k]
        history = fit(X, k, "mixture", X[rows], covariance=kind, max_iter=5)
        peer, covariances = peer_of(Z, Z[rows], kind, (history.phases == "update").sum())
        close = {"rtol": 1e-8, "atol": 3e-7 if twist == "offset" else 1e-10}
        assert_allclose((history.centers - X[0])[:, varies] / unit, peer.means_, **close)
        assert_allclose(history.weights, peer.weights_, **close)
        ours = history.covariances / unit**2
        assert_allclose(ours[:, varies][:, :, varies], covariances, **close)
        assert not ours[:, ~varies].any()
        assert -history.criterion / n + d * np.log(unit) == approx(peer.score(Z), abs=1e-7)
        assert (history.predict(X) == peer.predict(Z)).all()


@each_kind
def test_every_step_holds_together(kind):
    history = fit(IRIS, 3, "batch").then("mixture", covariance=kind)
    first = history.stages[1].first_step
    assert history[first - 1].weights is history[first - 1].covariances is None
    assert history[first].weights.tolist() == [1 / 3] * 3
    assert_allclose(history[first].covariances, [np.eye(4) * history.jcs[first - 1] / 600] * 3)
    rises = []
    for before, step in zip(history[first - 1 : -1], history[first:], strict=True):
        shapes = zip(step.centers, step.covariances, strict=True)
        densities = np.array([multivariate_normal(*shape).logpdf(IRIS) for shape in shapes]).T
        assert_allclose(step.log_densities_of(np.arange(150)), densities, rtol=1e-9, atol=1e-9)
        joint = densities + np.log(step.weights)
        assert step.criterion == approx(-logsumexp(joint, axis=1).sum(), rel=1e-11)
        assert step.jc == approx(np.square(IRIS - step.centers[step.labels]).sum(), rel=1e-11)
        if step.phase == "assign":
            assert_allclose(step.memberships, softmax(joint, axis=1), atol=1e-11)
            assert step.event.changed == (step.labels != before.labels).sum()
            rises.append(step.event.rise)
        else:
            assert (step.memberships == before.memberships).all()
            assert step.event.rise == approx((before.criterion - step.criterion) / 150)
            assert step.event.shift == approx(
                max(map(np.linalg.norm, step.centers - before.centers))
            )
        assert (step.labels == step.memberships.argmax(axis=1)).all()
        assert (step.memberships_of(np.array([77, 3])) == step.memberships[[77, 3]]).all()
    assert (rises[0], history.stop_reason) == (None, "converged")
    assert min(rises[1:-1]) >= 1e-6 > rises[-1]


def test_a_run_longer_than_its_record_holds_at_once():
    X = np.random.default_rng(0).random((600, 2))
    history = fit(X, 12, "mixture", "partition", max_iter=400)
    assert history.n_iter > 256
    for step in history.walk(range(1, len(history), 37)):
        assert (step.labels == step.memberships.argmax(axis=1)).all()


def test_collapsed_components_are_named():
    rng = np.random.default_rng(0)
    cloud = rng.normal(size=(60, 3))
    plane = cloud[:, :2] @ [[1, 0, 1], [0, 1, 1]] + 20
    X, start = np.vstack([cloud, plane, [[-20, 9, 9]] * 4]), [[0, 0, 0], [20] * 3, [-20, 9, 9]]
    point = Collapse(2, 0, 3)
    assert fit(X, 3, "mixture", start).stages[0].collapsed == (Collapse(1, 2, 3), point)
    for kind in ("diag", "spherical"):
        assert fit(X, 3, "mixture", start, covariance=kind).stages[0].collapsed == (point,)
    assert end_of(X, 3, "mixture", start).collapsed
    runs = restarts(IRIS, 3, 20, "mixture")
    assert runs.criterion[runs.collapsed].min() < runs.criterion[~runs.collapsed].min()
    assert runs.criterion[~runs.collapsed].min() == approx(180.1855, abs=1e-3)


def test_components_merge_only_if_their_shapes_do_too():
    with pytest.warns(MergedCentersWarning, match="Components of the mixture"):
        assert fit(IRIS, 3, "mixture", IRIS[[0, 99, 99]]).stages[0].merged == ((1, 2),)
    half = np.r_[np.linspace(0.5, 1, 40), np.linspace(1, 30, 40)]
    nested = fit(np.r_[half, -half], 2, "mixture", [0, 9], max_iter=999)
    assert abs(nested.centers).max() < 0.005
    assert nested.stages[0].merged == ()


@each_kind
def test_starts_far_from_the_data(kind):
    lost = fit(IRIS, 2, "mixture", [IRIS[0], [1e100] * 4], covariance=kind)
    assert (lost[2].event.empty, lost.weights.tolist()) == ((1,), [1, 0])
    assert lost.centers[1].tolist() == [1e100] * 4
    far = fit(IRIS, 1, "mixture", [[1e100] * 4], covariance=kind, max_iter=1)
    assert far.criterion == approx(lost.criterion)
    assert_allclose(far.centers[0], IRIS.mean(axis=0))


def test_covariances_too_large_to_keep_are_refused():
    wide = np.random.default_rng(0).random((9, 600))
    with pytest.raises(InputError, match="diag"):
        fit(wide, 2, "mixture")
    assert fit(wide, 2, "mixture", covariance="diag").nbytes < 10 * wide.nbytes

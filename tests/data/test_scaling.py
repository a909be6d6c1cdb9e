import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.datasets import load_iris, load_wine
from sklearn.preprocessing import minmax_scale, scale

from cmeans import InputError
from cmeans.data.dataset import Dataset
from cmeans.data.scaling import SCALES, dominant_feature, original_units, rescale
from cmeans.text import catalog


def dataset(rows):
    raw = np.array(rows, dtype=float)
    return Dataset(raw, tuple(f"x{j}" for j in range(raw.shape[1])))


WINE = dataset(load_wine().data)


@pytest.mark.parametrize(("name", "peer"), [("zscore", scale), ("minmax", minmax_scale)])
def test_column_scales_agree_with_scikit_learn_and_can_be_undone(name, peer):
    scaled = rescale(WINE, name)
    np.testing.assert_allclose(scaled.X, peer(WINE.raw), atol=1e-12)
    np.testing.assert_allclose(original_units(scaled, scaled.X[:5]), WINE.raw[:5])


@pytest.mark.parametrize("name", ["cosine", "correlation"])
def test_squared_distance_follows_the_similarity(name):
    scaled = rescale(WINE, name)
    np.testing.assert_allclose(pdist(scaled.X) ** 2, 2 * pdist(WINE.raw, name), atol=1e-12)
    assert original_units(scaled, scaled.X[:2]) is None


@pytest.mark.parametrize("name", ["zscore", "minmax"])
def test_a_constant_column_stays_zero_and_huge_values_do_not_overflow(name):
    scaled = rescale(dataset([[0.1, 1e200 * i] for i in range(7)]), name)
    assert not scaled.X[:, 0].any()
    assert np.ptp(scaled.X[:, 1]) == pytest.approx(3 if name == "zscore" else 1)
    assert original_units(scaled, scaled.X)[0, 0] == 0.1


@pytest.mark.parametrize(("name", "row"), [("cosine", [0, 0, 0]), ("correlation", [0.1] * 3)])
def test_a_row_without_direction_is_named(name, row):
    with pytest.raises(InputError, match="Sample #2 "):
        rescale(dataset([[1, 2, 4], row]), name)


def test_scales_do_not_stack():
    assert rescale(rescale(WINE, "zscore"), "none").X is WINE.raw


def test_proline_dominates_wine_until_it_is_scaled():
    variances = WINE.raw.var(axis=0)
    assert dominant_feature(WINE) == (12, pytest.approx(variances[12] / variances.sum()))
    assert dominant_feature(rescale(WINE, "zscore")) is None
    assert dominant_feature(dataset(load_iris().data)) is None
    assert dominant_feature(dataset([[1, 5], [2, 5]])) is None


def test_every_scale_has_a_name_and_units():
    keys = {f"scaling.{kind}.{name}" for kind in ("name", "units") for name in SCALES}
    assert keys <= catalog("en").keys()


@pytest.mark.parametrize("name", SCALES)
def test_a_scale_can_be_chosen_before_any_point_is_typed(name):
    empty = rescale(dataset(np.empty((0, 2))), name)
    assert (empty.X.shape, empty.scale) == ((0, 2), name)

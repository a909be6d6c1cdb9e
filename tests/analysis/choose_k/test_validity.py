"""The scores for choosing k, against scikit-learn, SciPy and published figures."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.stats import f_oneway, hmean
from sklearn import metrics
from sklearn.cluster import KMeans

import cmeans
from cmeans.analysis.choose_k import validity
from cmeans.analysis.choose_k.curves import curves_of
from cmeans.analysis.choose_k.gap import box_sides
from cmeans.analysis.choose_k.hierarchy import cut, ward_tree
from cmeans.data.dataset import Dataset


@st.composite
def partitions(draw):
    """Samples, and three partitions that may have tiny clusters and gaps in their numbering."""
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    n, d = draw(st.integers(10, 150)), draw(st.sampled_from([1, 2, 5, 8, 19]))
    labels = [np.r_[0, k, random.integers(k + 1, size=n - 2)] for k in (1, 3, 7)]
    return random.normal(size=(n, d)), labels


@given(partitions())
def test_scores_agree_with_scikit_learn_and_scipy(case):
    X, several = case
    for labels, silhouettes in zip(several, validity.silhouettes(X, several), strict=True):
        assert silhouettes == pytest.approx(metrics.silhouette_samples(X, labels), abs=1e-6)
        groups = [X[labels == j] for j in np.unique(labels)]
        assert validity.anova_scores(X, labels) == pytest.approx(
            {
                "pseudo_f": metrics.calinski_harabasz_score(X, labels),
                "davies_bouldin": metrics.davies_bouldin_score(X, labels),
                "mixed_f": hmean(f_oneway(*groups).statistic),
            },
            rel=1e-4,
        )


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-9, 0), (1, 1.7e9)])
def test_iris_scores_hold_in_any_units_and_beside_a_constant(scale, offset):
    iris = cmeans.example("iris")
    labels = cmeans.fit(iris, 3, "swap").labels
    X = np.column_stack([iris, np.full(150, 0.1)]) * scale + offset
    scores = validity.anova_scores(X, labels)
    assert (scores["pseudo_f"], scores["mixed_f"]) == pytest.approx((561.628, 166.095), abs=1e-3)
    assert validity.silhouettes(X, [labels]).mean() == pytest.approx(0.5528, abs=5e-5)


def test_fuzzy_scores_span_their_range():
    assert validity.fuzzy_scores([np.eye(4)]) == {"coefficient": 1, "entropy": 0}
    vague = validity.fuzzy_scores([np.full((9, 4), 0.25)])
    assert vague == pytest.approx({"coefficient": 0.25, "entropy": np.log(4)})
    mixed = validity.fuzzy_scores([np.eye(4), np.full((12, 4), 0.25)])
    assert mixed == pytest.approx({"coefficient": 7 / 16, "entropy": 0.75 * np.log(4)})


def test_the_gap_agrees_with_a_plain_version():
    X, random = cmeans.example("data=blobs&n=90"), np.random.default_rng(0)
    curves = curves_of(Dataset(X, ()), 4)

    def logs(samples):
        return np.log([KMeans(k, n_init=3, random_state=0).fit(samples).inertia_ for k in (1, 3)])

    noise = np.array([logs(random.random(X.shape) * box_sides(X)) for _ in range(30)])
    assert curves.gap.values[[0, 2]] == pytest.approx(noise.mean(axis=0) - logs(X), abs=0.05)
    assert curves.gap.errors[[0, 2]] == pytest.approx(noise.std(axis=0), rel=0.5)


def test_the_box_turns_only_if_that_makes_it_smaller():
    random = np.random.default_rng(0)
    slab = random.random((2000, 2)) * [10, 1]
    assert box_sides(slab @ [[0.6, 0.8], [-0.8, 0.6]]) == pytest.approx([10, 1], rel=0.05)
    cube = np.column_stack([random.random((2000, 4)), np.ones(2000)])
    assert box_sides(cube) == pytest.approx([1] * 4, rel=0.01)


def test_wards_cut_is_scipys_in_our_colors():
    X = cmeans.example("iris")
    tree = ward_tree(X)
    for solution in curves_of(Dataset(X, ()), 6).solutions[1:]:
        both = cut(X, tree, solution)
        expected = cut_tree(linkage(X, "ward"), solution.k).ravel()
        assert metrics.adjusted_rand_score(both.ward, expected) == 1
        assert both.our_jc == pytest.approx(solution.jc)
        assert both.ward_jc > both.our_jc
        assert (both.ward == both.ours).mean() > 0.75


def test_tied_merges_still_give_k_clusters():
    X = np.array([(x, y) for x in range(4) for y in range(4)], float)
    for solution in curves_of(Dataset(X, ()), 15).solutions[1:]:
        assert len(set(cut(X, ward_tree(X), solution).ward)) == solution.k

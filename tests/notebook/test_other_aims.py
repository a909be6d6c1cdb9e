"""`cluster` and `show` with a mixture, with merges, and with noise."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import multivariate_normal
from sklearn.cluster import DBSCAN
from sklearn.datasets import load_iris
from sklearn.metrics import davies_bouldin_score, silhouette_score

import cmeans

IRIS, CLASSES = load_iris(return_X_y=True)


def test_noise_is_minus_one_and_a_row_that_was_left_out_is_missing():
    frame = pd.DataFrame(np.vstack([[np.nan] * 4, IRIS]), [7] * 151, ["a", "b", "c", "kind"])
    result = cmeans.cluster(frame, algorithm="dbscan", eps=0.5, min_samples=5, label=[0, *CLASSES])
    peer = DBSCAN(0.5).fit(IRIS)
    labels, placed, rows = peer.labels_, peer.labels_ >= 0, result.rows
    assert rows["cluster"].tolist() == [pd.NA, *labels]
    kinds = np.where(placed, "border", "noise")
    kinds[peer.core_sample_indices_] = "core"
    assert rows["kind_in_cluster"].tolist() == [np.nan, *kinds]
    assert result.profile["core"].tolist() == np.bincount(labels[kinds == "core"]).tolist()
    scores = result.scores
    assert (scores["clustered"], scores["noise"]) == (133, 17) and "jc" not in scores
    assert scores["accuracy"] == pytest.approx((49 + 44) / 150)
    clustered = IRIS[placed], labels[placed]
    assert scores["silhouette"] == pytest.approx(silhouette_score(*clustered))
    assert scores["davies_bouldin"] == pytest.approx(davies_bouldin_score(*clustered))
    assert "17 of the rows are noise" in repr(result) and "J_c" not in repr(result)
    with pytest.raises(cmeans.InputError, match="has no centers"):
        result.centers  # noqa: B018


@pytest.mark.parametrize(("least", "k"), [(1, 149), (5, 0)])
def test_many_clusters_or_none_print_and_play(least, k, tmp_path):
    result = cmeans.cluster(IRIS, algorithm="dbscan", eps=0.01, min_samples=least, label=CLASSES)
    assert result.k == len(result.profile) == len(result.descriptions) == k
    assert result.scores["accuracy"] == bool(k)
    assert repr(result).startswith(f"{k} clusters") and f"{k} clusters" in result._repr_html_()
    played = cmeans.show(result, cmeans.fit(IRIS, 3), cmeans.fit(IRIS, 3, "hierarchical"))
    assert b"init=&#x27;none" not in played.save(tmp_path / "run.html").read_bytes()


@pytest.mark.parametrize(
    "keywords", [{"algorithm": "dbscan"}, {"algorithm": "hierarchical", "k": 3}]
)
def test_an_algorithm_with_no_rule_for_new_rows_says_so(keywords):
    result = cmeans.cluster(IRIS, **keywords)
    assert "poorly placed" not in repr(result)
    with pytest.raises(cmeans.InputError, match="no rule for new ones"):
        result.predict(IRIS[:2])


def test_a_mixture_predicts_by_the_weights_and_covariances_that_it_shows():
    result = cmeans.cluster(IRIS, 3, algorithm="mixture", init="ward", scale="zscore")
    new = np.random.default_rng(0).uniform(IRIS.min(0), IRIS.max(0), (300, 4))

    def logs(X):
        normals = (
            multivariate_normal(result.centers.loc[j], result.covariances.loc[j]) for j in range(3)
        )
        return np.column_stack([one.logpdf(X) for one in normals]) + np.log(
            result.profile["weight"].values
        )

    assert result.predict(new).tolist() == logs(new).argmax(axis=1).tolist()
    terms = np.exp(logs(IRIS))
    assert result.rows["membership"].tolist() == pytest.approx(
        terms.max(axis=1) / terms.sum(axis=1)
    )


def test_a_collapsed_component_is_among_the_notes():
    result = cmeans.cluster(cmeans.example("gaussians-3d"), 3, algorithm="mixture", init="ward")
    assert f"Component {result.rows['cluster'][50]} has collapsed" in repr(result)

"""`cluster`, against pandas and scikit-learn doing the same by hand."""

import io
import pickle
import subprocess
import sys
import warnings
from datetime import date
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal, assert_series_equal
from scipy.spatial.distance import cdist
from sklearn import metrics
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris
from sklearn.preprocessing import MinMaxScaler, Normalizer, StandardScaler

import cmeans

ROOT = Path(__file__).parents[2]
FEATURES, GAP, N = ["age", "income", "visits"], 1, 60
IRIS = load_iris().data


def customers(seed=0):
    """With an index that is neither sorted nor unique, and a gap in its second row."""
    rng = np.random.default_rng(seed)
    columns = {
        "CustomerID": np.arange(N) + 1001,
        "name": [f"c{i}x" for i in range(N)],
        "joined": pd.date_range("2020-01-01", periods=N),
        "age": pd.array(rng.integers(18, 70, N), dtype="Int64"),
        "income": rng.normal(5e4, 2e4, N).round(),
        "visits": rng.exponential(9, N).round(1),
        "member": rng.random(N) < 0.5,
        "Channel": pd.Categorical(rng.choice(["web", "shop"], N)),
        "tier": pd.Categorical(rng.integers(1, 4, N)),
    }
    frame = pd.DataFrame(columns, index=rng.integers(0, 20, N))
    frame.iloc[GAP, 3] = pd.NA
    return frame


def numbers(frame):
    return frame[FEATURES].dropna().to_numpy(float)


def zscored(data, k=3, **keywords):
    return cmeans.cluster(data, k, scale="zscore", **keywords)


@pytest.mark.parametrize(
    ("scale", "scaler"),
    [("zscore", StandardScaler), ("minmax", MinMaxScaler), ("cosine", Normalizer)],
)
def test_rows_centers_and_predictions_are_scikit_learn_s(scale, scaler):
    frame, new = customers(), customers(1)
    scaler = scaler().fit(numbers(frame))
    Z = scaler.transform(numbers(frame))
    model = KMeans(3, init=Z[[0, 3, 4]], n_init=1, tol=0).fit(Z)
    result = cmeans.cluster(frame, scale=scale, init=cmeans.Rows((0, 4, 5)))
    assert result.features == FEATURES == list(result.centers)
    assert result.rows["cluster"].tolist() == [*model.labels_[:GAP], pd.NA, *model.labels_[GAP:]]
    assert_frame_equal(result.rows.drop(columns="cluster"), customers())
    centers = getattr(scaler, "inverse_transform", np.array)(model.cluster_centers_)
    assert result.centers.to_numpy() == pytest.approx(centers)
    predicted = result.predict(new[new.columns[::-1]])
    assert predicted.index.equals(new.index) and predicted.iloc[GAP] is pd.NA
    assert predicted.dropna().tolist() == model.predict(scaler.transform(numbers(new))).tolist()


def test_profile_and_scores():
    frame = customers()
    result = zscored(frame, label="Channel")
    rows, Z = result.rows.dropna(), StandardScaler().fit_transform(numbers(frame))
    labels, groups = rows["cluster"].to_numpy(int), rows.groupby("cluster")
    assert result.profile["size"].tolist() == groups.size().tolist()
    assert result.profile[FEATURES].to_numpy() == pytest.approx(numbers(groups[FEATURES].mean()))
    assert result.differences.to_numpy() == pytest.approx(result.history.centers)
    assert result.scores.to_dict() == pytest.approx(
        {
            "jc": np.square(Z - result.history.centers[labels]).sum(),
            "silhouette": metrics.silhouette_score(Z, labels),
            "davies_bouldin": metrics.davies_bouldin_score(Z, labels),
            "pseudo_f": metrics.calinski_harabasz_score(Z, labels),
            "accuracy": pd.crosstab(labels, rows["Channel"].array).max(axis=1).sum() / len(rows),
            "adjusted_rand": metrics.adjusted_rand_score(rows["Channel"], labels),
        }
    )
    assert "accuracy" not in zscored(frame).scores  # a last column of codes is no class
    assert_series_equal(zscored(frame, label=frame["Channel"].to_numpy()).scores, result.scores)


def test_a_file_is_clustered_as_its_frame_is(tmp_path):
    frame = customers().drop(columns="tier")
    frame["visits"] = frame["visits"].map("{}%".format)
    frame.to_csv(path := tmp_path / "customers.csv", index=False)
    wanted = zscored(frame).rows["cluster"].tolist()
    content = path.read_bytes()
    for data in (path, str(path), content, io.BytesIO(content), cmeans.read_table(path)):
        result = zscored(data)
        assert result.rows["cluster"].tolist() == wanted == result.predict(path).tolist()
    table = cmeans.read_table(path)
    table.frame["double"] = 2 * table.frame["income"]
    assert zscored(table, features="double").features == ["double"]


def test_the_keywords_of_reading_settle_what_a_file_leaves_open():
    content = b"a;b\n1.234;5\n2.345;6\n9.876;7\n"
    with pytest.warns(UserWarning, match="pass decimal") as caught:
        zscored(content, 1)
    assert caught[0].filename == __file__
    assert zscored(content, 1, decimal=",").centers["a"][0] == pytest.approx(4485)


@pytest.mark.parametrize(
    "data",
    [IRIS, IRIS.tolist(), IRIS.astype(str), dict(zip("abcd", IRIS.T, strict=True)),
     load_iris(as_frame=True).frame, pd.DataFrame(IRIS, columns=list("aabb")),
     pd.DataFrame(IRIS, columns=range(2001, 2005)),
     pd.DataFrame(IRIS, columns=pd.MultiIndex.from_product([["s", "p"], ["l", "w"]])),
     pd.DataFrame(IRIS, columns=["size", "silhouette", "c", "d"])],
)  # fmt: skip
def test_any_form_of_the_same_numbers_gives_the_run_of_fit(data):
    result, history = cmeans.cluster(data, 3, seed=2), cmeans.fit(IRIS, 3, seed=2)
    assert result.history.jcs[1:].tolist() == history.jcs[1:].tolist()
    for labels in (result.rows["cluster"], result.predict(data), result.predict(IRIS)):
        assert labels.tolist() == history.labels.tolist()
    assert result.profile.shape == (3, 7) and result.profile.columns.is_unique
    assert result.profile[result.features].to_numpy() == pytest.approx(history.centers)


def test_every_dtype_is_a_number_or_is_left_alone():
    x = np.random.default_rng(0).random((6, N)).round(3)
    features = {
        "half": x[0].astype("f2"),
        "nullable": pd.array([None, *x[1, 1:]], dtype="Float64"),
        "arrow": pd.array(x[2], dtype="double[pyarrow]"),
        "sparse": pd.arrays.SparseArray(x[3]),
        "decimal": [Decimal(str(value)) for value in x[4]],
        "strays": [0.5, "absent", *x[5, 2:]],
        "endless": [0.5, 0.5, np.inf, *x[0, 3:][::-1]],
    }
    others = {
        "span": pd.to_timedelta(np.arange(N), "s"),
        "period": pd.period_range("2000", periods=N, freq="Y"),
        "day": date(2020, 1, 1),
        "complex": x[0] * 1j,
        "lists": [[1, 2]] * N,
        "bytes": b"\xff",
        "bins": pd.cut(x[0], 3),
        "flag": pd.array([True, None, False] * (N // 3), dtype="boolean"),
        "nothing": np.nan,
        "card": np.arange(N) * 7 + 10**17,
        "student": np.arange(N) * 7 + 20240001001,
    }
    result = zscored(pd.DataFrame(others | features).iloc[:, [10, *range(10), *range(11, 18)]])
    assert result.features == list(features)
    assert np.flatnonzero(result.rows["cluster"].isna()).tolist() == [0, 1, 2]


def test_features_may_be_codes_and_truth_values():
    frame = customers()
    result = zscored(frame, 1, features=["member", "tier", "member"])
    assert result.centers.loc[0].to_dict() == pytest.approx(
        frame[["member", "tier"]].astype(float).mean().to_dict()
    )


def test_the_caller_s_frame_and_its_own_cluster_column_are_kept():
    frame = customers().assign(cluster="mine", cluster_before=1)
    before = frame.copy()
    result = zscored(frame)
    result.rows.iloc[0, 4] = -1
    assert_frame_equal(frame, before)
    assert set(result.rows["cluster_before_before"]) == {"mine"}
    assert set(result.rows["cluster"].dropna()) == {0, 1, 2}
    assert result.labels.equals(result.rows["cluster"])
    assert "“cluster_before_before”" in repr(result)
    later = zscored(frame)
    frame.iloc[:, 4] = 0
    assert later.rows["income"].tolist() == before["income"].tolist()


def test_unlike_units_need_a_scale():
    for data in (customers(), numbers(customers())):
        with pytest.raises(cmeans.InputError, match=r'scale="zscore".*scale="none"'):
            cmeans.cluster(data, 3)
    plain = cmeans.cluster(customers(), 3, scale="none")
    assert plain.history.jc == cmeans.fit(numbers(customers()), 3).jc
    # Coordinates have one unit, and a smaller share earns only a note.
    for frame in (pd.DataFrame(IRIS[:, :2] * [99, 1], columns=["x", "y"]), IRIS[:, :2] * [3, 1]):
        assert "of the variance" in repr(cmeans.cluster(frame, 2))


def test_predictions_follow_the_algorithm_s_own_distance():
    new = np.random.default_rng(0).uniform(IRIS.min(0), IRIS.max(0), (300, 4))
    for algorithm, row in cmeans.ALGORITHMS.items():
        if row.has_covariances or not row.has_start:  # see test_other_aims.py
            continue
        result = cmeans.cluster(IRIS + 1e9, 3, algorithm=algorithm)
        metric = row.metric.replace("_", "")
        nearest = cdist(new + 1e9, result.centers, metric).argmin(axis=1)
        assert result.predict(new + 1e9).tolist() == nearest.tolist()
        if metric != "euclidean":
            assert (cdist(new + 1e9, result.centers).argmin(axis=1) != nearest).any()


def test_a_history_matches_columns_by_name_too():
    frame = load_iris(as_frame=True).frame
    history = cmeans.fit(frame.drop(columns="target"), 3)
    assert history.predict(frame[frame.columns[::-1]]).tolist() == history.labels.tolist()
    with pytest.raises(cmeans.InputError, match="sepal length"):
        history.predict(frame.iloc[:, 1:])


@pytest.mark.parametrize("missing", ["drop", "mean", "zero"])
def test_gaps_in_new_rows_are_treated_as_in_the_table(missing):
    frame = customers()
    frame.iloc[5:15, 3] = pd.NA
    result = zscored(frame, missing=missing)
    assert result.rows["cluster"].isna().sum() == 11 * (missing == "drop")
    assert_series_equal(result.predict(frame), result.rows["cluster"])


def test_one_new_row_may_come_alone():
    frame = customers()
    result = zscored(frame)
    row = frame.iloc[7]
    for data in (row, row.to_dict(), row[FEATURES].tolist(), frame[7:8]):
        assert result.predict(data).tolist() == [result.rows["cluster"].iloc[7]]
    assert result.predict(frame[:0]).empty
    assert result.predict(frame.assign(age=None)).isna().all()


def test_given_centers_are_in_the_original_units():
    first = zscored(customers())
    for init in (first.centers[FEATURES[::-1]], first.centers.to_numpy()):
        again = zscored(customers(), init=init).history
        assert again[0].centers == pytest.approx(first.history.centers)


def test_a_poor_result_says_so():
    X = [[x + dx] for x in (0, 100, 200) for dx in (0, 1, 2)]
    assert 'algorithm="swap"' in cmeans.cluster(X, init=[0, 2, 150]).notes[-1]
    assert cmeans.cluster(X, 3, algorithm="swap").notes == []
    assert "max_iter" in cmeans.cluster(IRIS, 3, max_iter=1).notes[-1]


def test_a_result_prints_its_user_s_text_as_text_and_can_be_pickled():
    result = cmeans.cluster(pd.DataFrame({"<i>a</i>": [1, 2, 8, 9.5], "<u>": list("xyxy")}), 2)
    assert "<i>a" not in result._repr_html_() and "<u>" not in result._repr_html_()
    assert "8.75" in repr(result) and "&lt;i&gt;a" in result._repr_html_()
    assert (
        pickle.loads(pickle.dumps(result)).predict([0, 9]).tolist()
        == result.predict([0, 9]).tolist()
    )


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: cmeans.fit(cmeans.read_table(b"a,b\n1,2\n3,4\n"), 2), "call cmeans.cluster"),
        (lambda: cmeans.restarts("grades.csv", 2, 5), "call cmeans.cluster"),
        (lambda: cmeans.fit(customers(), 2), "“c0x”.*cmeans.cluster"),
        (lambda: cmeans.read_table(customers()), "DataFrame is not a file"),
        (lambda: zscored("no such file.csv"), "check its path"),
        (lambda: zscored("https://example.invalid/a.csv"), "download the file"),
        (lambda: zscored(None), "NoneType"),
        (lambda: zscored(load_iris()), "Bunch"),
        (lambda: zscored([[1, 2], [3]]), "differ in length"),
        (lambda: zscored(np.zeros((2, 2, 2))), r"\(2, 2, 2\)"),
        (lambda: zscored(customers()[:0]), "at least one row"),
        (lambda: zscored(customers()[["name"]]), "No column holds numbers"),
        (lambda: zscored(customers()[["CustomerID", "name"]]), "features="),
        (lambda: zscored(customers(), features=["Age"]), "“Age”.*age, income"),
        (lambda: zscored(customers(), features=["joined"]), "not a column of numbers"),
        (lambda: zscored(customers(), label=[0, 1]), "each of the 60 rows"),
        (lambda: zscored(customers(), label=np.zeros((N, 2))), "each of the 60 rows"),
        (lambda: zscored(customers(), missing="median"), "drop, mean, zero"),
        (lambda: zscored(customers(), N), '1 of 60 rows.*missing="mean"'),
        (lambda: zscored(customers(), "3"), "k cannot be '3'"),
        (lambda: zscored(customers(), init=cmeans.Rows((0, GAP, 2))), "position 1"),
        (lambda: zscored(customers(), init=[1, 2, 3]), "of length 3"),
        (lambda: cmeans.cluster(IRIS, 3, scale=True), "zscore, minmax"),
        (lambda: zscored(customers()).predict(customers()[["age"]]), "income, visits"),
        (lambda: zscored(customers()).predict([[1, 2]]), "3 features"),
        (lambda: zscored(customers()).predict(customers().assign(age="old")), "“age”"),
    ],
)
def test_a_refusal_names_its_cause_in_both_languages(call, words):
    with pytest.raises(cmeans.InputError, match=words) as caught:
        call()
    assert cmeans.translate(caught.value, "en") == str(caught.value)
    assert cmeans.translate(caught.value, "zh").endswith("。")


def test_merged_centers_warn_the_caller_once_a_call():
    wine = cmeans.example("data=wine&scale=zscore")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        cmeans.cluster(wine, 5, algorithm="fuzzy")
        runs = cmeans.restarts(wine, 5, 2, "fuzzy")
        runs.history(1)
        cmeans.sweep_start(wine, wine[:5], 0, wine[9:10], "fuzzy")
        assert not cmeans.restarts(wine, 3, 2, "fuzzy").merged.any()
    assert [(w.category, w.filename) for w in caught] == [
        (cmeans.MergedCentersWarning, __file__)
    ] * 4
    assert runs.merged.all() and "in 2 of the 2 runs" in str(caught[1].message)
    assert "重合" in cmeans.translate(caught[1].message, "zh")


def test_importing_loads_no_player_and_nothing_loads_streamlit():
    program = """
import sys, cmeans
assert not {"cmeans.notebook", "cmeans.view", "sklearn"} & {*sys.modules}
[getattr(cmeans, name) for name in cmeans.__all__]
assert not {"streamlit", "IPython"} & {*sys.modules}
"""
    subprocess.run([sys.executable, "-c", program], cwd=ROOT, check=True, timeout=120)

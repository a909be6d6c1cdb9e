"""`cluster` and `choose_k` on a table of customers, beside pandas and scikit-learn."""

from collections.abc import Callable, Iterator
from functools import partial
from io import BytesIO

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.metrics import calinski_harabasz_score, davies_bouldin_score, silhouette_score
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

import cmeans
from benchmarks.common import Row, race, speedup

K, TOP, SAMPLED = 5, 10, 5_000
FEATURES = [f"spend {letter}" for letter in "abcdefgh"]
START = list(range(K))  # both begin on the same rows, and run until no label changes


def customers(n: int) -> pd.DataFrame:
    X = make_blobs(n, len(FEATURES), centers=K, cluster_std=3, random_state=0)[0]
    frame = pd.DataFrame((X * np.logspace(0, 3, len(FEATURES))).round(2), columns=FEATURES)
    frame.iloc[K::50, 0] = np.nan
    frame.insert(0, "id", np.arange(n))
    return frame.assign(channel=np.resize(["web", "shop", "phone"], n))


def _ours(data: pd.DataFrame | bytes) -> cmeans.Clustering:
    result = cmeans.cluster(data, K, scale="zscore", init=cmeans.Rows(tuple(START)))
    _ = result.rows, result.centers
    return result


def _theirs(data: pd.DataFrame | bytes) -> tuple[Pipeline, pd.DataFrame]:
    frame = pd.read_csv(BytesIO(data)) if isinstance(data, bytes) else data
    numbers, scaler = frame[FEATURES].dropna(), StandardScaler()
    Z = scaler.fit_transform(numbers)
    model = KMeans(K, init=Z[START], n_init=1, tol=0).fit(Z)
    rows = frame.assign(cluster=pd.Series(model.labels_, numbers.index, "Int64"))
    pd.DataFrame(scaler.inverse_transform(model.cluster_centers_), columns=FEATURES)
    return make_pipeline(scaler, model), rows


def _their_scores(Z: np.ndarray, labels: np.ndarray) -> None:
    silhouette_score(Z, labels, sample_size=min(len(Z), SAMPLED), random_state=0)
    davies_bouldin_score(Z, labels)
    calinski_harabasz_score(Z, labels)


def _described(frame: pd.DataFrame) -> None:
    result = _ours(frame)
    _ = result.profile, result.scores


def _they_describe(frame: pd.DataFrame) -> None:
    model, rows = _theirs(frame)
    rows.groupby("cluster")[FEATURES].mean()
    _their_scores(model[0].transform(frame[FEATURES].dropna()), model[1].labels_)


def _they_predict(model: Pipeline, frame: pd.DataFrame) -> None:
    numbers = frame[FEATURES].dropna()
    pd.Series(model.predict(numbers), numbers.index, "Int64").reindex(frame.index)


def _they_choose(frame: pd.DataFrame) -> None:
    """With no gap statistic and no fuzzy measures, which ours has too."""
    Z = StandardScaler().fit_transform(frame[FEATURES].dropna())
    for k in range(2, TOP + 1):
        _their_scores(Z, KMeans(k, n_init=10, random_state=0).fit_predict(Z))


def measure() -> Iterator[Row]:
    cmeans.warm_up()
    for n in (200, 10_000, 500_000):
        frame = customers(n)
        file, model = frame.to_csv(index=False).encode(), _theirs(frame)[0]
        pairs: dict[str, tuple[Callable, Callable, object]] = {
            "`cluster` of a DataFrame, with rows and centers": (_ours, _theirs, frame),
            "The same with profile and scores": (_described, _they_describe, frame),
            "`cluster` of a CSV file": (_ours, _theirs, file),
            "`predict`": (_ours(frame).predict, partial(_they_predict, model), frame),
        }
        if n <= 10_000:
            choose = partial(cmeans.choose_k, max_k=TOP, scale="zscore")
            pairs[f"`choose_k`, up to {TOP}"] = (choose, _they_choose, frame)
        for case, (ours, theirs, data) in pairs.items():
            times = race(partial(ours, data), partial(theirs, data))
            yield speedup(f"{case}: {n:,} × {len(FEATURES)}", *times)

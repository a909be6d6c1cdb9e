"""Noise, covariances and merges in Result, the downloads, the report and the Python."""

import io
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.stats import multivariate_normal
from sklearn.cluster import DBSCAN

import cmeans
from cmeans.analysis.profiles import profile
from cmeans.data.selection import select
from cmeans.text import words
from cmeans.view.export.python_code import python_code
from cmeans.view.export.spreadsheets import csv_bytes, xlsx_bytes
from cmeans.view.export.tables import clusters_frame, samples_frame, steps_frame
from cmeans.view.result.chart import profiles_chart
from cmeans.view.result.pieces import pieces
from tests.view.report.reports import Read, about, of_run

EN = words("en")


def run_of(**query):
    context = about(**query)
    return context.dataset, context.experiment.record(context.dataset)


def downloaded(frame):
    """As text, after a check that a workbook holds the same cells."""
    table = pd.read_csv(io.BytesIO(csv_bytes(frame)), dtype=str, keep_default_na=False)
    book = pd.read_excel(
        io.BytesIO(xlsx_bytes({"a": frame})), engine="calamine", dtype=str, keep_default_na=False
    )
    assert (book == "").equals(table == "")
    return table


def test_noise_is_a_row_of_its_own_and_a_miss():
    dataset, history = run_of(data="iris", algorithm="dbscan", eps=0.5, min_samples=5)
    peer, made = DBSCAN(0.5).fit(dataset.X), pieces(dataset, history, EN)
    counts = pd.crosstab(peer.labels_, dataset.classes).loc[[0, 1, -1]]
    _, *rows = Read(made.confusion).tables[0]
    assert (
        rows[-1][0] == "Noise" and [[*map(int, row[1:])] for row in rows] == counts.values.tolist()
    )
    figures = Read(made.figures).text
    assert f"{counts[:2].max(axis=1).sum() / 150:.2%}" in figures and "17 (11%)" in figures
    cores = np.bincount(peer.labels_[peer.core_sample_indices_])
    sizes = counts.sum(axis=1).tolist()
    expected = [[sizes[j], cores[j], sizes[j] - cores[j]] for j in (0, 1)] + [[17, "–", "–"]]
    assert [row[1:4] for row in Read(made.centers).tables[0][1:]] == [
        [*map(str, row)] for row in expected
    ]
    assert [card.size for card in made.cards] == sizes[:2] and "49 samples (33%)" in made.cards[
        0
    ].body
    clusters = downloaded(clusters_frame(EN, dataset, history, ("a name",)))
    assert clusters[["Cluster", "Samples", "Core"]].values.tolist() == [
        ["1", "49", str(cores[0])], ["2", "84", str(cores[1])], ["noise", "17", ""],
    ]  # fmt: skip


def test_a_download_tells_noise_from_a_row_that_was_left_out():
    table = cmeans.read_table(b"a,b\n0.5,0\n0.5,1\n,3\n0.5,2\n9.5,9\n")
    dataset = select(table, ["a", "b"])
    history = cmeans.fit(dataset.X, algorithm="dbscan", eps=1, min_samples=3)
    rows = downloaded(samples_frame(EN, dataset, history, table, ("Near",)))
    assert rows["Cluster"].tolist() == ["1", "1", "", "1", "noise"]
    assert rows["Cluster name"].tolist() == ["Near", "Near", "", "Near", "noise"]
    assert rows["Kind"].tolist() == ["border", "core", "", "border", "noise"]
    steps = downloaded(steps_frame(EN, history, dataset))
    assert steps["Samples that join"].tolist() == ["", "1", "2"] and "J_c" not in steps


def test_a_stopped_run_calls_nothing_noise():
    dataset, history = run_of(data="iris", algorithm="dbscan", eps=0.5, min_samples=5)
    history = replace(history, stages=(replace(history.stages[0], stop_reason="time"),))
    made = pieces(dataset, history, EN)
    assert "stopped before 17" in made.key and "Noise" not in made.centers + made.figures
    assert samples_frame(EN, dataset, history)["Cluster"].isna().sum() == 17


@pytest.mark.parametrize(("least", "k"), [(1, 400), (5, 0)])
def test_hundreds_of_clusters_or_none(least, k):
    context = about("zh", data="blobs", n=400, algorithm="dbscan", eps=1e-6, min_samples=least)
    dataset, history = context.dataset, context.experiment.record(context.dataset)
    made = pieces(dataset, history, EN)
    assert len(made.cards) == min(k, 100) and ("100 largest of 400" in made.centers) == bool(k)
    assert len(downloaded(clusters_frame(EN, dataset, history))) == (k or 1)
    assert len(downloaded(steps_frame(EN, history, dataset))) == k + 1
    assert not re.search(r"\b(nan|inf)\b", of_run(context).text)
    if k:
        found = profile(dataset, history.labels, history.centers)
        assert (
            len(profiles_chart(dataset, found, history[-1].ids, (), EN)["data"][0]["z"][0]) == 100
        )


def test_a_mixture_gives_its_weights_covariances_and_memberships_in_the_original_units():
    dataset, history = run_of(data="iris", scale="zscore", algorithm="mixture", init="ward")
    gamma = history[-1].memberships
    expected = np.array([np.cov(dataset.raw.T, aweights=own, bias=True) for own in gamma.T])
    made, frame = pieces(dataset, history, EN), clusters_frame(EN, dataset, history)
    shown = [
        [float(cell.replace("−", "-")) for cell in row[1:]]
        for row in Read(made.covariances).tables[0][1:]
    ]
    assert np.reshape(shown, (3, 4, 4)) == pytest.approx(expected, abs=2e-3)
    upper = frame.filter(regex="ariance").to_numpy()
    assert upper == pytest.approx(expected[:, *np.triu_indices(4)], abs=2e-3)
    weights = [float(row[2]) for row in Read(made.centers).tables[0][1:]]
    assert np.array([weights, frame["Weight"]]) == pytest.approx(
        np.tile(gamma.mean(axis=0), (2, 1)), abs=1e-3
    )
    parts = zip(history.weights, history.centers, history.covariances, strict=True)
    terms = np.array([w * multivariate_normal(z, c).pdf(dataset.X) for w, z, c in parts])
    largest = samples_frame(EN, dataset, history)["Largest membership"]
    assert largest.tolist() == pytest.approx(terms.max(axis=0) / terms.sum(axis=0))
    assert steps_frame(EN, history, dataset)["Weight 2"].iloc[[0, -1]].tolist() == [
        1 / 3,
        history.weights[1],
    ]


def test_the_steps_table_holds_the_merges():
    dataset, history = run_of(data="twenty-points", algorithm="hierarchical", k=3, then="batch")
    steps, tree = steps_frame(EN, history, dataset), linkage(dataset.X, "ward")[:17]
    assert steps["Distance"][1:18].tolist() == pytest.approx(tree[:, 2])
    assert steps["Size after the step"].dropna().tolist() == tree[:, 3].tolist()
    for index in range(1, 18):
        row, before, after = steps.loc[index], history[index - 1].labels, history[index].labels
        kept, gone = row["Cluster kept"] - 1, row["Cluster merged into it"] - 1
        assert np.array_equal(np.where(before == gone, kept, before), after)
        assert row["First sample of the merged"] == dataset.name((before == gone).argmax())
    assert steps.filter(like="Center").iloc[-1].tolist() == history.centers.ravel().tolist()


@pytest.mark.parametrize(
    ("query", "absent"),
    [
        ({"algorithm": "dbscan", "eps": 0.11}, "(?i)center|start(?!:? ·|No sample)|seed|J_?c"),
        ({"algorithm": "hierarchical", "linkage": "average"}, "(?i)starting|seed|init"),
        ({"algorithm": "mixture", "covariance": "diag", "max_iter": 4}, "noise"),
    ],
)
def test_a_report_names_only_what_there_is_and_its_program_repeats_the_run(query, absent):
    context = about(data="watermelon", **query)
    assert not re.search(absent, of_run(context).text)
    exec(python_code(context.experiment, context.dataset, EN), scope := {})
    history = context.experiment.record(context.dataset)
    assert scope["history"].labels.tolist() == history.labels.tolist()

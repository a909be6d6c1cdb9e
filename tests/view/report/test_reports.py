"""A report's numbers are right, its program gives them again, and all text stays text."""

import re
from dataclasses import replace

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris
from sklearn.metrics import silhouette_score
from sklearn.metrics.cluster import contingency_matrix

from cmeans.data.dataset import Dataset, Grouping
from cmeans.engine import ALGORITHMS
from cmeans.view.palette import PALETTE
from cmeans.view.player.spec import ShownRun
from cmeans.view.report.run import run_report
from cmeans.view.worksheet.typeset import formula
from tests.view.report.reports import (
    Read,
    about,
    of_choose_k,
    of_compare,
    of_run,
    of_starts,
    packed,
)

IRIS = load_iris()


def by_sklearn(rows):
    model = KMeans(3, init=IRIS.data[rows], n_init=1, tol=0).fit(IRIS.data)
    right = contingency_matrix(IRIS.target, model.labels_).max(axis=0).sum()
    return model, f"{right / 1.5:.2f}%"


def has_ties(rows):
    """Whether a flower is equally near two starting centers. scikit-learn's rounding decides it."""
    tenths = (10 * IRIS.data).round()
    nearest = np.sort(np.square(tenths[:, None] - tenths[rows]).sum(axis=2))
    return (nearest[:, 0] == nearest[:, 1]).any()


def rows_in(cell):
    return [int(row) - 1 for row in re.findall(r"#(\d+)", cell)]


def printed(report, capsys):
    exec(report.code, {})
    return [line.split() for line in capsys.readouterr().out.splitlines()]


def test_ten_starts_on_iris_agree_with_scikit_learn_and_with_the_program(capsys):
    report = of_starts(about(data="iris"), 10, "batch", "transfer")
    assert "C-means I." in report.text and "C-means II " in report.text
    _, _, *starts, best, mean, worst, exact, near = report.table("Starting samples")
    assert [row[0] for row in starts] == [*map(str, range(1, 11))]
    for _, rows, iterations, jc, accuracy, *_ in starts:
        model, right = by_sklearn(rows_in(rows))
        assert accuracy == right
        assert int(iterations) == model.n_iter_ or has_ties(rows_in(rows))
        assert float(jc) == pytest.approx(model.inertia_, rel=1e-5)
    again = np.array(printed(report, capsys))[:, 2:].astype(float).reshape(10, 4)
    shown = np.array(starts)[:, [2, 3, 5, 6]].astype(float)
    assert shown == pytest.approx(again, rel=1e-5)
    for row, summed in ((best, np.min), (mean, np.mean), (worst, np.max)):
        assert np.array(row)[[1, 2, 4, 5]].astype(float) == pytest.approx(summed(again, 0), 1e-5)
    assert (best[3], best[5]) == ("89.33%", "78.85144")
    batch, transfer = again[:, 1], again[:, 3]
    for row, limit in ((exact, 78.8515), (near, 78.93)):
        assert [int(cell.split()[0]) for cell in row[1:]] == [
            (ends < limit).sum() for ends in (batch, transfer)
        ]
    lower, higher = (transfer < batch - 1e-6).sum(), (transfer > batch + 1e-6).sum()
    level = 10 - lower - higher
    assert f"{lower} starts, at the same Jc from {level}, and higher from {higher}." in report.text
    assert (shown[:, 3] < shown[:, 1]).sum() == lower
    for kind in ("Figure", "Table"):
        numbers = re.findall(rf"<b>{kind} (\d+)\.</b>", report.html)
        assert numbers == [*map(str, range(1, len(numbers) + 1))] and len(numbers) >= 4


def test_a_run_has_its_centers_scores_and_confusion_table(capsys):
    report = of_run(about(data="iris", init="rows", rows="46_52_121"), names=("", "Middle"))
    model, right = by_sklearn([45, 51, 120])
    centers = np.array(report.table("Size")[1:])
    assert centers[:, 2:].astype(float) == pytest.approx(model.cluster_centers_, abs=6e-4)
    assert centers[1, 0] == "● 2 · Middle"
    confusion = np.array(report.table("setosa")[1:])[:, 1:].astype(int)
    assert (confusion == contingency_matrix(model.labels_, IRIS.target)).all()
    scores = {row[0]: row[1] for row in report.table("Score")}
    assert scores["Accuracy (purity)"] == right
    assert scores["Silhouette"] == f"{silhouette_score(IRIS.data, model.labels_):.2f}"
    assert float(printed(report, capsys)[0][0]) == pytest.approx(model.inertia_)
    assert "#46, #52, #121" in report.text and "up to 30 samples" in report.text


def test_compare_lists_each_runs_start(capsys):
    report = of_compare(about(data="iris", seed=3), "batch", "transfer", "fuzzy")
    _, first, *others = report.table("Starting samples")
    model, right = by_sklearn(rows_in(first[1]))
    assert (int(first[2]), first[5]) == (model.n_iter_, right)
    assert [row[1] for row in others] == [first[1]] * 2
    shown = [float(row[4].split()[0]) for row in (first, *others)]
    assert shown == pytest.approx([float(line[0]) for line in printed(report, capsys)], rel=1e-5)


def test_compare_does_not_repeat_the_tables_of_a_run_that_ends_alike():
    report = of_compare(about(data="five-points"), "batch", "sequential", "transfer")
    assert "Run B ends in the same clusters as run A." in report.text
    assert re.findall(r"Run (.): Centers", report.text) == ["A", "C"]


def test_choose_k_has_the_suggestion_and_every_measure(capsys):
    report = of_choose_k(about(n=90, spread=0.5), 5)
    assert "Suggested: k = 3" in report.text
    assert len(report.table("Its k")) == 1 + 8 == 1 + report.html.count("<img")
    X = about(n=90, spread=0.5).dataset.X
    jc = KMeans(3, n_init=5, random_state=0).fit(X).inertia_
    assert float(report.table("Silhouette")[3][1]) == pytest.approx(jc, rel=1e-5)
    assert printed(report, capsys)[0] == ["Suggested:", "k", "=", "3"]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_small_data_has_each_step_worked_out_without_tex(algorithm):
    context = about("zh", data="twenty-points", algorithm=algorithm, init="random", k=4, seed=1)
    report, steps = of_run(context), len(context.experiment.record(context.dataset))
    assert report.html.count('class="cm-step"') == min(steps, 40)
    assert ("步从略" in report.text) == (steps > 40)
    assert not re.search(r"[\\$^]|_[{\w]", report.text.replace(report.code, ""))


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"\rho_{12} = \frac{3}{3 - 1} \big[{(2 - (-5))^2}\big]", "ρ12 = (3/(3 − 1))[(2 − (−5))2]"),
        (r"z_{1} = (-1.5,\,2{\times}10^{-7})", "z1 = (−1.5, 2×10−7)"),
        (r"\frac{2{\times}10^{9}}{3{\times}10^{9}}", "((2×109)/(3×109))"),
        (r"\sum_j \lVert x - z_j \rVert^2 > 1", "Σj ‖x − zj‖2 > 1"),
        (r"\lvert -2 - 3 \rvert - 1", "|−2 − 3| − 1"),
    ],
)
def test_formulas_keep_their_meaning(tex, text):
    assert Read(formula(tex)).text == text


def test_an_upload_s_text_stays_text_and_the_page_asks_for_nothing():
    odd = "</td></tr><script>alert(1)</script><img src=//x> $\\x$ {0}"
    raw = np.random.default_rng(0).normal(size=(24, 3))
    codes, names = np.arange(24) % 2, [f"{i}{odd}" for i in range(24)]
    groupings = (Grouping(odd, codes, (odd, "b")),)
    dataset = Dataset(raw, (odd, "y", "z"), names, codes, (odd, "b"), groupings=groupings)
    context = about(dataset=dataset, data="upload", file_name=odd, link=f'http://localhost/?"{odd}')
    for report in (
        of_run(context, names=(odd,)),
        of_compare(context, "batch", "transfer"),
        of_starts(context, 5, "batch"),
        of_choose_k(context, 3),
    ):
        assert odd in report.text and "does not carry the file" in report.text
        assert "script" not in [name for name, _ in report.elements]
        fetched = [a.get("src") or a.get("href") for name, a in report.elements if name != "a"]
        assert all(address.startswith("data:") for address in fetched if address)
        assert "url(" not in report.html and "@import" not in report.html


def test_large_work_says_what_is_left_out():
    raw = np.random.default_rng(0).normal(size=(300, 60))
    dataset = Dataset(raw, tuple(f"f{j}" for j in range(60)))
    context = about(dataset=dataset, data="upload", k=40, init="uniform", link=None)
    report = of_starts(context, 80, "batch", reported=60)
    for said in (
        "and 40 more",
        "first 60 of the 80 starts",
        "The first 20 starts are listed; the summary covers all 60",
        "Dots stand for further centers",
        "the 12 largest",
        "Further columns are left out",
        "too long for a link",
    ):
        assert said in report.text
    assert max(len(row) for rows in report.tables for row in rows) <= 12
    assert len(report.html) < 200_000
    long = replace(context, experiment=context.experiment.using("transfer"))
    assert "steps in the middle are left out" in of_run(long).text


def test_an_export_that_is_ended_ends_the_runs():
    def progress(share):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        of_starts(about(data="iris"), 10, "batch", progress=progress)


def test_marks_take_the_colors_that_the_picture_has():
    context = about(data="five-points")
    history = context.experiment.record(context.dataset)
    run = ShownRun(context.experiment, history, colors=(2, 0))
    green, blue = (PALETTE["light"]["clusters"][place] for place in run.colors)
    assert f"--cm-0:{green};--cm-1:{blue}" in packed(run_report(context, run, bool)).html


@pytest.mark.parametrize(
    "query",
    [
        {"data": "points", "points": "1_1~1_1~1_1", "k": 1},
        {"data": "five-points", "k": 5, "init": "random"},
        {"data": "one-dimension", "algorithm": "medians", "then": "transfer"},
        {"data": "iris", "algorithm": "isodata", "start_k": 8, "max_iter": 1, "scale": "cosine"},
    ],
)
def test_odd_runs_have_reports_with_no_undefined_number(query):
    context = about(**query)
    name = context.experiment.algorithm
    for report in (of_run(context), of_compare(context, name, name), of_starts(context, 2, name)):
        assert not re.search(r"\b(nan|inf)\b", report.text)

"""Each algorithm's columns belong to the same starts, in the table and in the files."""

import re

import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.metrics.cluster import contingency_matrix

import cmeans
from cmeans.analysis.starts.lineup import line_up
from cmeans.analysis.starts.outcomes import find_outcomes, outcomes_to_show
from cmeans.engine import STARTS
from cmeans.experiment import Query, from_query
from cmeans.text import words
from cmeans.view.compare.comparison import compared
from cmeans.view.compare.endings import endings_frame
from cmeans.view.starts.lineup import LineupTable
from cmeans.view.starts.tables import lineup_frame, outcomes_frame, runs_frame

EN, IRIS = words("en"), load_iris()


def on_iris(**query):
    experiment = from_query(Query({"data": "iris", **query}))
    return experiment, experiment.source.load()


def whole(dataset, experiments, count, **more):
    *_, (lineup, _) = line_up(dataset, experiments, count, **more)
    return lineup


def accuracy(history):
    return contingency_matrix(IRIS.target, history.labels).max(axis=0).sum() / 150


def start_in(cell):
    if "#" in cell:
        return cmeans.Rows([int(row) - 1 for row in re.findall(r"\d+", cell)])
    return np.array([center.split(",") for center in re.findall(r"\((.*?)\)", cell)], float)


@pytest.mark.parametrize("init", STARTS)
def test_the_start_in_each_row_gives_that_row(init):
    own, dataset = on_iris(init=init, seed="4")
    names = {"batch": "k-means", "transfer": "Transfer method"}
    frame = lineup_frame(dataset, whole(dataset, [*map(own.using, names)], 4), None, EN)
    title = "Starting centers" if init in ("partition", "uniform", "ward") else "Starting samples"
    for _, row in frame.iterrows():
        for algorithm, name in names.items():
            history = cmeans.fit(IRIS.data, algorithm=algorithm, init=start_in(row[title]))
            shown = [row[f"{name}: {fact}"] for fact in ("Iterations", "J_c", "Accuracy")]
            assert shown == pytest.approx([history.n_iter, history.jc, accuracy(history)])
    runs = compared([own, own], [own.record(dataset)] * 2, EN)
    assert endings_frame(dataset, runs, EN)[title][0] == frame[title][0]


def test_the_files_keep_their_columns_and_add_the_start_and_the_accuracy():
    own, dataset = on_iris()
    *_, (found, _) = find_outcomes(dataset, own, 12)
    shown = outcomes_to_show(found, own, {})
    starts, outcomes = (
        runs_frame(dataset, own, shown, "near", EN),
        outcomes_frame(dataset, own, shown, EN),
    )
    excess, added = "Excess (fraction of the best)", ["Starting samples", "Accuracy"]
    assert [*starts] == [
        *("Run number", "Outcome", "J_c", excess, "Iterations", "Converged", "Success", *added)
    ]
    assert [*outcomes] == [
        *("Outcome", "Card", "J_c", excess, "Starts", "Share", "Run number", *added, "Iterations")
    ]
    for _, row in (*starts.iterrows(), *outcomes.iterrows()):
        history = cmeans.fit(IRIS.data, init=start_in(row["Starting samples"]))
        facts = [history.jc, history.n_iter, accuracy(history)]
        assert [*row[["J_c", "Iterations", "Accuracy"]]] == pytest.approx(facts)


def test_stopped_work_goes_on_to_the_same_table():
    own, dataset = on_iris(k="6")
    experiments = [own, own.using("transfer")]
    kept = whole(dataset, experiments, 7)
    tables = (whole(dataset, experiments, 60, kept=start) for start in (kept, None))
    resumed, straight = (LineupTable(dataset, one, None, {}, EN).table() for one in tables)
    assert resumed == straight
    assert list(line_up(dataset, experiments, 60, lambda: True)) == []


def test_the_notes_tell_of_a_fixed_start_and_of_what_cannot_be_compared():
    own, dataset = on_iris(algorithm="isodata", start_k="7", max_iter="2")
    experiments = [own, own.using("fuzzy"), own.using("batch")]
    fixed = whole(dataset, [one.restarted_with(init="first") for one in experiments], 1)
    table = LineupTable(dataset, whole(dataset, experiments, 5), fixed, {}, EN)
    assert 'Your start</th><td class="cm-words">#1, #2, #3<' in table.table()
    for said in ("not counted", "ISODATA begins with its own", "own criterion", "* Stop", "† Ends"):
        assert said in table.notes()
    assert "Fuzzy C-means ends lower" not in table.reading()

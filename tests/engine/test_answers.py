"""The engine against answers that R, Octave and the textbooks give."""

import json
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris, make_blobs

from cmeans import Rows, fit, restarts

ANSWERS = Path(__file__).parents[1] / "answers"
EXERCISES = json.loads((ANSWERS / "exercises.json").read_text("utf-8"))
IRIS_ANSWERS = json.loads((ANSWERS / "iris.json").read_text("utf-8"))
IRIS = load_iris().data

each_exercise = pytest.mark.parametrize("exercise", EXERCISES, ids=lambda e: e["name"])
each_iris_run = pytest.mark.parametrize(
    "run", IRIS_ANSWERS["runs"], ids=lambda run: str(run["start_rows"])
)


@each_exercise
def test_every_batch_step_of_an_exercise(exercise):
    history = fit(exercise["X"], init=Rows(exercise["start_rows"]))
    for step, answer in zip(history[1:], exercise["batch"], strict=True):
        assert (step.phase, step.labels.tolist()) == (answer["phase"], answer["labels"])
        assert step.centers == approx(np.array(answer["centers"]), abs=1e-9)
        assert step.jc == approx(answer["jc"], abs=1e-9)


@each_exercise
def test_the_transfers_that_follow_batch(exercise):
    history = fit(exercise["X"], init=Rows(exercise["start_rows"])).then("transfer")
    moves = [step for step in history if step.phase == "move"]
    for step, answer in zip(moves, exercise["then_transfer"], strict=True):
        found = vars(step.event) | {"jc": step.jc}
        assert {name: found[name] for name in answer} == approx(answer, abs=1e-9)
    assert set(history.phases[history.stages[1].first_step :]) <= {"move", "sweep"}


@each_iris_run
@pytest.mark.parametrize("algorithm", ["batch", "sequential"])
def test_iris_runs_agree_with_r(run, algorithm):
    history, answer = fit(IRIS, 3, algorithm, IRIS[run["start_rows"]]), run[algorithm]
    assert "".join(map(str, history.labels)) == answer["labels"]
    assert (history.n_iter, history.jc) == (answer["n_iter"], approx(answer["jc"], rel=1e-11))


@each_iris_run
def test_iris_transfers_agree_with_the_course_program(run):
    history = fit(IRIS, 3, "transfer", Rows(run["start_rows"]), order="clusters")
    shown = history.jcs[np.isin(history.phases, ["update", "move"])]
    assert shown == approx(run["transfer"]["course_order_jc"], abs=1e-7)
    assert history.jc == approx(run["transfer"]["jc"], abs=1e-9)


@pytest.mark.parametrize("algorithm", ["batch", "transfer"])
def test_random_starts_on_iris_give_the_known_shares(algorithm):
    jc = restarts(IRIS, 3, 10_000, algorithm).jc
    for outcome, share in IRIS_ANSWERS["all_starts"][algorithm].items():
        hits = jc > 142 if outcome == "above 142" else np.abs(jc - float(outcome)) < 1e-4
        assert hits.mean() == approx(share, abs=0.015)


@pytest.mark.parametrize(("k", "lowest"), IRIS_ANSWERS["lowest_jc"].items())
def test_swap_reaches_the_lowest_known_jc_of_iris(k, lowest):
    assert restarts(IRIS, int(k), 10, "swap").jc == approx(lowest, rel=1e-6)


def test_swap_reaches_the_lowest_known_jc_of_the_benchmark_sets(corpus):
    for entry in json.loads((corpus / "benchmarks.json").read_text("utf-8")):
        path = corpus / "benchmarks" / entry["file"]
        small = path.suffix == ".csv"
        X = np.loadtxt(path, delimiter=",", skiprows=1)[:, -2:] if small else np.loadtxt(path)
        for k, lowest in entry["lowest_jc"].items():
            found = restarts(X, int(k), 1 if len(X) > 10_000 else 5, "swap").jc
            assert found == approx(lowest, rel=1e-6 if small else 1e-3), entry["file"]


def test_macqueens_online_first_pass():
    X = [(1, 1), (1.5, 2), (3, 4), (5, 7), (3.5, 5), (4.5, 5), (3.5, 4.5)]
    history = fit(X, 2, "sequential", Rows((0, 3)), first_pass="online")
    end = history[history.phases.tolist().index("sweep")]
    assert end.centers == approx(np.array([[1.8333, 2.3333], [4.125, 5.375]]), abs=1e-4)
    assert history.labels.tolist() == [0, 0, 1, 1, 1, 1, 1]


@pytest.mark.parametrize(
    ("n", "d", "k", "spread"),
    [(5000, 2, 30, 1), (3000, 3, 8, 4), (2000, 21, 12, 9), (999, 64, 9, 1)],
)
def test_batch_agrees_with_scikit_learn(n, d, k, spread):
    X, _ = make_blobs(n, d, centers=k, cluster_std=spread, random_state=d)
    history = fit(X, k, init="first")
    peer = KMeans(k, init=X[:k], n_init=1, tol=0).fit(X)
    assert (history.labels == peer.labels_).all()
    assert history.centers == approx(peer.cluster_centers_)
    assert (history.n_iter, history.jc) == (peer.n_iter_, approx(peer.inertia_, rel=1e-10))

"""Reading a history, continuing it, stopping it, and recording one from Python."""

import gc
import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import FrozenInstanceError, replace
from functools import partial

import numpy as np
import pytest
from pytest import approx
from sklearn.datasets import make_blobs

from cmeans import fit, restarts
from cmeans.engine import ALGORITHMS
from cmeans.engine.jit import Struct
from tests.engine import naive
from tests.engine.inputs import STARTED, fit_any

X = np.random.default_rng(0).random((400, 3))
LARGE = np.random.default_rng(1).random((100_000, 2))
each_algorithm = pytest.mark.parametrize("algorithm", STARTED)


def contents(step):
    arrays = step.labels, step.centers, step.sizes, step.ids
    return step.index, step.phase, repr(step.jc), step.event, *(a.tolist() for a in arrays)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_step_is_the_same_however_it_is_reached(algorithm):
    history = fit_any(X, 6, algorithm)
    steps = [contents(step) for step in history]
    assert [contents(history[index]) for index in range(len(history))] == steps
    assert [contents(step) for step in history[::-7]] == steps[::-7]
    assert [contents(step) for step in history.walk(range(0, len(history), 5))] == steps[::5]
    assert [contents(step) for step in pickle.loads(pickle.dumps(history))] == steps
    with pytest.raises(IndexError):
        history[len(history)]


@each_algorithm
def test_the_first_step_is_the_start(algorithm):
    first = fit(X, 6, algorithm, X[:6])[0]
    assert (first.phase, first.event, set(first.labels)) == ("start", None, {-1})
    assert np.isnan(first.jc)
    assert (first.centers == X[:6]).all()


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_the_last_step_and_the_arrays(algorithm):
    history = fit_any(X, 6, algorithm)
    last = history[-1]
    assert (last.labels == history.labels).all()
    assert (last.centers == history.centers).all()
    assert (last.jc, last.criterion, len(last.ids)) == (history.jc, history.criterion, history.k)
    columns = history.phases, history.iterations, history.jcs, history.criteria, history.ks
    rows = [(s.phase, s.iteration, s.jc, s.criterion, len(s.centers)) for s in history[1:]]
    assert rows == list(zip(*columns, strict=True))[1:]


def test_a_history_cannot_be_changed():
    history = fit(X, 3)
    step = history[2]
    for array in (history.labels, history.centers, history.jcs, step.labels, step.centers):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0
    with pytest.raises(FrozenInstanceError):
        history.labels = None


@each_algorithm
@pytest.mark.parametrize("first", [name for name, row in ALGORITHMS.items() if row.has_centers])
def test_any_algorithm_continues_any_other(first, algorithm):
    before = fit(X, 5, first, **({"max_iter": 2} if first in STARTED else {}))
    after = before.then(algorithm)
    assert [contents(step) for step in after[: len(before)]] == [contents(s) for s in before]
    assert after.phases.tolist().count("start") == 1
    assert [(s.algorithm, s.first_step) for s in after.stages] == [
        (first, 0),
        (algorithm, len(before)),
    ]
    assert after.stages[1].settings.keys() == ALGORITHMS[algorithm].settings.keys()
    for step in after[len(before) :]:
        assert step.jc == approx(naive.jc(X, step.labels, step.centers), rel=1e-9)


@pytest.mark.parametrize("algorithm", ["batch", "sequential", "transfer"])
def test_continuing_a_cut_run_gives_the_uncut_one(algorithm):
    whole, joined = fit(X, 5, algorithm), fit(X, 5, algorithm, max_iter=2).then(algorithm)
    assert joined.phases.tolist() == whole.phases.tolist()
    assert joined.jcs[1:] == approx(whole.jcs[1:])
    assert (joined.stages[0].stop_reason, joined.stop_reason) == ("max_iter", "converged")


@each_algorithm
def test_a_run_with_no_time_still_gives_a_partition(algorithm):
    history = fit(X, 5, algorithm, time_limit=0)
    assert history.stop_reason == "time"
    assert history.jc == approx(naive.jc(X, history.labels, history.centers))
    assert history.then("transfer", time_limit=0).then("batch").stop_reason == "converged"


@pytest.mark.parametrize("algorithm", ["batch", "sequential", "transfer", "swap"])
def test_a_run_stopped_midway_is_the_beginning_of_the_whole(algorithm):
    answers = iter([False] * 3)
    cut = fit(LARGE, 20, algorithm, should_stop=lambda: next(answers, True))
    assert cut.stop_reason == "time"
    assert cut.jc == approx(naive.jc(LARGE, cut.labels, cut.centers), rel=1e-9)
    assert (cut[-1].labels == cut.labels).all()
    assert (cut[-1].centers == cut.centers).all()
    answers = iter([False] * 5)
    longer = fit(LARGE, 20, algorithm, should_stop=lambda: next(answers, True))
    assert longer.jcs[1 : len(cut)].tolist() == cut.jcs[1:].tolist()


def test_what_should_stop_raises_leaves_the_kernel():
    answers = [False] * 3
    with pytest.raises(IndexError):
        fit(LARGE, 20, "transfer", should_stop=answers.pop)


def test_threads_do_not_disturb_each_other():
    def final(seed):
        return fit(LARGE[:20_000], 9, "transfer", seed=seed).jc

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(final, range(8))) == [final(seed) for seed in range(8)]


def test_memory_follows_the_changes():
    history = fit(LARGE, 12, "transfer")
    moves = (history.phases == "move").sum()
    assert moves > 40_000
    assert history.nbytes - LARGE.nbytes < 250 * moves
    for step in history.walk(range(1, len(history), 9973)):
        assert step.jc == approx(naive.jc(LARGE, step.labels, step.centers), rel=1e-9)


@pytest.mark.parametrize("algorithm", ["batch", "transfer"])
def test_centers_are_not_stored_for_each_step(algorithm):
    wide = np.random.default_rng(2).random((3000, 2)).repeat(200, axis=1)
    history = fit(wide, 50, algorithm)
    assert history.nbytes - wide.nbytes < history.centers.nbytes * len(history) / 10


@each_algorithm
def test_a_run_frees_its_memory_without_the_garbage_collector(algorithm):
    def alive():
        return sum(issubclass(type(thing), Struct) for thing in gc.get_objects())

    gc.disable()
    try:
        before = alive()
        fit(X, 5, algorithm).then("transfer")
        restarts(X, 5, 2, algorithm)
        assert alive() == before
    finally:
        gc.enable()


def test_an_algorithm_written_in_python(monkeypatch):
    def halve(job):
        """Drops the first of two clusters, and then moves the other's center."""
        job.settings["tol"] = 0.5
        job.record("assign", 1, labels=np.array([0, 0, 1]), criterion=7, event="joined")
        job.record(
            "delete", 1, labels=np.zeros(3, int), centers=job.centers[1:], ids=[1], criterion=8
        )
        job.record("update", 1, centers=job.X.mean(axis=0, keepdims=True), criterion=9)
        return "cycle", 1

    entry = replace(ALGORITHMS["medians"], name="halve", rule=halve, settings={"tol": None})
    entry = replace(entry, memberships=lambda X, model, settings: X - model.centers.T)
    monkeypatch.setitem(ALGORITHMS, "halve", entry)
    history = fit([1000, 1001, 1005], None, "halve", [1000, 1005])
    assert (history.jcs[1:].tolist(), history.criteria[1:].tolist()) == ([1, 41, 14], [7, 8, 9])
    assert (history.ks.tolist(), history[1].event) == ([2, 2, 1, 1], "joined")
    assert (history.centers.tolist(), history[-1].ids.tolist()) == ([[1002]], [1])
    assert history.stages[0].settings == {"tol": 0.5}
    assert history[0].memberships is None
    assert history[3].memberships.tolist() == history[2].memberships.tolist() == [[-5], [-4], [0]]
    assert history.then("batch")[-1].ids.tolist() == [1]
    runs = restarts([1000, 1001, 1005], 2, 3, "halve")
    assert (runs.criterion.tolist(), runs.converged.any()) == ([9, 9, 9], False)


@each_algorithm
def test_a_stage_with_no_time_still_has_a_step(algorithm):
    history = fit(X, 5).then(algorithm, time_limit=0)
    assert history.stages[1].first_step < len(history)


def test_a_stopped_search_ends_on_the_best_that_it_has_found():
    X, _ = make_blobs(60_000, 8, centers=40, cluster_std=0.5, random_state=0)
    swaps = 0
    for polls in range(2, 14):
        answers = iter([False] * polls)
        history = fit(X, 40, "swap", should_stop=partial(next, answers, True))
        assert history.jc == history.jcs[1:].min()
        swaps += (history.phases == "swap").sum()
    assert swaps > 0

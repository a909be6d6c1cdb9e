"""A drag's preview is the end of the run that `cmeans.fit` makes from the dropped centers."""

import gc
import weakref
from dataclasses import replace

import numpy as np
import pytest

import cmeans
from cmeans.data.dataset import Dataset
from cmeans.data.examples import EXAMPLES, Source
from cmeans.engine import ALGORITHMS
from cmeans.text import words
from cmeans.ui.player import preview
from cmeans.ui.player.preview import Previewer, can_preview
from cmeans.ui.player.shown import Shown
from cmeans.view.lessons.slide import experiment
from cmeans.view.projection import project

FOUR = "data=points&points=0~1~10~11~30~31&k=2&init=centers&centers="


def shown_of(run, dataset=None):
    run = experiment(run) if isinstance(run, str) else run
    dataset = dataset or run.source.load()
    return Shown(dataset, project(dataset), run, run.record(dataset))


def drag(shown, to, step=0, center=0):
    return {"kind": "drag", "run": shown.id, "step": step, "center": center, "to": to}


def ask(shown, to, step=0, center=0, decimals=None):
    return Previewer(shown, words("en"), decimals)(drag(shown, to, step, center))


@pytest.mark.parametrize("algorithm", [name for name, row in ALGORITHMS.items() if row.has_start])
@pytest.mark.parametrize("data", ["data=noise&k=5&scale=zscore", "data=one-dimension"])
def test_it_equals_fit_from_the_centers_of_any_step(algorithm, data):
    shown = shown_of(f"{data}&algorithm={algorithm}&seed=2")
    X, to = shown.dataset.X, [0.37, -0.9][: shown.dataset.d]
    for step in (0, len(shown.history) // 2, len(shown.history) - 1):
        start = np.vstack([to, shown.history[step].centers[1:]])
        expected = cmeans.fit(X, shown.experiment.k, algorithm, start, seed=2)
        found = ask(shown, to, step)
        paths = {path["id"]: path["points"] for path in found["paths"]}
        assert (found["jc"], found["labels"]) == (expected.jc, expected.labels.tolist())
        assert [paths[cluster][-1] for cluster in found["ids"]] == expected.centers.tolist()
        assert [paths[cluster][0] for cluster in range(len(start))] == start.tolist()


def test_it_keeps_the_settings_drops_later_stages_and_rounds_as_a_lesson_does():
    run = experiment("data=noise&max_iter=2").then("transfer")
    shown = shown_of(run)
    start = np.vstack([[1.234, 5.678], shown.history[-1].centers[1:]]).round(2)
    found = ask(shown, [1.234, 5.678], len(shown.history) - 1, decimals=2)
    assert found["jc"] == cmeans.fit(shown.dataset.X, init=start, max_iter=2).jc


def test_an_axis_that_is_shifted_on_screen_is_shifted_back():
    shown = shown_of("data=points&points=9000000~9000001~9000010~9000011&k=2")
    first = ask(shown, [3.0])["paths"][0]["points"]
    assert first[0] == [3.0]
    assert first[-1] in ([0.5], [10.5])


@pytest.mark.parametrize(
    ("centers", "to", "told"),
    [  # {0, 1, 10, 11} {30, 31} has J_c = 101.5, and {0, 1} {10, 11, 30, 31} has 401.5
        ("0~30", 2, ("Would end at J_c = 101.5", "the same as before", "close")),
        ("30~10", -5, ("Would end at J_c = 401.5", "296% higher than before", "higher")),
        ("-5~10", 30, ("Would end at J_c = 101.5", "75% lower than before", "lower")),
    ],
)
def test_it_says_how_the_end_compares(centers, to, told):
    found = ask(shown_of(f"{FOUR}{centers}&max_iter=1"), [to])
    assert (found["text"], found["comparison"], found["standing"]) == told


def test_an_algorithm_s_own_criterion_is_shown_and_compared():
    found = ask(shown_of(f"{FOUR}30~10&algorithm=medians&max_iter=1"), [-5])
    assert found["text"].startswith("Would end at J_L = 41 (J_c = ")  # it was 21
    assert found["comparison"] == "J_L 95% higher than before"


def test_another_number_of_clusters_is_told():
    shown = shown_of(f"{FOUR}0~30&algorithm=isodata&min_size=1&max_std=100&min_distance=0")
    assert ask(shown, [500])["text"].endswith("with 1 cluster")


def test_a_drag_that_is_not_of_this_run_has_none():
    shown = shown_of("data=blobs")
    previewer, good = Previewer(shown, words("en"), None), drag(shown, [1, 2])
    assert previewer(good)
    wrong = [{"run": "other"}, {"step": -1}, {"step": 999}, {"center": -1}, {"center": 3}]
    for change in [*wrong, {"to": []}, {"to": [1, 2, 3]}]:
        assert previewer(good | change) is None


def test_all_built_in_planes_are_offered_but_nothing_heavy(monkeypatch):
    for name in EXAMPLES.keys() - {"upload", "points"}:
        shown = shown_of(f"data={name}&algorithm=swap")
        assert can_preview(shown) == (shown.dataset.d <= 2)
    assert not can_preview(shown_of("data=noise&n=9000"))
    assert not can_preview(shown_of("data=blobs&n=4000&algorithm=swap"))
    monkeypatch.setattr(preview, "MOST_SECONDS", -1)
    assert ask(shown_of("data=noise"), [1, 2]) is None


def test_an_offer_keeps_no_table_alive_and_outlasts_built_in_data():
    built_in = shown_of("data=blobs")
    table = Dataset(built_in.dataset.raw.copy(), ("u", "v"))
    upload = shown_of(replace(built_in.experiment, source=Source("upload")), table)
    asks = [(Previewer(one, words("en"), None), drag(one, [1, 2], 3)) for one in (built_in, upload)]
    expected = ask(built_in, [1, 2], 3)
    held = [weakref.ref(array) for array in (table.raw, upload.projection.samples)]
    del built_in, table, upload
    gc.collect()
    assert [array() for array in held] == [None, None]
    assert [previewer(question) for previewer, question in asks] == [expected, None]

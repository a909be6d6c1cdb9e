"""The picks before step 0, against plain arithmetic and against how often they really fall."""

import re

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import chisquare

import cmeans
from cmeans.engine import STARTS
from cmeans.experiment import Query, from_query
from cmeans.text import words
from cmeans.view.player.spec import ShownRun, player
from cmeans.view.projection import project

PICKING = ("random", "farthest", "k-means++", "greedy-k-means++")
X = np.array([[0, 0], [0, 0], [1, 0], [3, 1], [3, 4], [9, 2], [7, 7.0]]) + 1.7e9


@pytest.mark.parametrize("init", STARTS)
@pytest.mark.parametrize("algorithm", ["batch", "fuzzy", "swap"])
def test_the_picks_are_the_starting_centers_with_the_chances_of_the_rule(algorithm, init):
    for seed in range(5):
        history = cmeans.fit(X, 4, algorithm, init, seed).then("transfer")
        picks = [pick.sample for pick in history.seeding]
        assert X[picks].tolist() == (history[0].centers.tolist() if init in PICKING else [])
        for count, pick in enumerate(history.seeding):
            squares = cdist(X, X[picks[:count]], "sqeuclidean").min(axis=1, initial=np.inf)
            rules = {"random": squares > 0, "farthest": np.arange(7) == squares.argmax()}
            weights = rules.get(init, squares) if count else np.ones(7)
            assert pick.chances == pytest.approx(weights / weights.sum())
            assert history.seeding[count - 4].chances.tolist() == pick.chances.tolist()


@pytest.mark.parametrize("init", ["random", "k-means++"])
def test_samples_are_picked_as_often_as_their_chances_say(init):
    counts, expected = np.zeros(7), np.zeros(7)
    for run in range(600):
        last = cmeans.fit(X, 3, init=init, run=run).seeding[-1]
        counts[last.sample] += 1
        expected += last.chances
    assert chisquare(counts, expected).pvalue > 0.001


def test_chances_add_up_where_squares_underflow():
    for pick in cmeans.fit([[0], [1e-200], [2e-200], [1]], 4, init="k-means++").seeding:
        assert pick.chances.sum() == pytest.approx(1)
        assert pick.chances[pick.sample] > 0


@pytest.mark.parametrize("init", PICKING[1:])
def test_the_captions_of_the_picks_give_the_true_numbers(init):
    experiment = from_query(Query({"data": "iris", "k": "5", "init": init}))
    dataset = experiment.source.load()
    history = experiment.record(dataset)
    spec = player(dataset, project(dataset), [ShownRun(experiment, history)], words("en"))
    frames, centers = spec["runs"][0]["picks"], history[0].centers
    assert [frame["step"] for frame in frames] == list(range(-6, 0))
    for count, frame in enumerate(frames[2:], 1):
        squares = cdist(dataset.X, centers[:count], "sqeuclidean").min(axis=1)
        own = squares[int(re.search(r"#(\d+)", frame["text"])[1]) - 1]
        said = re.search(r"D = ([\d.]*\d)|= ([\d.]+) / ([\d.]+) = ([\d.]+)%", frame["text"])
        true = [own, squares.sum(), 100 * own / squares.sum()]
        true = [squares.max() ** 0.5] if init == "farthest" else true
        assert [float(one) for one in said.groups() if one] == pytest.approx(true, rel=0.006)

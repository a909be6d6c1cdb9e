"""Fuzzy centers that merge: the warning, the caption, the verdict and its cure."""

import warnings

import numpy as np
import pytest
from scipy.spatial.distance import pdist

import cmeans
from cmeans.analysis import scores
from cmeans.analysis.verdict import collapse
from cmeans.data.dataset import Dataset
from cmeans.data.examples import Source
from cmeans.experiment import Experiment, PlannedStage
from cmeans.text import LANGUAGES, words
from cmeans.view.player.captions import stop_sentence
from cmeans.view.verdict import cure_of, told

pytestmark = pytest.mark.filterwarnings("error")  # the app's own runs never warn
CLASSES = np.repeat(range(5), 40)
FUZZY = Experiment(Source(), 5, (PlannedStage.of("fuzzy"),))


def wide(d, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.uniform(-1, 1, (5, d))[CLASSES] + rng.normal(size=(200, d))
    return Dataset(X, tuple(map(str, range(d))))


def judged(dataset, experiment):
    history = experiment.record(dataset)
    verdict = collapse(dataset, experiment, history)
    cure = cure_of(verdict, experiment, history, words("en"))
    return history, verdict, cure.experiment.record(dataset)


def test_python_warns_its_caller_of_merged_centers():
    X = wide(50).X
    with pytest.warns(cmeans.MergedCentersWarning, match="m nearer to 1") as caught:
        history = cmeans.fit(X, 5, "fuzzy")
        cmeans.fit(X, 5).then("fuzzy")
    assert [warning.filename for warning in caught] == [__file__] * 2
    assert history[-1].memberships == pytest.approx(0.2, abs=1e-4)
    assert history.stages[0].merged == ((0, 1, 2, 3, 4),)


@pytest.mark.parametrize("data", ["iris", "wine", "noise", "gaussians-3d", "five-points"])
def test_distinct_centers_get_no_warning(data):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for k in range(1, 6):
            cmeans.fit(cmeans.example(data), k, "fuzzy")
    assert not caught


def test_tight_clusters_beside_a_huge_one_are_not_merged():
    X = np.array([[0], [0.01], [1], [1.01], [1e4], [2e4], [3e4]])
    assert cmeans.fit(X, algorithm="fuzzy", init=X[[0, 2, 4, 5, 6]]).stages[0].merged == ()


@pytest.mark.parametrize("d", [50, 200])
@pytest.mark.parametrize(
    "before", [(), (PlannedStage.of("swap"),), (PlannedStage.of("fuzzy", max_iter=3),)]
)
def test_the_lower_m_that_is_offered_finds_the_clusters(d, before):
    dataset = wide(d)
    experiment = Experiment(Source(), 5, (*before, *FUZZY.stages), "greedy-k-means++")
    history, verdict, cured = judged(dataset, experiment)
    assert verdict.kind == "merged"
    assert "all 5 centers have merged" in stop_sentence(history, words("en"))
    assert "converged" not in stop_sentence(history, words("en"))
    assert 1 < cured.stages[-1].settings["m"] < 2
    assert scores.purity(cured.labels, CLASSES) > 0.95


@pytest.mark.parametrize("lang", LANGUAGES)
def test_partly_merged_centers_are_named_and_parted(lang):
    dataset = Source("wine", scale="zscore").load()
    history, verdict, cured = judged(dataset, FUZZY)
    distinct = len(np.unique(history.centers.round(2), axis=0))
    assert 1 < distinct == verdict.facts["count"] < 5
    assert str(distinct) in told(verdict, dataset, words(lang))["text"]
    assert ("merged" if lang == "en" else "重合") in stop_sentence(history, words(lang))
    assert pdist(cured.centers).min() > 1


def test_centers_that_start_in_one_place_need_transfers_and_not_a_lower_m():
    dataset = Source("iris").load()
    history, verdict, cured = judged(dataset, FUZZY.starting_at(dataset.X[[0, 100, 100]]))
    assert "centers 2 and 3 have merged" in stop_sentence(history, words("en"))
    assert verdict.kind == "inseparable"
    assert pdist(cured.centers).min() > 0.5

"""Each verdict on a mixture, a tree or clusters by density is true, and its cure cures."""

from urllib.parse import parse_qsl

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from sklearn.cluster import DBSCAN
from sklearn.metrics import adjusted_rand_score

from cmeans.analysis.aims import classes, judge_of
from cmeans.analysis.pausing import never
from cmeans.experiment import Experiment, Query, from_query
from cmeans.experiment.link import to_query
from cmeans.text import words
from cmeans.view.verdict import cure_of, told

EN = words("en")


class Judged:
    def __init__(self, link, against_classes=False):
        experiment = from_query(query := Query(dict(parse_qsl(link))))
        assert not query.problems
        self.dataset = dataset = experiment.source.load()
        self.history = history = experiment.record(dataset)
        if against_classes:
            self.found = classes.with_cure(classes.missed(dataset, history), dataset, never)
        else:
            self.found = judge_of(history)[0](dataset, experiment, history, never)
        self.said = told(self.found, dataset, EN)["text"]
        assert len(self.said) <= 180 and told(self.found, dataset, words("zh"))["text"] != self.said
        self.cured = None
        if cure := cure_of(self.found, experiment, history, EN):
            self.cure, again = (
                cure.label,
                Experiment(**vars(cure.experiment) | {"source": experiment.source}),
            )
            self.cured = from_query(Query(to_query(again))).record(dataset)  # as its link would

    def finds_classes(self):
        return adjusted_rand_score(self.dataset.classes, self.cured.labels) > 0.9


def test_a_component_on_a_plane_is_named():
    run = Judged("data=gaussians-3d&algorithm=mixture&k=3&init=ward")
    flat = run.history.labels[run.dataset.classes == 1][0]
    assert f"Component {flat + 1} has collapsed onto a plane" in run.said
    assert run.found.center == flat and np.linalg.eigvalsh(run.cured.covariances).min() > 0.1


def test_a_poorer_mixture_is_told_what_another_start_reaches():
    run = Judged("data=grid&algorithm=mixture")
    assert (
        f"{run.history.criterion:.0f} here, and another start reaches {run.cured.criterion:.0f}"
        in run.said
    )
    assert run.cured.criterion < run.history.criterion - 0.01 * run.dataset.n
    assert Judged("data=stretched&algorithm=mixture").found.kind == "likeliest"


def test_a_mixture_that_was_cut_short_goes_on_where_it_stopped():
    run = Judged("data=iris&algorithm=mixture&max_iter=3")
    assert run.found.kind == "cut_short" and run.cured.stop_reason == "converged"
    assert run.cured.criteria[1:7].tolist() == run.history.criteria[1:].tolist()


def test_components_that_start_in_one_place_are_copies():
    run = Judged("data=blobs&algorithm=mixture&init=centers&centers=0_0~0_0~5_5")
    assert "3 components have merged into 2" in run.said and run.finds_classes()


@pytest.mark.parametrize(("way", "kind"), [("single", "chained"), ("average", "strays")])
def test_tiny_clusters_are_cured_by_wards_linkage(way, kind):
    run = Judged(f"data=wine&scale=zscore&algorithm=hierarchical&linkage={way}")
    assert run.found.kind == kind and f"{run.history[-1].sizes.max()} of the 178" in run.said
    assert run.history[-1].sizes.min() <= 5 and run.cured[-1].sizes.min() > 40


def test_the_largest_gap_suggests_another_k():
    run = Judged("data=gaussians-3d&algorithm=hierarchical")
    low, high = linkage(run.dataset.X, "ward")[-3:-1, 2]
    assert f"from {low:.4g} to {high:.4g}, suggests k = 3" in run.said and run.finds_classes()


def test_wards_result_is_held_against_k_means_from_it_and_no_other_linkage_is():
    run = Judged("data=iris&algorithm=hierarchical")
    assert "from 79.3 to 78.85" in run.said and run.cured.jc == pytest.approx(78.8514, abs=1e-4)
    assert "would move no sample" in Judged("data=blobs&algorithm=hierarchical").said
    rings = Judged("data=rings&algorithm=hierarchical&linkage=single")
    assert "J_c" not in rings.said and rings.cured is None


@pytest.mark.parametrize(
    ("eps", "kind"), [(0.01, "all_noise"), (0.2, "much_noise"), (0.35, "dense"), (9, "one_cluster")]
)
def test_an_evident_radius_is_offered(eps, kind):
    run = Judged(f"data=moons&algorithm=dbscan&eps={eps}")
    assert run.found.kind == kind and run.finds_classes()
    assert run.cure == f"Run with ε = {run.cured.stages[0].settings['eps']}"
    for end in ("low", "high"):
        assert DBSCAN(run.found.facts[end]).fit(run.dataset.X).labels_.max() == 1


def test_no_radius_is_offered_where_none_is_better():
    run = Judged("data=blobs&outliers=9&algorithm=dbscan&eps=1")
    noise = np.mean(DBSCAN(1).fit(run.dataset.X).labels_ < 0)
    assert "3 clusters" in run.said and f"{noise:.0%} of the samples" in run.said
    others = ("data=noise&eps=2", "data=five-points&min_samples=6")
    runs = [run, *(Judged(f"{link}&algorithm=dbscan") for link in others)]
    assert [one.found.kind for one in runs] == ["dense", "one_cluster", "too_few_samples"]
    assert [one.cured for one in runs] == [None] * 3


def test_medians_lower_what_means_leave():
    run = Judged("data=blobs&algorithm=medians&center=mean")
    assert f"from {run.history.criterion:.4g} to {run.cured.criterion:.4g}" in run.said
    assert run.cured.criterion < run.history.criterion


@pytest.mark.parametrize(
    ("data", "cure"), [("stretched", "mixture"), ("moons", "dbscan"), ("rings", "dbscan")]
)
def test_missed_classes_lead_to_the_algorithm_that_finds_them(data, cure):
    run = Judged(f"data={data}&algorithm=swap", against_classes=True)
    assert run.cured.algorithm == cure and run.finds_classes()


def test_no_algorithm_is_offered_where_none_finds_them():
    run = Judged("data=blobs&spread=4&algorithm=swap", against_classes=True)
    assert run.found.kind == "not_classes" and run.cured is None


def test_a_cut_between_equal_merges_is_called_a_tie():
    link = "data=points&algorithm=hierarchical&linkage=single&k=2&points=0~1~2~3~"
    assert "would be as right" in Judged(link + "4").said
    assert "would be as right" not in Judged(link + "4.2").said

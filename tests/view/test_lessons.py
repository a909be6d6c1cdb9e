"""What the lessons say is true. Numbers in braces are computed; the rest are asserted here."""

import base64
import json
import math
import re
import zlib
from functools import cache
from itertools import pairwise, product
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score

from cmeans.analysis.best import best_found
from cmeans.analysis.scores import centroid_index, class_means, confusion
from cmeans.engine import fit, helpful_transfer, partition_key, restarts, transfer_costs
from cmeans.experiment import Query, from_query, to_query
from cmeans.text import LANGUAGES, catalog, words
from cmeans.view.lessons import LESSONS, PLACES, Place, lesson_spec
from cmeans.view.lessons.basics import partitions
from cmeans.view.lessons.failures import PROLINE
from cmeans.view.lessons.many_starts import NEAR
from cmeans.view.lessons.offline import lessons_file
from cmeans.view.lessons.slide import trial
from cmeans.view.packing import pack
from cmeans.view.projection import project

NAMED = {place.name: place for place in PLACES}
YEAR = 365.25 * 86_400


@cache
def slide(name, lang="en"):
    return NAMED[name].slide(words(lang))


def runs(name, answer):
    """A slide's runs. The test that takes them shows that `answer` is the right choice."""
    right = catalog("en")[f"lessons.{name}.{slide(name).right}"]
    assert answer in right
    return slide(name).trials


def missed(run, centers=None):
    """How many true groups have no center."""
    truth = class_means(run.dataset.X, run.dataset.classes)
    return centroid_index(run.history.centers if centers is None else centers, truth)


def squared(run, step):
    """n × k squared distances to the centers of a step."""
    return np.square(run.dataset.X[:, None] - run.history[step].centers).sum(axis=2)


def start_groups(run):
    return run.dataset.classes[squared(run, 0).argmin(axis=0)].tolist()


def makeup(run):
    """clusters × classes, at the end."""
    classes = run.dataset.classes
    return confusion(run.history.labels, classes, run.history.k, classes.max() + 1)


def members(run, step, cluster):
    return [run.dataset.name(i) for i in np.flatnonzero(run.history[step].labels == cluster)]


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("name", NAMED)
def test_every_slide_is_complete(name, lang):
    made = slide(name, lang)
    spec = lesson_spec(NAMED[name], made, project(made.trials[0].dataset, made.axes), words(lang))
    lesson = spec["lesson"]
    assert pack(spec)
    assert [choice["right"] for choice in lesson["choices"]].count(True) == (made.moved is None)
    assert 0 <= made.opens <= made.hold <= made.last
    # The browser counts on a frame for every step.
    assert all(len(run["frames"]) == run["steps"] for run in spec["runs"])
    for each in made.trials:
        assert each.dataset.fingerprint == made.trials[0].dataset.fingerprint
        assert each.history.stop_reason in ("converged", "tol")
        assert from_query(Query(to_query(each.experiment))) == each.experiment


def test_both_languages_write_the_same_digits():
    """So a number that is checked here in English is right in Chinese too."""

    def digits(text):
        return {found for found in re.findall(r"\d+(?:\.\d+)?", text) if float(found) > 1}

    english, chinese = catalog("en"), catalog("zh")
    keys = [key for key in english if key.startswith("lessons.")]
    assert [key for key in keys if digits(english[key]) != digits(chinese[key])] == []


def test_the_lecture_plan_links_to_every_lesson():
    plan = (Path(__file__).parents[2] / "docs" / "lecture.md").read_text("utf-8")
    links = [urlsplit(link) for link in re.findall(r"\]\((/lessons\?[^)]+)\)", plan)]
    queries = [dict(parse_qsl(link.query)) for link in links]
    places = {Place(int(query["lesson"]), int(query.get("part", 1))) for query in queries}
    assert places <= set(PLACES)
    assert {place.lesson for place in places} == set(range(len(LESSONS)))
    for link in re.findall(r"\]\(/(?:compare)?\?([^)]+)\)", plan):
        query = Query(dict(parse_qsl(link)))
        assert query.given.items() <= to_query(from_query(query)).items()
    spans = [tuple(map(int, pair)) for pair in re.findall(r"^\| (\d+)–(\d+) ", plan, re.MULTILINE)]
    assert (spans[0][0], spans[-1][1]) == (0, 50)
    assert all(first[1] == second[0] for first, second in pairwise(spans))


def test_clustering_finds_the_groups_but_not_their_names():
    (run,) = runs("no_labels", "no names")
    assert run.purity == 1
    assert (run.history.labels != run.dataset.classes).any()


def test_the_partitions_are_too_many_to_try():
    runs("ingredients", "age of the universe")
    labelings = [each for each in product(range(3), repeat=7) if len(set(each)) == 3]
    assert partitions(7, 3) == len(labelings) / math.factorial(3)
    assert partitions(150, 3) == (3**150 - 3 * 2**150 + 3) // 6
    assert partitions(150, 3) / 1e9 > 14e9 * YEAR
    assert 2 < partitions(25, 3) / 1e9 / 60 < 10
    assert 2 < partitions(37, 3) / 1e9 / YEAR < 10
    assert partitions(38, 3) / partitions(37, 3) == pytest.approx(3, rel=1e-3)


def test_the_second_start_ends_in_a_local_optimum():
    good, poor = runs("two_starts", "much worse")
    assert good.purity == 1
    assert poor.history.jc > 3 * good.history.jc
    assert sorted((makeup(poor) > 0).sum(axis=1)) == [1, 1, 2]
    assert sorted((makeup(poor) > 0).sum(axis=0)) == [1, 1, 2]


def test_k_means_is_the_batch_method():
    (run,) = runs("notation", "One")
    peer = KMeans(3, init=run.history[0].centers, n_init=1, tol=0).fit(run.dataset.X)
    assert peer.labels_.tolist() == run.history.labels.tolist()
    assert peer.inertia_ == pytest.approx(run.history.jc)


def test_the_first_iteration_on_the_twenty_points():
    (run,) = runs("assign", "2 samples")
    runs("update", "short of the upper group")
    X, mean = run.dataset.X, run.history[2].centers[1]
    assert run.history[0].centers.tolist() == [[0, 0], [1, 0]] == X[:2].tolist()
    assert members(run, 1, 0) == ["x1", "x3"]
    upper = X[:, 0] > 5
    assert (len(X), (~upper).sum()) == (20, 8)
    assert np.bincount(upper[run.history[1].labels == 1]).tolist() == [6, 12]
    assert (mean < X[upper].min(axis=0)).all()
    assert np.linalg.norm(X[upper] - mean, axis=1).min() < 1


def test_only_an_update_lengthens_a_line_and_the_sum_still_falls():
    (run,) = runs("never_rises", "an update can")
    steps = run.history[2:]
    lines = [squared(run, step.index)[range(20), step.labels] for step in steps]
    grown = {
        step.phase: (now > was + 1e-9)
        for step, was, now in zip(steps[1:3], lines, lines[1:], strict=False)
    }
    assert not grown["assign"].any()
    assert grown["update"][0]
    assert members(run, -1, 0)[0] == "x1"
    assert (np.diff([each.sum() for each in lines]) <= 1e-9).all()


def test_the_tables_of_u_and_p():
    (run,) = runs("matrix_u", "{n}")
    runs("matrix_p", "Only P")
    before, after = run.history[1:3]
    U = np.eye(4)[squared(run, 0).argmin(axis=1)].T
    table = slide("matrix_u").proof
    columns = [int(name[1:]) - 1 for name in table["head"][1:-1]]
    shown = np.array([row[1:] for row in table["rows"]], float)
    assert shown.tolist() == np.column_stack([U[:, columns], U.sum(axis=1)]).tolist()
    assert (before.labels == after.labels).all()
    cells = [row[2].strip("()").replace("−", "-") for row in slide("matrix_p").proof["rows"]]
    P = U @ run.dataset.X / U.sum(axis=1, keepdims=True)
    assert np.array([cell.split(",") for cell in cells], float) == pytest.approx(P, abs=0.005)


def test_the_threshold_stops_early_and_going_on_reaches_the_true_end():
    (run,) = runs("threshold", "visibly")
    facts, whole = slide("threshold").facts, fit(run.dataset.X, init=run.history[0].centers)
    assert [stage.stop_reason for stage in run.history.stages] == ["tol", "converged"]
    assert (run.history.labels == whole.labels).all()
    assert facts["changed"] >= 20
    assert facts["early"] > 1.1 * facts["final"]
    assert float(facts["typical"].rstrip("%")) < 1


def test_the_spare_center_cuts_one_cloud_and_lowers_the_criterion():
    (run,) = runs("spare_center", "cuts a cloud")
    three, four = runs("three_or_four", "k = 4")
    X, classes, sizes = run.dataset.X, run.dataset.classes, run.history[-1].sizes
    assert [np.linalg.matrix_rank(np.cov(X[classes == c].T)) for c in range(3)] == [3, 2, 3]
    clouds = makeup(run).argmax(axis=1)
    assert sorted(np.bincount(clouds)) == [1, 1, 2]
    assert len(set(clouds[np.argsort(sizes)[:2]])) == 1
    assert (three.history.k, four.history.k, missed(three)) == (3, 4, 0)
    assert four.history.jc < three.history.jc


def test_a_center_crosses_a_gap_only_with_members_beyond_it():
    trapped, free = runs("bad_start", "center 1 in a group")
    lower = class_means(free.dataset.X, free.dataset.classes)[:, 1].argmin()
    above = free.dataset.classes != lower
    assert (trapped.history[0].centers[1:] == free.history[0].centers[1:]).all()
    assert start_groups(free)[1:] == [lower, lower]
    assert all((step.labels[above] == 0).all() for step in trapped.history[1:])
    assert (free.history[1].labels[above] == 1).any()
    assert (missed(trapped), free.purity) == (1, 1)


@pytest.mark.parametrize(
    ("centers", "outcome", "lost"),
    [
        (((-3, 4), (3, 4), (-3, -3), (4, -4)), "whole", 0),
        (((0, 4), (3, -4), (4, -4), (-3, -3)), "broken", 1),  # as the hint says
        (((0, 4), (3, -4), (-3, -3), (-9, -9)), "empty", 1),  # and as the second hint says
        (((0, 0), (0, 0), (0, 0), (0, 0)), None, None),
    ],
)
def test_a_start_of_ones_own_is_judged_by_what_it_finds(centers, outcome, lost):
    assert slide("break_it").facts["outcome"].key == "lessons.break_it.whole"
    moved = slide("break_it").moved(centers)
    (run,) = moved.trials
    said = moved.facts["outcome"].key.rpartition(".")[2]
    assert run.history[0].centers == pytest.approx(np.array(centers))
    assert (said == "whole") == (run.purity == 1)
    assert outcome is None or (said, missed(run)) == (outcome, lost)


def test_of_the_recorded_tries_the_huddled_one_recovers():
    recorded = slide("break_it").stand_in()
    huddled, spread = recorded.trials
    assert catalog("en")[f"lessons.broken_for_you.{recorded.right}"] == "Only the spread start"
    assert len(set(start_groups(huddled))) == 1
    assert (missed(huddled), missed(spread)) == (0, 1)
    assert (makeup(spread)[0] > 35).sum() == 2
    assert spread.history.centers[0, 1] > 3
    assert start_groups(spread)[1] == start_groups(spread)[2]


def test_the_file_holds_every_slide_and_none_that_needs_python():
    page = lessons_file(words("en"), bool).decode()
    course = unpacked(re.search('data-spec="([^"]+)"', page)[1])
    slides = [unpacked(one["packed"]["bytes"]) for one in course["slides"]]
    assert [one["lesson"]["at"] for one in slides] == list(range(len(PLACES)))
    for one in slides:
        assert not one["movable"]
        assert sum(choice["right"] for choice in one["lesson"]["choices"]) == 1


def unpacked(text):
    return json.loads(zlib.decompress(base64.b64decode(text)))


def test_the_middle_cluster_empties():
    (run,) = runs("empty_cluster", "None")
    assert run.dataset.X.ravel().tolist() == [2, 3, 7, 8]
    assert run.history[0].centers.ravel().tolist() == [0, 5, 10]
    assert members(run, 2, 1) == ["3", "7"]
    assert run.history[3].labels.tolist() == [0, 0, 2, 2]
    assert run.history.centers[1] == 5


def test_a_tie_decides_the_result():
    first, second = runs("tie", "for good")
    assert first.dataset.X.ravel().tolist() == [0, 4, 8, 9]
    assert [run.history[0].centers.ravel().tolist() for run in (first, second)] == [[0, 8], [8, 0]]
    assert (members(first, -1, 0), members(second, -1, 0)) == (["0", "4"], ["4", "8", "9"])
    assert (first.history.jc, second.history.jc) == pytest.approx((8.5, 14))


def test_a_move_draws_one_center_and_frees_another():
    (run,) = runs("one_move", "Centers {target} and {source}")
    visit = run.history[3].event
    change = (squared(run, 3) - squared(run, 2))[visit.sample]
    assert run.history.phases[:4].tolist() == ["start", "assign", "update", "move"]
    assert change[visit.target] < 0 < change[visit.source]
    assert change[2] == 0


def test_the_order_decides_and_no_tie_does():
    down, up = runs("order", "miss the groups")
    assert (down.history[0].centers == up.history[0].centers).all()
    assert down.history.jc == pytest.approx(best_found(down.dataset.X, 3).jc)
    assert down.history[-1].sizes.tolist() == [3, 3, 3]
    assert up.history.jc > 5 * down.history.jc
    shaken = down.dataset.X + np.random.default_rng(0).normal(0, 1e-6, (20, 9, 2))
    for X, (run, order) in product(shaken, [(down, "rows"), (up, "reversed")]):
        assert (fit(X, 3, "sequential", "first", order=order).labels == run.history.labels).all()


def test_a_transfer_to_the_farther_center_pays():
    (run,) = runs("stuck", "about a quarter")
    facts, X = slide("stuck").facts, run.dataset.X
    assert run.history.stages[0].stop_reason == "converged"
    assert members(run, run.handover, 0) == ["x1", "x5"]
    assert squared(run, run.handover)[0].tolist() == [facts["near"], facts["far"]] == [6.25, 8]
    assert members(run, run.handover + 1, 0) == ["x5"]
    assert np.square(X[:4] - X[:4].mean(axis=0)).sum() == pytest.approx(facts["after"])
    assert facts["after"] / facts["before"] == pytest.approx(0.75, abs=0.01)
    assert facts["before"] - facts["after"] == pytest.approx(facts["stay"] - facts["go"])


def test_one_more_transfer_ends_where_batch_has_nothing_to_do():
    (run,) = runs("next_transfer", "x4")
    X, held = run.dataset.X, run.history[slide("next_transfer").hold]
    assert X[[1, 4, 3]].tolist() == [[0, 0], [5, 2], [5, 0]]
    costs = transfer_costs(X, held.labels, 2)
    assert np.flatnonzero(costs[:4, 0] < costs[:4, 1]).tolist() == [3]
    assert members(run, -1, 0) == ["x4", "x5"]
    assert (run.history.phases[held.index + 1 :] == "move").sum() == 1
    assert run.history.then("batch").jc == pytest.approx(run.history.jc)


def test_iris_ends_at_both_accuracies():
    good, poor = runs("iris", "Start 2")
    assert (good.accuracy, poor.accuracy) == ("89.33%", "66.67%")
    assert [start_groups(run).count(0) for run in (good, poor)] == [1, 2]
    assert np.bincount(good.dataset.classes).tolist() == [50, 50, 50]
    assert makeup(poor).argmax(axis=1).tolist().count(0) == 2
    assert 150 - makeup(poor).max(axis=1).sum() == 50


def test_transfer_reaches_the_best_more_often_and_is_stuck_as_often():
    (run,) = runs("stuck_less", "About as often")
    facts = slide("stuck_less").facts
    # The shares over all 551,300 starts.
    known = {"batch_best": 40.0, "batch_poor": 20.5, "transfer_best": 80.4, "transfer_poor": 19.6}
    measured = {name: float(facts[name].rstrip("%")) for name in known}
    assert measured == pytest.approx(known, abs=1)
    assert (facts["good"], facts["near"], facts["poor"]) == ("89.33%", "88.67%", "66.67%")
    assert (run.history.phases == "move").sum() == 1
    assert helpful_transfer(run.dataset.X, run.history.labels, 3) is None
    near = trial("data=iris&seed=0"), trial("data=iris&seed=0&then=transfer")
    assert [each.accuracy for each in near] == [facts["near"], facts["good"]]


def test_few_random_starts_find_the_grid():
    (run,) = runs("random_starts", "A few in a hundred")
    made, many = slide("random_starts"), restarts(run.dataset.X, 16, 1000)
    hits = [i for i in range(1000) if missed(run, many.history(i).centers) == 0]
    assert len(hits) == made.facts["hits"] == made.proof["data"][0]["y"][0]
    assert 10 < len(hits) < 50
    assert len(set(start_groups(run))) < 16
    blobs = trial("data=blobs")
    assert (restarts(blobs.dataset.X, 3, 1000).jc < NEAR * blobs.history.jc).mean() > 0.6


def test_spread_out_starts_find_it_more_often():
    (run,) = runs("spread_out", "one time in four")
    shares = slide("spread_out").proof["data"][0]["x"]
    assert shares == sorted(shares)
    assert shares[1] == pytest.approx(0.25, abs=0.03)
    assert missed(run) == 1
    stray = trial("data=grid&outliers=1&init=farthest")
    assert stray.history[0].centers[1] == pytest.approx(stray.dataset.X[-1])


def test_two_swaps_repair_the_grid():
    (run,) = runs("repair", "2")
    table = confusion(run.history[run.handover].labels, run.dataset.classes, 16, 16)
    assert sorted((table > 3).sum(axis=0))[-2:] == [1, 3]
    assert sorted((table > 3).sum(axis=1))[-3:] == [1, 2, 2]
    assert (run.history.phases == "swap").sum() == 2
    assert missed(run) == 0


def test_a_stray_takes_a_mean_and_not_a_median():
    means, medians = runs("outlier", "Only the medians")
    assert members(means, 1, 1) == members(medians, -1, 1) == ["7", "8", "9", "26"]
    assert members(means, -1, 1) == ["26"]
    assert slide("outlier").facts == {"mean": 12.5, "median": 8.5}
    assert (means.history.centers[1], medians.history.centers[1]) == (26, 8.5)


def test_proline_alone_decides_until_the_wines_are_scaled():
    (raw,), (scaled,) = runs("units", "One"), runs("z_scores", "Above 95%")
    assert raw.dataset.features[PROLINE] == "Proline"
    alone = fit(raw.dataset.X[:, [PROLINE]], init=raw.history[0].centers[:, [PROLINE]])
    assert partition_key(alone.labels) == partition_key(raw.history.labels)
    assert scaled.purity > 0.95
    for run in (raw, scaled):  # so the scale makes the difference, and not the start
        assert run.history.jc == pytest.approx(best_found(run.dataset.X, 3).jc)


def test_no_straight_border_separates_the_moons():
    from scipy.optimize import linprog

    (run,) = runs("moons", "no start at all")
    X, classes = run.dataset.X, run.dataset.classes
    sides = (2 * classes - 1)[:, None] * np.column_stack([X, np.ones(len(X))])
    assert linprog([0, 0, 0], -sides, -np.ones(len(X)), bounds=(None, None)).status == 2
    assert run.history[0].centers == pytest.approx(class_means(X, classes), abs=0.005)
    assert (run.history[1].labels != classes).sum() > 20
    assert slide("moons").facts["true"] > 1.2 * run.history.jc


def ringed(name):
    """The k that a slide's chart marks as its measure's choice."""
    return slide(name).proof["data"][1]["x"]


def test_the_criterion_falls_with_k_and_bends_at_the_truth():
    (run,) = runs("lowest", "the largest")
    curve = slide("lowest").proof["data"][0]
    assert (np.diff(curve["y"]) < 0).all()
    assert ringed("lowest") == [run.history.k] == [len(run.dataset.class_names)]
    assert slide("lowest").facts["true"] == pytest.approx(run.history.jc)


def test_the_silhouette_sees_two_clusters_in_iris():
    (run,) = runs("silhouette", "k = 2")
    X, facts = run.dataset.X, slide("silhouette").facts
    peers = [
        silhouette_score(X, KMeans(k, n_init=20, random_state=0).fit_predict(X)) for k in (2, 3)
    ]
    assert [facts["two"], facts["three"]] == [f"{score:.2f}" for score in peers]
    assert ringed("silhouette") == [2]


def test_noise_is_cut_into_tidy_clusters_that_the_gap_rejects():
    (run,) = runs("noise", "no groups at all")
    sizes = run.history[-1].sizes
    assert len(sizes) == 4
    assert sizes.max() < 1.5 * sizes.min()
    assert float(slide("noise").facts["fall"].rstrip("%")) == pytest.approx(75, abs=3)
    assert ringed("noise") == [1]

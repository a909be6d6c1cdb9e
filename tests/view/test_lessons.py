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
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import cdist, pdist
from scipy.stats import multivariate_normal
from sklearn.cluster import DBSCAN, KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.metrics.cluster import contingency_matrix
from sklearn.mixture import GaussianMixture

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

CURES = {"outlier": "core_and_border", "units": "z_scores", "moons": "waves"}
NAMED = {place.name: place for place in PLACES}
PLAN = (Path(__file__).parents[2] / "docs" / "lecture.md").read_text("utf-8")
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
    framed = {frame["step"] for run in spec["runs"] for frame in run["frames"]}
    assert {made.opens, made.hold, min(made.hold + 1, made.last), made.last} <= set(made.steps)
    assert set(made.steps) <= framed
    for each in made.trials:
        assert each.dataset.fingerprint == made.trials[0].dataset.fingerprint
        assert each.history.stop_reason in ("converged", "tol")
        assert from_query(Query(to_query(each.experiment))) == each.experiment


def test_released_links_keep_their_slides():
    released = """no_labels ingredients two_starts notation | assign update never_rises
        | matrix_u matrix_p threshold | spare_center three_or_four
        | bad_start break_it empty_cluster tie | one_move order | stuck next_transfer
        | iris stuck_less | random_starts spread_out repair | outlier units z_scores moons
        | lowest silhouette noise | palette more_colors digits | shares ellipses trapped_too
        | nearest_pair chains no_way_back | core_and_border waves one_radius"""
    for lesson, names in enumerate(released.split("|")):
        for part, name in enumerate(names.split(), 1):
            assert Place(lesson, part).name == name


def test_both_languages_write_the_same_digits():
    """So a number that is checked here in English is right in Chinese too."""

    def digits(text):
        return {found for found in re.findall(r"\d+(?:\.\d+)?", text) if float(found) > 1}

    english, chinese = catalog("en"), catalog("zh")
    keys = [key for key in english if key.startswith("lessons.")]
    assert [key for key in keys if digits(english[key]) != digits(chinese[key])] == []


def test_the_lecture_plan_links_to_every_lesson():
    links = [urlsplit(link) for link in re.findall(r"\]\((/lessons\?[^)]+)\)", PLAN)]
    queries = [dict(parse_qsl(link.query)) for link in links]
    places = {Place(int(query["lesson"]), int(query.get("part", 1))) for query in queries}
    assert places <= set(PLACES)
    assert {place.lesson for place in places} == set(range(len(LESSONS)))
    for link in re.findall(r"\]\(/(?:compare)?\?([^)]+)\)", PLAN):
        query = Query(dict(parse_qsl(link)))
        assert query.given.items() <= to_query(from_query(query)).items()


def test_each_class_of_the_plan_has_the_time_for_its_questions():
    asked = []
    for table in re.findall(r"(?:^\| \d+–.*\n)+", PLAN, re.MULTILINE):
        rows = re.findall(r"(\d+)–(\d+) \|.*?lesson=(\d+).*?\| ([\d, ]+) \|", table)
        assert len(rows) == table.count("\n")
        assert (rows[0][0], int(rows[-1][1]) <= 50) == ("0", True)
        assert all(first[1] == second[0] for first, second in pairwise(rows))
        asked.append([])
        for begin, end, lesson, parts in rows:
            places = [Place(int(lesson), int(part)) for part in parts.split(",")]
            assert int(end) - int(begin) >= 2.5 * len(places)
            asked[-1] += places
    first, second, short = map(set, asked)
    assert not first & second
    assert short <= first | second <= set(PLACES)
    assert f"{len(PLACES)} slides" in PLAN
    assert f"other {len(PLACES) - len(first | second)} slides" in PLAN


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
    cures = {one["lesson"]["at"]: one["lesson"]["cure"] for one in slides}
    assert {PLACES[at].name: PLACES[to["slide"]].name for at, to in cures.items() if to} == CURES
    assert len(page.encode()) < 4.5e6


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


def same(first, second):
    return adjusted_rand_score(first, second) == 1


def peer_k_means(run, step=0, agreeing=1):
    """scikit-learn from the centers of a step, which must end where the run does."""
    centers = run.history[step].centers
    peer = KMeans(len(centers), init=centers, n_init=1, tol=0).fit(run.dataset.X)
    assert (peer.labels_ == run.history.labels).mean() >= agreeing
    return peer


def peer_mixture(run, step=0, **settings):
    X, means = run.dataset.X, run.history[step].centers
    (k, d), variance = means.shape, squared(run, step).min(axis=1).mean() / X.shape[1]
    start = {"means_init": means, "precisions_init": [np.eye(d) / variance] * k}
    settings = {"tol": 1e-6, "max_iter": 300} | settings
    return GaussianMixture(k, weights_init=[1 / k] * k, **start, **settings).fit(X)


def peer_dbscan(run):
    peer = DBSCAN(**run.history.stages[0].settings).fit(run.dataset.X)
    assert peer.labels_.tolist() == run.history.labels.tolist()
    return peer


def cut(X, method, k):
    return fcluster(linkage(X, method), k, "maxclust")


def scatter(X, labels):
    return sum(X[labels == j].var(axis=0).sum() * (labels == j).sum() for j in set(labels))


@pytest.mark.parametrize(("failure", "cure"), CURES.items())
def test_a_failure_leads_to_a_run_that_cures_it_on_the_same_data(failure, cure):
    failed, (cured,) = slide(failure).trials[0], slide(cure).trials
    assert slide(failure).cure.__name__ == cure
    assert (failed.dataset.raw == cured.dataset.raw).all()
    truth = [0, 0, 0, 1, 1, 1, -1] if failure == "outlier" else failed.dataset.classes
    before, after = (adjusted_rand_score(truth, run.history.labels) for run in (failed, cured))
    assert before < 0.5 < 0.89 < after


def test_the_palette_has_no_red_and_several_pale_colors():
    (run,) = runs("palette", "None")
    X, peer, facts = run.dataset.X, peer_k_means(run), slide("palette").facts
    centers, is_red = peer.cluster_centers_, X[:, 0] > X[:, 1] + 50
    assert (centers[:, 0] < centers[:, 1] + 20).all()
    assert facts["red"] == f"{is_red.mean():.0%}"
    assert 0.01 < is_red.mean() < 0.05
    paints = centers[peer.labels_[is_red]]
    is_brown = (np.diff(paints) < 0).all(axis=1) & (paints[:, 0] < 160)
    is_gray = np.ptp(paints, axis=1) < 30
    assert is_brown.mean() > 0.5 and (is_brown | is_gray).all()
    pale = centers[centers.min(axis=1) > 170]
    assert (len(pale), facts["pale"]) == (facts["sky"], f"{(X > 170).all(axis=1).mean():.0%}")
    assert len(pale) > 1
    assert np.ptp(pale, axis=0).max() < 50
    others = restarts(X, len(centers), 50, keep_centers=True)
    assert all((ends[:, 0] < ends[:, 1] + 20).all() for ends in others.centers)
    assert run.history.jc < 1.001 * others.jc.min()


def test_four_times_the_colors_take_twice_the_room():
    few, many = runs("more_colors", "Twice")
    # Whole numbers have ties, which scikit-learn leaves to rounding.
    peers = [peer_k_means(run, agreeing=0.98) for run in (few, many)]
    facts = slide("more_colors").facts
    assert [len(set(peer.labels_)) for peer in peers] == [2 ** facts["few"], 2 ** facts["many"]]
    assert (few.history.k, many.history.k) == (4, 16)
    assert (facts["small"], facts["large"]) == (f"{2 / 24:.1%}", f"{4 / 24:.1%}")
    assert peers[1].inertia_ < peers[0].inertia_


def test_the_centers_miss_a_digit_and_score_better_than_the_digits():
    (run,) = runs("digits", "not all ten")
    X, classes, facts = run.dataset.X, run.dataset.classes, slide("digits").facts
    peer = peer_k_means(run)
    table = contingency_matrix(classes, peer.labels_)
    led = np.bincount(table.argmax(axis=0), minlength=10)
    assert (led[facts["twice"]], led[facts["never"]], (led == 1).sum()) == (2, 0, 8)
    assert facts["accuracy"] == f"{table.max(axis=0).sum() / len(X):.2%}"
    assert [facts["true"], facts["found"]] == pytest.approx([scatter(X, classes), peer.inertia_])
    assert facts["found"] < facts["true"]
    assert run.experiment.start_name == "partition"
    contrasts = [run.history[step].centers.std(axis=1).mean() for step in (0, 2, -1)]
    assert contrasts == sorted(contrasts)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_every_sample_counts_in_a_mean_by_its_chance():
    (run,) = runs("shares", "All {n}")
    X, facts, variance = run.dataset.X, slide("shares").facts, squared(run, 0).min(1).mean() / 2
    chances = np.array([multivariate_normal(z, variance).pdf(X) for z in run.history[0].centers])
    pulls, is_own = chances[0] / chances.sum(axis=0), chances.argmax(axis=0) == 0
    assert pulls.min() > 0
    assert (facts["own"], facts["others"]) == (is_own.sum(), f"{pulls @ ~is_own / pulls.sum():.0%}")
    assert run.history[2].centers[0] == pytest.approx(np.average(X, 0, pulls))
    assert run.history[2].centers == pytest.approx(peer_mixture(run, max_iter=1).means_)


def test_em_finds_the_bands_that_k_means_cut_though_the_criterion_rises():
    (run,) = runs("ellipses", "three bands")
    X, classes, facts = run.dataset.X, run.dataset.classes, slide("ellipses").facts
    before, peer = run.history[run.handover].labels, peer_mixture(run, run.handover)
    assert run.history.stages[0].stop_reason == "converged"
    assert adjusted_rand_score(classes, before) < 0.2
    assert adjusted_rand_score(before, run.history[run.handover + 3].labels) > 0.7
    assert same(classes, peer.predict(X))
    assert same(classes, run.history.labels)
    assert facts["iterations"] == peer.n_iter_
    assert facts["before"] == pytest.approx(scatter(X, before))
    assert facts["after"] == pytest.approx(scatter(X, classes), rel=1e-3)
    assert facts["after"] > 1.5 * facts["before"]


def test_the_start_that_trapped_k_means_traps_em():
    good, poor = runs("trapped_too", "trapped as well")
    X, classes, facts = good.dataset.X, good.dataset.classes, slide("trapped_too").facts
    for run, earlier in zip((good, poor), slide("two_starts").trials, strict=True):
        assert (run.history[0].centers == earlier.history[0].centers).all()
        assert (np.diff([step.criterion for step in run.history[2::2]]) < 0).all()
    found, trapped = peer_mixture(good), peer_mixture(poor)
    scores = [-len(X) * peer.score(X) for peer in (found, trapped)]
    assert [facts["good"], facts["poor"]] == pytest.approx(scores, abs=0.01)
    assert scores[0] < scores[1]
    assert same(classes, found.predict(X))
    assert sorted((contingency_matrix(classes, trapped.predict(X)) > 0).sum(axis=0)) == [1, 1, 2]


def test_single_linkage_merges_by_the_nearest_members_and_not_the_means():
    (run,) = runs("nearest_pair", "A1 and A3")
    X, facts = run.dataset.X, slide("nearest_pair").facts
    row = {run.dataset.name(i): i for i in range(len(X))}
    a1, a2, a3, b1, b2 = (row[name] for name in ("A1", "A2", "A3", "B1", "B2"))
    three, two = cut(X, "single", 3), cut(X, "single", 2)
    assert same(three, run.history[slide("nearest_pair").hold].labels)
    assert same(two, run.history.labels)
    assert two[a1] == two[a3] != two[a2]
    upper, left, right = (X[three == three[i]] for i in (a1, a2, a3))
    assert len(left) < len(upper) == len(right)
    assert facts["gap"] == pytest.approx(linkage(X, "single")[-2, 2])
    assert facts["gap"] == pytest.approx(math.dist(X[b1], X[b2]))
    gaps = [min(math.dist(*pair) for pair in product(left, other)) for other in (right, upper)]
    assert [facts["right_left"], facts["upper_left"]] == pytest.approx(gaps)
    assert facts["gap"] < gaps[0] < gaps[1]
    assert facts["means"] == pytest.approx(math.dist(left.mean(axis=0), right.mean(axis=0)))
    assert facts["means"] == pytest.approx(linkage(X, "centroid")[-2, 2])


def test_single_linkage_finds_the_moons_until_an_outlier_comes():
    ward, single = runs("chains", "Single")
    X, classes = ward.dataset.X, ward.dataset.classes
    assert same(cut(X, "ward", 2), ward.history.labels)
    assert same(cut(X, "single", 2), single.history.labels)
    assert same(classes, single.history.labels)
    table = contingency_matrix(classes, cut(X, "ward", 2))
    assert slide("chains").facts["ward"] == f"{table.max(axis=0).sum() / len(X):.2%}"
    assert np.count_nonzero(table) == 3
    moons = X[classes == 0], X[classes == 1]
    assert max(linkage(moon, "single")[-1, 2] for moon in moons) < cdist(*moons).min()
    with_stray = trial("data=moons&outliers=1").dataset.X
    assert same(cut(with_stray, "single", 2), [0] * len(X) + [1])


def test_k_means_improves_on_wards_merges():
    (run,) = runs("no_way_back", "Yes")
    X, facts, peer = run.dataset.X, slide("no_way_back").facts, peer_k_means(run, run.handover)
    merged = cut(X, "ward", 3)
    assert same(merged, run.history[run.handover].labels)
    assert [facts["before"], facts["after"]] == pytest.approx([scatter(X, merged), peer.inertia_])
    assert facts["after"] < facts["before"]
    kept = contingency_matrix(merged, peer.labels_).max(axis=1).sum()
    assert facts["changed"] == len(X) - kept > 1


def test_the_stray_alone_is_noise():
    (run,) = runs("core_and_border", "Only 26")
    x, peer = run.dataset.X.ravel(), peer_dbscan(run)
    assert x[peer.core_sample_indices_].tolist() == [2, 8]
    assert (x.tolist(), peer.labels_.tolist()) == ([1, 2, 3, 7, 8, 9, 26], [0, 0, 0, 1, 1, 1, -1])


def test_waves_run_through_each_moon_and_not_across_the_gap():
    from scipy.sparse.csgraph import shortest_path

    (run,) = runs("waves", "Two")
    X, facts, peer = run.dataset.X, slide("waves").facts, peer_dbscan(run)
    assert same(run.dataset.classes, peer.labels_)
    first, second, cores = X[peer.labels_ == 0], X[peer.labels_ == 1], peer.core_sample_indices_
    assert cdist(first, second).min() > facts["eps"]
    assert facts["times"] == round(pdist(first).max() / facts["eps"])
    hops = (cdist(X, X) <= facts["eps"]) & np.isin(range(len(X)), cores)[:, None]
    reach = shortest_path(hops, unweighted=True, indices=cores[0])
    assert facts["waves"] == reach[peer.labels_ == 0].max()
    assert ((run.history[slide("waves").hold].labels == 0) == (reach <= 1)).all()


def test_no_radius_finds_both_the_tight_groups_and_the_wide_one():
    small, large = runs("one_radius", "Neither")
    X, classes = small.dataset.X, small.dataset.classes
    assert [run.history.stages[0].settings["eps"] for run in (small, large)] == [0.3, 1.5]

    def found(labels):
        """Whether the tight groups are apart, and the share of the wide one that is together."""
        wide, upper, lower = (np.bincount(labels[classes == c] + 1, minlength=2) for c in range(3))
        return 0 < upper.argmax() != lower.argmax() > 0, wide[1:].max() / wide.sum()

    fine, coarse = peer_dbscan(small).labels_, peer_dbscan(large).labels_
    assert (found(fine)[0], found(coarse)[0]) == (True, False)
    assert found(coarse)[1] > 0.85
    assert slide("one_radius").facts["noise"] == (fine < 0).sum() > 50
    gap = cdist(X[classes == 1], X[classes == 2]).min()
    assert (linkage(X[classes == 0], "single")[:, 2] > gap).sum() > 10
    # Clusters only grow with ε, so it is enough to look just past the point where the two join.
    joined = found(DBSCAN(1.001 * gap, min_samples=5).fit_predict(X))
    assert not joined[0]
    assert joined[1] < 0.5
    assert same(classes, GaussianMixture(3, n_init=5, random_state=0).fit_predict(X))
    assert same(classes, fit(X, 3, "mixture", class_means(X, classes)).labels)

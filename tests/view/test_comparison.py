"""Compare: one start, one criterion on the chart, and a conclusion that ranks the runs."""

import re
from itertools import combinations

import numpy as np
import pytest
from sklearn.cluster import DBSCAN
from sklearn.metrics.cluster import contingency_matrix

from cmeans.analysis.matching import disagreements
from cmeans.engine import ALGORITHMS
from cmeans.experiment import Query, comparison, from_query
from cmeans.text import digits_apart, number, words
from cmeans.view.compare.comparison import compared, for_panels
from cmeans.view.compare.endings import endings, endings_frame
from cmeans.view.player.curve import Ghost, chart
from cmeans.view.player.spec import player
from cmeans.view.projection import project
from tests.view.report.reports import about, of_compare

BATCH = words("en")("settings.algorithm.batch")
LIKE_K_MEANS = [name for name, row in ALGORITHMS.items() if comparison.is_like_k_means(row)]


def compare(link, lang="en"):
    query, t = Query(dict(pair.split("=") for pair in link.split("&"))), words(lang)
    first = from_query(query)
    changes = comparison.read_changes(query, first)[1]
    experiments = [first, *(comparison.apply(first, changed) for changed in changes)]
    dataset = first.source.load()
    runs = compared(experiments, [experiment.record(dataset) for experiment in experiments], t)
    disputed = disagreements([run.history.labels for run in runs])
    return dataset, runs, player(dataset, project(dataset), runs, t, disputed=disputed)


def headline(spec):
    return " ".join(spec["headline"].values())


@pytest.mark.parametrize("kind", ["algorithms", "starts"])
@pytest.mark.parametrize("algorithm", LIKE_K_MEANS)
def test_the_lowest_curve_is_the_run_that_is_said_to_end_lowest(algorithm, kind):
    _, runs, spec = compare(f"algorithm={algorithm}&k=5&compare={kind}")
    own = kind == "starts"
    ends = np.array([run.history.criterion if own else run.history.jc for run in runs])
    assert [run["frames"][-1]["value"] for run in spec["runs"]] == ends.tolist()
    assert spec["chart"]["beside"] is None
    assert spec["chart"]["range"][0] < ends.min() <= ends.max() < spec["chart"]["range"][1]
    symbol = {"fuzzy": "J_m", "medians": "J_L"}.get(algorithm, "J_c") if own else "J_c"
    said = headline(spec)
    assert symbol in spec["chart"]["title"]
    assert float(re.search(rf"{symbol} = ([\d.]+\d)", said)[1]) == pytest.approx(ends.min(), 1e-3)
    higher = re.findall(r"([ABC])(?: and ([ABC]))? (?:is|are) higher by (\S+)", said)
    gaps = {run: float(gap) for *named, gap in higher for run in named if run}
    above = dict(zip("ABC", ends - ends.min(), strict=True))
    assert gaps == pytest.approx({run: gap for run, gap in above.items() if gap > 1e-4}, rel=0.01)
    lowest = re.match(r"(.*?) ends? ", said)[1]
    assert lowest == (" and ".join(sorted(above.keys() - gaps)) if gaps else "All runs")


def test_close_ends_read_differently_wherever_they_are_shown():
    dataset, runs, spec = compare("data=noise")
    jcs = [run.history.jc for run in runs]
    assert {f"{jc:.2f}" for jc in jcs} == {"2532.64", "2532.73"}
    scores = [run["frames"][-1]["score"] for run in spec["runs"]]
    assert scores == [f"J_c = {jc:.1f}" for jc in jcs]
    assert "lowest, at J_c = 2532.6." in headline(spec)
    assert all(f"{jc:.2f}" in endings(dataset, runs, words("en")) for jc in jcs)
    assert "的结果最低" in headline(compare("data=noise", "zh")[2])


def test_values_that_differ_get_the_digits_to_show_it():
    rng = np.random.default_rng(0)
    for _ in range(200):
        values = 10.0 ** rng.integers(-6, 14) * (1 + rng.permutation(9)[:3] / 10 ** rng.integers(9))
        digits = digits_apart(values)
        assert all(number(a, digits) != number(b, digits) for a, b in combinations(values, 2))
    assert digits_apart([0.1 + 0.2, 0.3]) == 4


@pytest.mark.parametrize(
    "start", ["start_k=6", "start_k=1", "start_k=5&init=ward", "k=2&init=rows&rows=1_2_3_4", "k=4"]
)
def test_the_same_start_is_the_same_beside_isodata(start):
    first, *others = (run.history[0].centers for run in compare(f"algorithm=isodata&{start}")[1])
    assert [centers.tolist() for centers in others] == [first.tolist()] * 2


def test_runs_with_other_numbers_of_clusters_get_a_warning():
    assert "More clusters" in headline(compare("compare=custom&b.k=5")[2])
    assert "More clusters" not in headline(compare("compare=custom&b.seed=5")[2])


@pytest.mark.parametrize(
    ("link", "named"),
    [("init=ward&n=2001", True), ("init=ward", False), ("init=first&algorithm=swap", True)],
)
def test_a_heading_names_the_seed_where_it_matters(link, named):
    runs = compare(f"{link}&max_iter=1&compare=custom&b.seed=7")[1]
    assert ("seed 7" in runs[1].label) == named


def test_an_earlier_run_is_drawn_only_by_the_charts_own_criterion():
    fuzzy = from_query(Query({"algorithm": "fuzzy"}))
    dataset, earlier = fuzzy.source.load(), [fuzzy.restarted_with(seed=1), fuzzy.using(m=3.0)]
    ghosts = [Ghost.of(e, e.record(dataset)) for e in [*earlier, fuzzy.using("batch")]]
    lines = chart([fuzzy.record(dataset)], ghosts, words("en"))["ghosts"]
    assert [line["y"] for line in lines] == [ghosts[0].criteria, (), ()]
    assert [line["label"].startswith("J_c = ") for line in lines] == [False, True, True]
    lines = chart([fuzzy.using("batch").record(dataset)], ghosts, words("en"))["ghosts"]
    assert [line["y"] for line in lines] == [ghost.jcs for ghost in ghosts]


def test_runs_that_end_alike_are_told_apart_by_their_steps():
    _, runs, spec = compare("k=3")
    steps = [len(run.history) - 1 for run in runs]
    assert steps[0] < min(steps[1:])
    assert spec["headline"] == {
        "lead": "All runs end in the same clusters, at J_c = 290.5.",
        "rest": f"A needs the fewest steps: {steps[0]}, against {max(steps)} for the longest run.",
    }


def test_small_panels_draw_a_named_part_of_a_large_sample():
    dataset = from_query(Query({"n": "30000"})).source.load()
    projection = for_panels(project(dataset), dataset.n)
    assert projection.samples.tolist() == dataset.X[projection.shown].tolist()
    assert len(set(projection.shown)) == 5_000
    [note] = map(words("en").show, projection.notes)
    assert re.search("5,000 is drawn.* 30,000 samples", note)


def accuracy(labels, classes):
    """Noise is a miss."""
    kept = labels >= 0
    return contingency_matrix(labels[kept], classes[kept]).max(axis=1).sum() / len(labels)


def test_on_the_moons_accuracy_speaks_and_j_c_does_not():
    dataset, (dense, means), spec = compare("data=moons&algorithm=dbscan")
    assert (dense.label, means.label) == ("A · DBSCAN", "B · " + BATCH + " · k = 2")
    assert means.history.jc < dense.history.jc
    share = accuracy(means.history.labels, dataset.classes)
    assert spec["headline"]["lead"] == "A matches the known classes best, with an accuracy of 100%."
    assert spec["headline"]["rest"].startswith(f"B has {100 * share:.3g}%. A finds 2 clusters.")
    assert f"disagree on {round(300 * (1 - share))} samples" in headline(spec)
    assert "lowest" not in headline(spec)


def test_noise_is_a_miss_and_a_disagreement_and_has_its_column():
    dataset, runs, spec = compare("data=moons&algorithm=dbscan&eps=0.3&compare=starts")
    labels = DBSCAN(0.3, min_samples=5).fit_predict(dataset.X)
    noise, share = np.flatnonzero(labels < 0), accuracy(labels, dataset.classes)
    assert len(noise) > 10
    assert [run.experiment.algorithm for run in runs] == ["dbscan", "batch", "batch"]
    assert f"A finds {labels.max() + 1} clusters, and leaves {len(noise)} samples" in headline(spec)
    assert f"{100 * share:.3g}%" in headline(spec)
    assert set(noise) <= set(spec["disputed"].tolist())
    frame = endings_frame(dataset, runs, words("en"))
    assert frame["Noise"].tolist() == [len(noise), 0, 0]
    assert frame["Seed"].isna().tolist() == [True, False, False]
    assert (frame["eps"][0], frame["Accuracy"][0]) == (0.3, pytest.approx(share))


def test_an_accuracy_that_many_small_clusters_give_is_not_taken_at_face_value():
    said = headline(compare("data=moons&algorithm=dbscan&eps=0.01&min_samples=1")[2])
    assert "100%" in said
    assert "More clusters raise the accuracy" in said
    assert "More clusters" not in headline(compare("data=moons&algorithm=dbscan")[2])


def test_without_classes_no_run_with_another_aim_is_called_better():
    said = headline(compare("data=watermelon&algorithm=hierarchical&linkage=single")[2])
    assert re.fullmatch(r"The runs disagree on \d+ samples.* no fair judge here\.", said)


def test_mixtures_below_zero_are_ranked_by_their_difference_per_sample():
    link = "data=stretched&scale=minmax&algorithm=mixture&init=ward&compare=custom"
    _, runs, spec = compare(f"{link}&b.covariance=spherical")
    full, round_ = (run.history.criterion for run in runs)
    assert full < round_ < 0
    assert spec["headline"]["lead"].startswith("A ends lowest")
    assert f"({(round_ - full) / 300:.2g} per sample)" in headline(spec)
    assert "%" not in headline(spec)


def test_a_collapsed_mixture_does_not_win_by_its_likelihood():
    link = "data=gaussians-3d&k=3&algorithm=mixture&init=ward&compare=custom&b.covariance=spherical"
    said = headline(compare(link)[2])
    assert "In A a component has collapsed" in said
    assert "lowest" not in said


def test_run_b_can_leave_to_the_data_what_run_a_has_typed():
    runs = compare("data=moons&algorithm=dbscan&eps=9&compare=custom&runs=3&b.eps=auto")[1]
    assert [run.experiment.settings["eps"] for run in runs] == [9, None, 9]


def test_thousands_of_clusters_are_matched_too():
    labels = np.arange(40_000) // 2
    renumbered = np.random.default_rng(0).permutation(20_000)[labels]
    renumbered[[7, 9]] = -1
    assert disagreements([labels, renumbered]).tolist() == [7, 9]


@pytest.mark.parametrize("order", [1, -1])
def test_a_report_sets_k_means_beside_a_run_that_finds_only_noise(order):
    context = about(data="moons", algorithm="dbscan", eps=1e-9)
    report = of_compare(context, *["dbscan", "batch"][::order])
    assert "leaves every sample as noise" in report.text
    header, *rows = report.table("Noise")
    assert [row[header.index("Noise")] for row in rows] == ["300", "0"][::order]

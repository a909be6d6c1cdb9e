import json
from collections import Counter
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.cluster import KMeans

from cmeans.analysis import scores
from cmeans.analysis.best import best_found
from cmeans.analysis.starts import series
from cmeans.analysis.starts.basins import Sweep, grid
from cmeans.analysis.starts.methods import compare_methods, judge
from cmeans.analysis.starts.outcomes import (
    MOST_DRAWN,
    Outcome,
    find_outcomes,
    outcomes_to_show,
    tally,
    worth_drawing,
)
from cmeans.analysis.starts.series import Ends
from cmeans.analysis.starts.success import (
    Gauge,
    Rate,
    Target,
    chance_within,
    reference_run,
    tries_for,
)
from cmeans.engine import partition_key
from cmeans.experiment import Query, from_query
from cmeans.experiment.model import RESTARTABLE
from cmeans.text import words
from cmeans.view.starts.basins import BasinMap
from cmeans.view.starts.outcomes import cards

IRIS = json.loads((Path(__file__).parents[2] / "answers" / "iris.json").read_text())
BY_JC = Gauge("batch", 150)


def setting(**query):
    experiment = from_query(Query({name: str(value) for name, value in query.items()}))
    return experiment.source.load(), experiment


def last(parts):
    *_, (value, share) = parts
    assert share == 1
    return value


def as_sets(labels):
    return frozenset(frozenset(np.flatnonzero(labels == j).tolist()) for j in set(labels.tolist()))


def ends_of(values, partitions):
    n = len(values)
    ones = np.ones(n, bool)
    return Ends(np.array(values, float), ones, ones, np.array(partitions, np.uint64), ones, ones)


@pytest.mark.parametrize("algorithm", ["batch", "transfer"])
def test_ten_thousand_starts_on_iris_give_the_known_shares(algorithm):
    dataset, experiment = setting(data="iris", algorithm=algorithm)
    found = last(find_outcomes(dataset, experiment, 10_000))
    shares = Counter()
    for value, hits in zip(found.tally.value, found.tally.count, strict=True):
        shares["above 142" if value > 142 else f"{value:.4f}"] += hits / 10_000
    # Three standard errors of a share near a half.
    assert shares == pytest.approx(IRIS["all_starts"][algorithm], abs=0.015)
    purities = [round(scores.purity(o.labels, dataset.classes), 4) for o in found.drawn]
    assert (purities[0], purities[-1]) == (0.8933, 0.6667)


@pytest.mark.parametrize("algorithm", RESTARTABLE)
def test_outcomes_are_the_partitions_of_single_runs_whatever_their_numbering(algorithm):
    dataset, experiment = setting(data="gaussians-2d", algorithm=algorithm, seed=5)
    truth = scores.class_means(dataset.X, dataset.classes)
    found = last(find_outcomes(dataset, experiment, 30, truth=truth))
    singles = [experiment.restarted_with(run=run).record(dataset) for run in range(30)]
    counted = Counter(as_sets(single.labels) for single in singles)
    assert sorted(found.tally.count) == sorted(counted.values())
    assert found.ends.criterion == pytest.approx([single.criterion for single in singles])
    assert found.ends.comparable.tolist() == [len(single.centers) == 4 for single in singles]
    indices = [scores.centroid_index(single.centers, truth) for single in singles]
    assert found.ends.centroid_index.tolist() == indices
    for outcome in found.drawn:
        single = singles[outcome.source]
        assert outcome.value == single.criterion
        assert found.tally.count_of(outcome.partition) == counted[as_sets(single.labels)]


def test_a_stop_keeps_the_finished_runs_and_their_pictures(monkeypatch):
    monkeypatch.setattr(series, "REPORT_SECONDS", 0)
    dataset, experiment = setting(data="iris")
    reports = []
    for found, share in find_outcomes(dataset, experiment, 100_000, lambda: len(reports) >= 2):
        reports.append((found, share))
    found, share = reports[-1]
    whole = last(find_outcomes(dataset, experiment, len(found.ends)))
    assert 0 < share == len(found.ends) / 100_000 < 1
    assert found.ends.criterion.tolist() == whole.ends.criterion.tolist()
    assert found.drawn


def test_time_spent_waiting_brings_no_report(monkeypatch):
    clocks = SimpleNamespace(monotonic=count().__next__, thread_time=lambda: 0.0)
    monkeypatch.setattr(series, "time", clocks)
    assert [share for _, share in find_outcomes(*setting(data="iris"), 100)] == [1]
    clocks.thread_time = count().__next__
    assert len(list(find_outcomes(*setting(data="iris"), 3))) == 3


@pytest.mark.parametrize("polls", range(12))
def test_a_stop_at_any_moment_leaves_only_whole_runs(polls):
    dataset, experiment = setting(data="iris")
    truth, asked = scores.class_means(dataset.X, dataset.classes), count()
    whole = last(find_outcomes(dataset, experiment, 500, truth=truth)).ends
    for found, _ in find_outcomes(dataset, experiment, 500, lambda: next(asked) >= polls, truth):
        done = len(found.ends)
        assert found.ends.centroid_index.tolist() == whole.centroid_index[:done].tolist()
        assert all(o.value == pytest.approx(whole.criterion[o.source]) for o in found.drawn)
        assert min(o.value for o in found.drawn) == pytest.approx(found.ends.criterion.min())
    assert next(asked) > polls


def test_near_twins_of_the_best_do_not_crowd_out_the_bad_outcomes():
    twins = [100 + 1e-4 * i for i in range(20)]
    values = [*np.repeat(twins, 5), 120, 120, 130, 150]
    outcomes = tally(ends_of(values, np.unique(values, return_inverse=True)[1]), BY_JC)
    drawn = outcomes.value[worth_drawing(outcomes)]
    assert len(drawn) == MOST_DRAWN
    assert {100, 120, 130, 150} <= set(drawn)


def test_the_best_found_joins_the_gallery_only_if_no_start_reached_it():
    dataset, experiment = setting(data="iris", k=10)
    swapped = best_found(dataset.X, 10)
    assert reference_run(experiment, swapped.centers).record(dataset).jc == swapped.jc
    shown = outcomes_to_show(
        last(find_outcomes(dataset, experiment, 5)), experiment, {"best": swapped}
    )
    assert shown.outcomes[0].source == "best"
    assert shown.target.best == pytest.approx(IRIS["lowest_jc"]["10"])

    three = experiment.restarted_with(k=3)
    shown = outcomes_to_show(
        last(find_outcomes(dataset, three, 50)), three, {"best": best_found(dataset.X, 3)}
    )
    assert "best" not in [outcome.source for outcome in shown.outcomes]


def test_the_three_kinds_of_success_on_iris():
    dataset, experiment = setting(data="iris")
    truth = scores.class_means(dataset.X, dataset.classes)
    ends = last(find_outcomes(dataset, experiment, 300, truth=truth)).ends
    target = Target(IRIS["lowest_jc"]["3"], BY_JC)
    assert target.met(ends, "exact").tolist() == (ends.criterion < 78.852).tolist()
    assert target.met(ends, "near").tolist() == (ends.criterion < 79).tolist()
    assert target.met(ends, "classes").tolist() == (ends.criterion < 79).tolist()
    assert target.mean_excess(ends) == pytest.approx(ends.criterion.mean() / 78.851441 - 1)


def test_a_best_of_zero_is_met_by_zero_alone():
    target = Target(0.0, BY_JC)
    assert target.met(ends_of([0, 2], [1, 2]), "near").tolist() == [True, False]


@pytest.mark.parametrize(("hits", "total"), [(0, 10), (3, 10), (400, 1000), (20, 20), (1, 1)])
def test_the_interval_is_wilsons(hits, total):
    expected = binomtest(hits, total).proportion_ci(method="wilson")
    assert Rate(hits, total).interval == pytest.approx(tuple(expected))


def test_the_chance_within_r_starts():
    assert chance_within(0.5, np.array([1, 2, 3])).tolist() == [0.5, 0.75, 0.875]
    assert [tries_for(share, 0.99) for share in (0, 0.4, 0.9, 1)] == [None, 10, 2, 1]


def test_methods_share_their_starts():
    dataset, batch = setting(data="iris", init="k-means++")
    transfer = batch.using("transfer")
    found = last(compare_methods(dataset.X, {batch: 20, transfer: 7}))
    for experiment, total in ((batch, 20), (transfer, 7)):
        singles = [experiment.restarted_with(run=run).record(dataset) for run in range(total)]
        assert found[experiment].n_iter.tolist() == [single.n_iter for single in singles]


def test_each_algorithm_is_judged_by_its_own_criterion():
    dataset, batch = setting(data="iris")
    fuzzy = batch.using("fuzzy")
    records = judge(
        last(compare_methods(dataset.X, {batch: 9, fuzzy: 9})), [("jc", 70.0)], "near", 150
    )
    assert (records[batch].target.best, records[batch].rate) == (70.0, Rate(0, 9))
    assert records[fuzzy].target.best == pytest.approx(IRIS["fuzzy"]["jm"])
    assert records[fuzzy].rate.hits > 0


def test_the_basin_map_agrees_with_scikit_learn():
    dataset, experiment = setting(data="gaussians-2d")
    sweep = Sweep(experiment.record(dataset)[0].centers, 2, dataset.X[::5] + 0.01)
    ends = last(sweep.run(dataset.X, experiment))
    peers = [KMeans(4, init=sweep.start(i), tol=0).fit(dataset.X).inertia_ for i in range(30)]
    assert ends.criterion == pytest.approx(peers)
    assert len(set(ends.partition)) > 3


@pytest.mark.parametrize(
    "query",
    [{"algorithm": name} for name in RESTARTABLE]
    + [{"algorithm": "transfer", "order": "shuffled"}, {"algorithm": "isodata", "start_k": 6}],
)
def test_each_position_ends_as_the_run_that_a_click_plays(query):
    dataset, experiment = setting(data="gaussians-2d", seed=3, run=2, **query)
    sweep = Sweep(experiment.record(dataset)[0].centers, 1, grid([[-1, 3], [1, 4]], 3))
    played = [experiment.starting_at(sweep.start(i)).record(dataset) for i in range(9)]
    ends = last(sweep.run(dataset.X, experiment))
    assert ends.criterion == pytest.approx([history.criterion for history in played])


def test_the_grid_runs_row_by_row_and_widens_a_sliver():
    assert grid([[0, 4], [0, 2]], 2).tolist() == [[1, 0.5], [3, 0.5], [1, 1.5], [3, 1.5]]
    assert np.ptp(grid([[0, 1000], [0, 1]], 10), axis=0).tolist() == [900, 450]


def test_the_best_start_keeps_its_card_beside_the_searchs_and_the_users():
    dataset, experiment = setting(data="iris", k=10)
    found = last(find_outcomes(dataset, experiment, 1000))
    own = experiment.restarted_with(init="first").record(dataset)
    shown = outcomes_to_show(found, experiment, {"best": best_found(dataset.X, 10), "own": own})
    assert len(shown.outcomes) == MOST_DRAWN
    assert shown.outcomes[0].source == "best"
    assert shown.outcomes[1].value == pytest.approx(found.ends.criterion.min())
    assert shown.outcomes[1].value == pytest.approx(25.87, abs=0.005)


def test_a_watched_run_that_beats_the_search_is_the_best_found():
    dataset, watched = setting(data="gaussians-2d", k=8, seed=1, then="transfer_swap")
    others = {"best": best_found(dataset.X, 8), "watched": watched.record(dataset)}
    shown = outcomes_to_show(
        last(find_outcomes(dataset, watched.restarted_with(), 10)), watched.restarted_with(), others
    )
    assert shown.target.best == others["watched"].jc < others["best"].jc
    assert shown.outcomes[0].source == "watched"


@pytest.mark.parametrize("query", [{}, {"algorithm": "isodata", "start_k": 9}])
def test_any_run_with_a_cards_outcome_ends_in_the_cards_colors(query):
    dataset, experiment = setting(data="gaussians-2d", **query)
    shown = outcomes_to_show(last(find_outcomes(dataset, experiment, 40)), experiment, {})
    drawn = zip(shown.outcomes, cards(dataset, shown, "J_c", words("en")), strict=True)
    painted = {outcome.partition: card.colors[card.labels].tolist() for outcome, card in drawn}
    histories = [experiment.restarted_with(run=run).record(dataset) for run in range(40)]
    played = [(h, Outcome.of(0, h, 4)) for h in histories if partition_key(h.labels) in painted]
    assert len(played) > len(painted) > 1
    for history, outcome in played:
        colors = np.array(shown.colors(outcome))
        assert colors[history[-1].ids[history.labels]].tolist() == painted[outcome.partition]
        assert len(set(colors)) == len(colors) > max(3, *(step.ids.max() for step in history))


@pytest.mark.parametrize("algorithm", ["batch", "isodata"])
def test_stopped_work_goes_on_from_the_runs_that_it_kept(algorithm, monkeypatch):
    dataset, experiment = setting(data="gaussians-2d", algorithm=algorithm)
    X, truth = dataset.X, scores.class_means(dataset.X, dataset.classes)
    whole = last(find_outcomes(dataset, experiment, 30, truth=truth))
    kept = last(find_outcomes(dataset, experiment, 12, truth=truth))
    firsts, restarts = [], series.restarts
    spy = lambda *how, first, **more: firsts.append(first) or restarts(*how, first=first, **more)  # noqa: E731
    monkeypatch.setattr(series, "restarts", spy)
    resumed = last(find_outcomes(dataset, experiment, 30, truth=truth, kept=kept))
    cell = last(compare_methods(X, {experiment: 30}, truth=truth, kept={experiment: kept.ends}))
    assert min(firsts) == 12
    np.testing.assert_equal(vars(resumed.ends), vars(whole.ends))
    np.testing.assert_equal(vars(cell[experiment]), vars(whole.ends))
    assert [o.source for o in resumed.drawn] == [o.source for o in whole.drawn]

    sweep = Sweep(X[:4], 0, X[10:19])
    half = last(Sweep(X[:4], 0, X[10:14]).run(X, experiment))
    ends = last(sweep.run(X, experiment, kept=half))
    np.testing.assert_equal(vars(ends), vars(last(sweep.run(X, experiment))))


def test_the_letters_and_colors_do_not_depend_on_how_the_work_was_cut_up(monkeypatch):
    dataset, experiment = setting(data="gaussians-2d")
    sweep = Sweep(dataset.X[:4], 0, grid([[-1, 3], [1, 4]], 8))

    def marks(kept=None):
        found = last(find_outcomes(dataset, experiment, 200, kept=kept))
        shown = outcomes_to_show(found, experiment, {"best": best_found(dataset.X, 4)})
        basins = tally(last(sweep.run(dataset.X, experiment)), shown.target.gauge)
        return BasinMap(basins, shown, shown.target, "J_c", words("en")).marks

    at_once = marks()
    monkeypatch.setattr(series, "REPORT_SECONDS", 0)
    monkeypatch.setattr(series, "GROWTH", 2)
    assert marks(last(find_outcomes(dataset, experiment, 30))) == marks() == at_once
    assert len(at_once) > 5

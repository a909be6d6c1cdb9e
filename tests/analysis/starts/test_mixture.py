"""Restarts of the mixture, whose criterion can be below 0 and whose components can collapse."""

import numpy as np
import pytest

from cmeans import restarts
from cmeans.analysis.starts.lineup import Duel, line_up
from cmeans.analysis.starts.outcomes import find_outcomes, outcomes_to_show
from cmeans.experiment import Query, from_query
from cmeans.text import words
from cmeans.view.starts.headline import reading
from cmeans.view.starts.outcomes import cards
from cmeans.view.starts.tables import runs_frame
from tests.view.report.reports import about, of_starts

EN = words("en")


def restarted(count, **query):
    run = from_query(Query({"algorithm": "mixture", **query}))
    dataset = run.source.load()
    *_, (found, _) = find_outcomes(dataset, run, count)
    return dataset, run, outcomes_to_show(found, run, {})


def test_the_findings_do_not_depend_on_the_units():
    """Other units add a constant to the criterion, which here takes it below 0."""
    X = from_query(Query({"data": "stretched"})).source.load().X[::3]
    seen = []
    for unit in (1, 2.0**-10):
        points = "~".join("_".join(map(repr, row)) for row in (X * unit).tolist())
        dataset, run, shown = restarted(40, data="points", points=points, k="3")
        ends = shown.found.ends
        assert (shown.target.best < 0) == (unit < 1)
        excess = (ends.criterion - ends.criterion[ends.comparable].min()) / len(X)
        wanted = ends.comparable & (excess <= 0.001)
        assert 0 < wanted.sum() < 40
        assert shown.target.met(ends, "near").tolist() == wanted.tolist()
        frame = runs_frame(dataset, run, shown, "near", EN)
        column = frame["Excess (per sample)"][ends.comparable]
        assert column.tolist() == pytest.approx(excess[ends.comparable], abs=1e-4)
        badges = [(card.id, card.badge, card.group) for card in cards(dataset, shown, "L", EN)]
        seen.append((reading(ends, shown.target, "near", run, EN), badges))
    assert seen[0] == seen[1]
    assert "%" not in repr(seen)


def test_a_collapsed_run_is_never_the_best():
    dataset, run, shown = restarted(200, data="iris")
    runs = restarts(dataset.X, 3, 200, "mixture")
    assert runs.criterion[runs.collapsed].min() < runs.criterion[~runs.collapsed].min()
    # scikit-learn's GaussianMixture reaches 180.1855 on Iris.
    assert shown.target.best == pytest.approx(180.1855, abs=2e-3)
    assert not shown.target.met(shown.found.ends, "near")[runs.collapsed].any()
    badges = [card.badge for card in cards(dataset, shown, "L", EN)]
    assert (badges[0], badges[-1]) == ("best found", "collapsed")
    said = reading(shown.found.ends, shown.target, "near", run, EN)
    assert said.endswith(f"a component collapses in {runs.collapsed.sum()} of the 200.")


def test_where_every_run_collapses_the_report_names_no_best():
    context = about(data="five-points", algorithm="mixture", init="random")
    text = of_starts(context, 5, "mixture").text
    assert "All 5 starts end with a collapsed component." in text
    assert "none counts as the best" in text
    assert "The best found is" not in text


def test_equal_runs_below_zero_are_level():
    run = from_query(Query({"algorithm": "mixture", "scale": "minmax"}))
    *_, (lineup, _) = line_up(run.source.load(), [run], 5)
    [one] = lineup.entrants
    assert np.all(one.ends.criterion < 0)
    assert Duel.of(one, one) == Duel(0, 5, 0)

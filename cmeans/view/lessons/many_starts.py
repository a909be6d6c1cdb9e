"""Lessons 7 and 8: what many starts show, and how to start better."""

from __future__ import annotations

from collections import Counter

import numpy as np

from cmeans.analysis.best import best_found
from cmeans.analysis.scores import purity
from cmeans.data.dataset import Dataset
from cmeans.engine import restarts
from cmeans.text import Words, percent
from cmeans.view.lessons.exhibits import histogram, share_bars
from cmeans.view.lessons.slide import Slide, Trial, trial

IRIS_STARTS = 10_000
GRID_STARTS = 1_000
POOR_IRIS = "data=iris&seed=9"
GRID = "data=grid&seed=3"
METHODS = ("random", "k-means++", "greedy-k-means++", "farthest")
NEAR = 1.01  # on the grid, one misplaced center costs far more than this factor
ERRORS = ("equal", "trails", "wrong")


def iris(t: Words) -> Slide:
    good, poor = trial("data=iris&seed=2"), trial(POOR_IRIS)
    facts = {"good": good.accuracy, "poor": poor.accuracy}
    return Slide(
        [good, poor], "b", facts | {"low": good.history.jc, "high": poor.history.jc}, view=ERRORS
    )


def purity_shares(dataset: Dataset, k: int, algorithm: str) -> Counter[float]:
    """For each purity, how many of the random starts end with it."""
    assert dataset.classes is not None
    runs = restarts(dataset.X, k, IRIS_STARTS, algorithm)
    _, firsts, counts = np.unique(runs.partition, return_index=True, return_counts=True)
    tally: Counter[float] = Counter()
    for first, count in zip(firsts.tolist(), counts.tolist(), strict=True):
        tally[purity(runs.history(first).labels, dataset.classes)] += count
    return tally


def stuck_less(t: Words) -> Slide:
    run = trial(f"{POOR_IRIS}&then=transfer")
    tallies = {name: purity_shares(run.dataset, 3, name) for name in ("batch", "transfer")}
    levels = sorted(set().union(*tallies.values()), reverse=True)
    shares = {name: [tallies[name][level] / IRIS_STARTS for level in levels] for name in tallies}
    facts = {"starts": IRIS_STARTS, "good": percent(levels[0], 2), "poor": run.accuracy}
    facts |= {"near": percent(levels[1], 2)}
    for name, (best, *_, poor) in shares.items():
        facts |= {f"{name}_best": percent(best), f"{name}_poor": percent(poor)}
    proof = share_bars(
        t("lessons.stuck_less.chart", starts=IRIS_STARTS),
        [t("lessons.stuck_less.bar", accuracy=percent(level, 2)) for level in levels],
        {t(f"settings.algorithm.{name}"): row for name, row in shares.items()},
    )
    at = run.handover
    return Slide([run], "c", facts, opens=at, hold=at, view=ERRORS, proof=proof, page="starts")


def _final_values(run: Trial, method: str) -> np.ndarray:
    return restarts(run.dataset.X, run.history.k, GRID_STARTS, init=method).jc


def random_starts(t: Words) -> Slide:
    run = trial(GRID)
    best, jcs = best_found(run.dataset.X, run.history.k).jc, _final_values(run, "random")
    facts = {"starts": GRID_STARTS, "k": run.history.k, "hits": int((jcs < NEAR * best).sum())}
    proof = histogram(t("lessons.random_starts.chart", starts=GRID_STARTS), jcs, best, t)
    return Slide([run], "c", facts, proof=proof, page="starts")


def spread_out(t: Words) -> Slide:
    run = trial(f"{GRID}&init=k-means%2B%2B")
    best = best_found(run.dataset.X, run.history.k).jc
    shares = [float((_final_values(run, method) < NEAR * best).mean()) for method in METHODS]
    names = ("random", "plus", "greedy", "farthest")
    facts: dict[str, object] = dict(zip(names, map(percent, shares), strict=True))
    facts |= {"k": run.history.k, "ten": percent(1 - (1 - shares[1]) ** 10, 0)}
    label = t("lessons.spread_out.chart", starts=GRID_STARTS, k=run.history.k)
    proof = share_bars(label, [t(f"lessons.spread_out.bar.{name}") for name in names], {"": shares})
    return Slide([run], "b", facts, picks=True, proof=proof, page="starts")


def repair(t: Words) -> Slide:
    run = trial(f"{GRID}&then=swap")
    at = run.handover
    facts = {"k": run.history.k, "before": float(run.history.jcs[at]), "after": run.history.jc}
    return Slide([run], "a", facts, opens=at, hold=at, page="starts")

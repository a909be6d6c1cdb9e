"""What to make of the end of a run, and which stage would cure it."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from cmeans.analysis.best import BEST_ALGORITHM
from cmeans.analysis.fuzziness import with_lower_m
from cmeans.analysis.pausing import PauseOrStop, never
from cmeans.data.dataset import Dataset
from cmeans.engine import ALGORITHMS, History, distinct_centers, helpful_transfer, removal_costs
from cmeans.experiment import Experiment, PlannedStage

SAME = 1e-9  # two values of J_c this close, relatively, are one
POOR = 0.02  # only a result further above the best found than this fraction earns a warning
MILD = ("transfer", "cut_short", "cycle")  # flaws that a good result can have too
STOP_RULES = ("max_iter", "tol", "jc_tol")  # the settings that stop a run before it converges


@dataclass(frozen=True)
class Verdict:
    kind: str  # an entry of verdict.toml, or "own" where J_c is not the criterion
    facts: dict[str, Any] = field(default_factory=dict)
    cure: PlannedStage | None = None
    center: int | None = None  # the one to point out
    instead: Experiment | None = None  # a cure that is another run, and not a further stage
    # Where the result stands against the best found: "level", "near" or "poor". Empty if unknown.
    rank: str = ""
    more: str = ""  # an entry of `verdict.more`, for a second sentence
    action: str = ""  # the entry of `verdict.cure` on the button of `instead`
    step: int = 0  # where `instead` begins to play
    tone: str = ""  # "best", "near" or "note", where no rank tells that it is not a warning


def collapse(
    dataset: Dataset,
    experiment: Experiment,
    history: History,
    pause_or_stop: PauseOrStop = never,
) -> Verdict | None:
    """The verdict on centers that have merged because m is too high. It comes before any other."""
    last = history.stages[-1]
    if not last.merged or "m" not in last.settings:
        return None
    had_its_time = last.n_iter >= PlannedStage.of(last.algorithm).settings["max_iter"]
    if last.stop_reason != "converged" and not had_its_time:
        return None
    facts: dict[str, Any] = {"k": history.k, "count": distinct_centers(history.k, last.merged)}
    center = last.merged[0][0]
    if cured := with_lower_m(dataset, experiment, pause_or_stop):
        step = max(history.stages[len(cured.stages) - 1].first_step - 1, 0)
        facts["m"] = last.settings["m"]
        return Verdict("merged", facts, None, center, cured, action="lower_m", step=step)
    return Verdict("inseparable", facts, PlannedStage.of("transfer"), center)


def flaw(X: np.ndarray, history: History, pause_or_stop: PauseOrStop = never) -> Verdict | None:
    """What can be said without the best found. None means that no single move helps."""
    final, last = history[-1], history.stages[-1]
    row = ALGORITHMS[last.algorithm]
    empty = np.flatnonzero(final.sizes == 0)
    if last.stop_reason == "time":
        return Verdict("cut_short")
    if last.stop_reason == "cycle":
        if row.descends(row.settings):  # so its usual settings cannot go in a circle
            return Verdict("cycle", cure=PlannedStage.of(row.name))
        return Verdict("cycle", cure=PlannedStage.of("batch"))
    if last.stop_reason not in ("converged", "empty"):
        # To go on, drop the settings that can stop a run, and those that only concern its start.
        dropped = (*STOP_RULES, "first_pass", row.start_size)
        kept = {name: value for name, value in last.settings.items() if name not in dropped}
        return Verdict("cut_short", cure=PlannedStage.of(last.algorithm, **kept))
    if row.has_own_criterion:
        return Verdict("own")
    if len(empty):
        facts = {"cluster": int(final.ids[empty[0]]) + 1}
        return Verdict("empty", facts, PlannedStage.of("transfer"), int(empty[0]))
    if move := helpful_transfer(X, final.labels, history.k, should_stop=pause_or_stop):
        gain = move.stay - move.go
        return Verdict(
            "transfer", {"sample": move.sample, "gain": gain}, PlannedStage.of("transfer")
        )
    return None


def can_be_ranked(found: Verdict, history: History) -> bool:
    """Whether the best found would tell how much a flaw matters. A late run has no time for it."""
    is_by_jc = not ALGORITHMS[history.algorithm].has_own_criterion
    return found.kind in MILD and is_by_jc and history.stop_reason != "time"


def ranked(found: Verdict, jc: float, best: float) -> Verdict:
    """The verdict with its rank. A small gain says nothing of that: poor results have them too."""
    if jc <= best * (1 + SAME):
        return replace(found, rank="level")
    if best == 0:
        return replace(found, rank="poor")
    excess = jc / best - 1
    facts = found.facts | {"jc": jc, "best": best, "excess": excess}
    return replace(found, facts=facts, rank="poor" if excess > POOR else "near")


def standing(X: np.ndarray, history: History, best: History) -> Verdict:
    """How a stable result compares with the best found. The cure is the search that found it."""
    if math.isclose(history.jc, best.jc, rel_tol=SAME):
        return Verdict("best", {"jc": history.jc})
    values = {"jc": history.jc, "best": best.jc}
    if history.jc < best.jc:
        return Verdict("better", values | {"excess": 1 - history.jc / best.jc})
    cure = None if history.algorithm == BEST_ALGORITHM else PlannedStage.of(BEST_ALGORITHM)
    if best.jc == 0:
        return Verdict("above_zero", {"best": 0.0}, cure)
    above = ranked(Verdict("above", cure=cure), history.jc, best.jc)
    # Two centers that are nearest to the same best center share a cluster, so one is spare.
    nearest = np.square(history.centers[:, None] - best.centers).sum(axis=2).argmin(axis=1)
    crowded = np.flatnonzero(np.bincount(nearest)[nearest] > 1)
    if above.rank == "near" or not len(crowded):
        return above
    center = int(crowded[removal_costs(X, history.labels, history.k)[crowded].argmin()])
    facts = above.facts | {"center": int(history[-1].ids[center]) + 1}
    return Verdict("misplaced", facts, cure, center, rank=above.rank)

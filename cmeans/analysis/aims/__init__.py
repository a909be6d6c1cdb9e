"""Verdicts on algorithms with another aim than a low J_c. A cure is tried before it is offered."""

from __future__ import annotations

from collections.abc import Callable

from cmeans.analysis.aims import density, likelihood, merges, mismatch
from cmeans.analysis.pausing import PauseOrStop
from cmeans.analysis.verdict import Verdict
from cmeans.data.dataset import Dataset
from cmeans.engine import ALGORITHMS, History
from cmeans.experiment import Experiment

Judge = Callable[[Dataset, Experiment, History, PauseOrStop], Verdict]


def judge_of(history: History) -> tuple[Judge, int] | None:
    """Who judges this run, and about how many runs that takes. None leaves it to `flaw`."""
    last = history.stages[-1]
    row = ALGORITHMS[last.algorithm]
    if last.stop_reason == "time":
        return None
    if row.has_covariances:
        return likelihood.judge, likelihood.TRIALS
    if not row.has_start:
        return (merges.judge, 1) if history.tree is not None else (density.judge, density.RUNGS)
    is_mismatched = row.descends(row.settings) and not row.descends(last.settings)
    return (mismatch.judge, 1) if is_mismatched and last.stop_reason == "converged" else None

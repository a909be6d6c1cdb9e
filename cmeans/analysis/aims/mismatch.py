"""The verdict on centers that do not suit their distance, such as means with city blocks."""

from __future__ import annotations

from cmeans.analysis.pausing import PauseOrStop
from cmeans.analysis.verdict import SAME, Verdict
from cmeans.data.dataset import Dataset
from cmeans.engine import History
from cmeans.experiment import Experiment, PlannedStage


def judge(
    dataset: Dataset, experiment: Experiment, history: History, pause: PauseOrStop
) -> Verdict:
    """By what the same algorithm reaches from here with its usual centers."""
    usual = PlannedStage.of(history.algorithm)
    lower = history.then(usual.algorithm, should_stop=pause, **usual.settings).criterion
    if lower >= history.criterion * (1 - SAME):
        return Verdict("centers_suit", tone="near")
    return Verdict(
        "centers_unsuited", {"now": history.criterion, "then": lower}, usual, tone="note"
    )

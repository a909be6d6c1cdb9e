"""What the Starts page's gallery found, for the folds below it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from cmeans.analysis.starts.outcomes import Outcome, ShownOutcomes
from cmeans.data.dataset import Dataset
from cmeans.engine import History
from cmeans.experiment import Experiment
from cmeans.ui.player.position import spell_colors
from cmeans.ui.runtime import state
from cmeans.ui.shell import Page
from cmeans.ui.starts.parts import Parts
from cmeans.view.player.captions import symbol_of


@dataclass(frozen=True)
class Findings:
    page: Page
    dataset: Dataset
    shown: ShownOutcomes
    success: str
    truth: np.ndarray | None  # the class means, if there are k of them
    swap_run: History | None  # the best found by swap, once that search has ended
    count: int  # of starts asked for
    parts: Parts

    @property
    def symbol(self) -> str:
        return symbol_of(self.page.experiment.algorithm)

    def play(self, experiment: Experiment, outcome: Outcome | None) -> None:
        """For controls: watch a run, in the colors that its outcome has here."""
        colors = outcome and spell_colors(tuple(self.shown.colors(outcome)))
        state.visit("watch", experiment, autoplay=True, colors=colors)

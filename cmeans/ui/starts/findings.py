"""What the Starts page's gallery found, for the folds below it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from cmeans.analysis.starts.outcomes import Outcome, ShownOutcomes
from cmeans.analysis.starts.success import criterion_of
from cmeans.data.dataset import Dataset
from cmeans.engine import ALGORITHMS, History
from cmeans.experiment import Experiment
from cmeans.experiment.comparison import BASELINE, is_like_k_means
from cmeans.experiment.model import RESTARTABLE
from cmeans.experiment.params import Choice, Several
from cmeans.ui.player.position import spell_colors
from cmeans.ui.runtime import state
from cmeans.ui.shell import Page
from cmeans.ui.starts.parts import Parts
from cmeans.ui.starts.restarting import fits_all, repeated_run, shareable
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

    @property
    def algorithms(self) -> list[str]:
        """Those that are compared: the ones chosen, or else the page's own and its usual rivals."""
        own = self.page.experiment.row
        given = self.page.option("against", Several(Choice(RESTARTABLE), len(RESTARTABLE)), ())
        if is_like_k_means(own):
            usual = [name for name, row in ALGORITHMS.items() if row.core or row is own]
            return [name for name in ALGORITHMS if name in given] or usual
        # It comes first, because a report's best run is that of the first criterion.
        order = dict.fromkeys([own.name, *ALGORITHMS])
        return [name for name in order if name in (given or (own.name, BASELINE))]

    @property
    def rivals(self) -> tuple[list[Experiment], list[Experiment]]:
        """Each of those from the page's random starts, and from its fixed start if it has one."""
        own, names = self.page.experiment, self.algorithms
        is_fixed = not own.start_method.is_random and fits_all(own, names)
        repeated = [shareable(repeated_run(own).using(name)) for name in names]
        return repeated, [shareable(own.using(name)) for name in names if is_fixed]

    @property
    def bests(self) -> dict[str, float]:
        """The best found so far, by criterion."""
        by_swap = {} if self.swap_run is None else {"jc": self.swap_run.jc}
        return by_swap | {criterion_of(self.page.experiment): self.shown.target.best}

    def play(self, experiment: Experiment, outcome: Outcome | None) -> None:
        """For controls: watch a run, in the colors that its outcome has here."""
        colors = outcome and spell_colors(tuple(self.shown.colors(outcome)))
        state.visit("watch", experiment, autoplay=True, colors=colors)

"""The run in a page's player, for the folds below it."""

from __future__ import annotations

from dataclasses import dataclass

from cmeans.data.dataset import Dataset
from cmeans.engine import History
from cmeans.experiment import Experiment
from cmeans.view.player.spec import ShownRun, player_id
from cmeans.view.projection import Projection


@dataclass(frozen=True)
class Shown:
    dataset: Dataset
    projection: Projection
    experiment: Experiment
    history: History
    colors: tuple[int, ...] | None = None
    names: tuple[str, ...] = ()  # what the user calls each cluster, by its id; see view/names.py

    @property
    def run(self) -> ShownRun:
        """For a player, with its colors and names."""
        return ShownRun(self.experiment, self.history, colors=self.colors, names=self.names)

    @property
    def id(self) -> str:
        return player_id(self.dataset, [self.experiment])

"""The basin map: all starting centers are held but one, which visits a grid of positions."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cmeans.analysis.pausing import PauseOrStop, never
from cmeans.analysis.starts.series import Ends, ManyRuns, work_through
from cmeans.engine import Restarts, restarts, sweep_start
from cmeans.experiment import Experiment

WIDEST, TALLEST = 2.0, 1.0  # the map's width over its height


def grid(bounds: list[list[float]], side: int) -> np.ndarray:
    """side² positions, row by row from the bottom. Narrow bounds are widened."""
    spans, middles = np.ptp(bounds, axis=1), np.mean(bounds, axis=1)
    spans = np.maximum(spans, [spans[1] * TALLEST, spans[0] / WIDEST])
    steps = (np.arange(side) + 0.5) / side - 0.5
    # Short numbers make short links.
    digits = 2 - int(np.floor(np.log10(spans.min() / side)))
    x, y = (np.round(middles[axis] + steps * spans[axis], digits) for axis in (0, 1))
    return np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)


@dataclass(frozen=True, eq=False)
class Sweep:
    """One start for each position: `centers`, with the center `swept` put at that position."""

    centers: np.ndarray
    swept: int
    positions: np.ndarray

    def start(self, position: int) -> np.ndarray:
        centers = self.centers.copy()
        centers[self.swept] = self.positions[position]
        return centers

    def run(
        self,
        X: np.ndarray,
        experiment: Experiment,
        pause_or_stop: PauseOrStop = never,
        kept: Ends | None = None,
    ) -> Iterator[tuple[Ends, float]]:
        """Yields the ends of the positions so far, and the share that is done."""
        given = experiment.starting_at(self.centers)
        options = {"seed": given.seed, "should_stop": pause_or_stop, **given.settings}

        def make(first: int, n: int, keep_centers: bool) -> Restarts:
            options["keep_centers"] = keep_centers
            if given.k != len(self.centers):  # `sweep_start` takes k from the centers
                start = self.start(first)
                return restarts(X, given.k, 1, given.algorithm, start, first=given.run, **options)
            moved = (self.centers, self.swept, self.positions[first : first + n])
            return sweep_start(X, *moved, given.algorithm, run=given.run, **options)

        series = ManyRuns(given, len(self.positions), make, kept=kept)
        for share in work_through(series, pause_or_stop=pause_or_stop):
            yield series.ends(), share

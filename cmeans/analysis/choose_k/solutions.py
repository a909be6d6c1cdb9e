"""A good partition for each k, with the experiment that ends at exactly that partition."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cmeans.analysis.best import BEST_ALGORITHM, BEST_START
from cmeans.analysis.matching import match
from cmeans.analysis.pausing import PauseOrStop, never
from cmeans.data.dataset import Dataset
from cmeans.data.examples import Source
from cmeans.engine import count_distinct, swap_prospects
from cmeans.engine.samples import Samples
from cmeans.engine.stream import sample_rows
from cmeans.experiment import Experiment, PlannedStage

_JC_TOL = 1e-4


@dataclass(frozen=True, eq=False)
class Solution:
    experiment: Experiment  # with no source, since all data with the same numbers shares it
    labels: np.ndarray
    centers: np.ndarray
    jc: float
    colors: np.ndarray  # each cluster's place in the palette, which it keeps as k grows

    @property
    def k(self) -> int:
        return len(self.centers)


def seeded_rows(X: np.ndarray, values: int, least: int, most: int) -> np.ndarray:
    """The rows of a sample that holds about so many values. Small data is taken whole."""
    size = max(least, min(values // X.shape[1], most))
    return sample_rows(len(X), size, 0, "choose k")


def taken(X: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Those rows of `seeded_rows`, which are not copied if they are all."""
    return X[rows] if len(rows) < len(X) else X


def distinct_count(X: np.ndarray, most: int) -> int:
    """The number of distinct samples, counted no further than `most`."""
    return count_distinct(np.ascontiguousarray(X), most)


def search_rows(X: np.ndarray, top: int) -> np.ndarray:
    """Where `swap` searches. On large data that is a sample, and batch goes on from there."""
    rows = seeded_rows(X, 1_000_000, 2_000, 20_000)
    return rows if distinct_count(X[rows], top) == top else np.arange(len(X))


def solutions(
    dataset: Dataset, top: int, pause_or_stop: PauseOrStop = never, last: Solution | None = None
) -> Iterator[Solution]:
    """For each k after `last`, up to `top`, with a J_c that never rises. A stop ends it early."""
    samples, rows = Samples.of(dataset.X), search_rows(dataset.X, top)
    searched = Samples.of(dataset.X[rows]) if len(rows) < dataset.n else samples
    for k in range(last.k + 1 if last else 1, top + 1):
        experiment = Experiment(Source(), k, (PlannedStage.of(BEST_ALGORITHM),), BEST_START)
        end = experiment.end(searched, pause_or_stop)
        if end and searched is not samples:
            experiment = experiment.using("batch", jc_tol=_JC_TOL).starting_at(end.centers)
            end = experiment.end(samples, pause_or_stop)
            if end and is_misplaced(samples, end.labels, k):
                experiment = experiment.using(BEST_ALGORITHM).starting_at(end.centers)
                end = experiment.end(samples, pause_or_stop)
        if end and last and end.criterion > last.jc:
            experiment = experiment.starting_at(_one_more(dataset.X, last))
            end = experiment.end(samples, pause_or_stop)
        if end is None or pause_or_stop():
            return
        labels = end.labels.astype(np.min_scalar_type(-k))
        colors = np.arange(k) if last is None else match(labels, last.colors[last.labels], k)
        last = Solution(experiment, labels, end.centers, end.criterion, colors)
        yield last


def is_misplaced(samples: Samples | np.ndarray, labels: np.ndarray, k: int) -> bool:
    """Whether moving a center would surely pay, as when the sample missed a small, far group."""
    costs, gains = swap_prospects(samples, labels, k)
    return bool(gains.max() > costs.min())


def _one_more(X: np.ndarray, solution: Solution) -> np.ndarray:
    """Its centers and the worst-placed sample: a start that is already below its J_c."""
    gaps = solution.centers[solution.labels]
    gaps -= X
    errors = np.square(gaps, out=gaps).sum(axis=1)
    return np.vstack([solution.centers, X[errors.argmax()]])

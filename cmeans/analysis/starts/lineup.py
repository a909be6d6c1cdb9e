"""Several algorithms from the same starts: how each of them ends from each start."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from cmeans.analysis.pausing import PauseOrStop, never
from cmeans.analysis.starts.accuracy import Accuracies, known_classes
from cmeans.analysis.starts.beginnings import Placement, beginnings
from cmeans.analysis.starts.series import Ends, ManyRuns, work_through
from cmeans.analysis.starts.success import Gauge, Target, criterion_of, lowest
from cmeans.data.dataset import Dataset
from cmeans.engine.samples import Samples
from cmeans.experiment import Experiment

ALL_LISTED_UP_TO, FIRST_LISTED = 50, 20  # starts; of more, only the first are listed


@dataclass(frozen=True, eq=False)
class Entrant:
    """One algorithm's runs, in the order of the starts."""

    experiment: Experiment
    ends: Ends
    accuracy: np.ndarray | None  # if classes are known
    gauge: Gauge


@dataclass(frozen=True, eq=False)
class Lineup:
    entrants: tuple[Entrant, ...]  # all have made the same number of runs
    listed: tuple[Placement, ...]  # of the first starts

    def __len__(self) -> int:
        return len(self.entrants[0].ends)

    @property
    def leader(self) -> Experiment:
        return _leader([one.experiment for one in self.entrants])

    @property
    def alike(self) -> list[Entrant]:
        """The first entrant and those with its criterion, whose values can be compared."""
        first = criterion_of(self.entrants[0].experiment)
        return [one for one in self.entrants if criterion_of(one.experiment) == first]

    def targets(self, known: Mapping[str, float]) -> list[Target]:
        """For each entrant, the least value of its criterion, here or among those `known`."""
        best = dict(known)
        for one in self.entrants:
            name = criterion_of(one.experiment)
            best[name] = min(best.get(name, np.inf), lowest(one.ends))
        return [Target(best[criterion_of(one.experiment)], one.gauge) for one in self.entrants]


def _leader(experiments: Sequence[Experiment]) -> Experiment:
    """The one whose starts are listed. ISODATA may begin with another number of centers."""
    return min(experiments, key=lambda one: one.start_size != one.k)


def line_up(
    dataset: Dataset,
    experiments: Sequence[Experiment],
    count: int,
    pause_or_stop: PauseOrStop = never,
    kept: Lineup | None = None,
) -> Iterator[tuple[Lineup, float]]:
    """So many runs of each experiment, from its own run on. They differ in their algorithms.

    Yields the starts that all have finished, and the share that is done. It goes on from `kept`.
    """
    samples, classes, leader = Samples.of(dataset.X), known_classes(dataset), _leader(experiments)
    scorer = None if classes is None else Accuracies(samples, classes, pause_or_stop)
    earlier = {one.experiment: one for one in kept.entrants} if kept else {}
    series, gauges = [], [Gauge(one.algorithm, dataset.n) for one in experiments]
    for experiment in experiments:
        ended = earlier.get(experiment)
        if scorer and ended and ended.accuracy is not None:
            scorer.known.update(zip(ended.ends.partition.tolist(), ended.accuracy, strict=True))
        how = (count, pause_or_stop, None, ended.ends if ended else None)
        series.append(ManyRuns.of_restarts(samples, experiment, *how))
    runs = range(leader.run, leader.run + count)
    listed = list(kept.listed if kept else ())
    most = count if count <= ALL_LISTED_UP_TO else FIRST_LISTED
    coming = beginnings(samples, leader, runs[len(listed) : most], pause_or_stop)
    for share in work_through(*series, pause_or_stop=pause_or_stop):
        if not (done := min(one.done for one in series)):
            continue
        ends = [one.ends().first(done) for one in series]
        scores = [
            scorer.of(experiment, runs[:done], one.partition) if scorer else None
            for experiment, one in zip(experiments, ends, strict=True)
        ]
        if done := min(done if score is None else len(score) for score in scores):
            listed += islice(coming, max(0, done - len(listed)))
            entrants = (
                Entrant(run, one.first(done), None if score is None else score[:done], gauge)
                for run, one, score, gauge in zip(experiments, ends, scores, gauges, strict=True)
            )
            yield Lineup(tuple(entrants), tuple(listed)), share


@dataclass(frozen=True)
class Duel:
    """From how many starts one algorithm ends lower than another, level with it, and higher."""

    lower: int
    level: int
    higher: int

    @classmethod
    def of(cls, one: Entrant, other: Entrant) -> Duel | None:
        """None unless they share a criterion, and some start gives k clusters with both."""
        fair = one.ends.comparable & other.ends.comparable
        if criterion_of(one.experiment) != criterion_of(other.experiment) or not fair.any():
            return None
        mine, theirs = one.ends.criterion[fair], other.ends.criterion[fair]
        ceiling = one.gauge.ceiling
        lower, higher = int((ceiling(mine) < theirs).sum()), int((ceiling(theirs) < mine).sum())
        return cls(lower, len(mine) - lower - higher, higher)

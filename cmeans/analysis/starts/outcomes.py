"""The distinct ways in which restarts end. Partitions that differ only in numbering are one."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from cmeans.analysis.matching import colors_by_id, match
from cmeans.analysis.pausing import PauseOrStop, never
from cmeans.analysis.starts.series import Ends, ManyRuns, outcome_key, work_through
from cmeans.analysis.starts.success import NEARLY, Gauge, Target, lowest
from cmeans.data.dataset import Dataset
from cmeans.engine import History
from cmeans.engine.samples import Samples
from cmeans.engine.unrecorded import RunEnd
from cmeans.experiment import Experiment

MOST_DRAWN = 10
RARE = 0.01  # below this share, counts differ mostly by chance
MOST_ALIKE = 3  # beyond so many outcomes of nearly equal value, different ones are drawn first


@dataclass(frozen=True, eq=False)
class Outcome:
    """One way to end, with all that it takes to draw it."""

    source: int | str  # the number of a run that ends here, or the name of another experiment
    partition: int  # its `outcome_key`
    value: float  # of the criterion
    comparable: bool  # as in `Ends`
    labels: np.ndarray
    centers: np.ndarray
    ids: np.ndarray
    most_clusters: int  # k, or the most clusters that its run ever has
    merged: bool  # whether soft clusters ended as one

    @classmethod
    def of(cls, source: int | str, history: History, k: int) -> Outcome:
        return cls.at(source, RunEnd.of(history), k)

    @classmethod
    def at(cls, source: int | str, end: RunEnd, k: int) -> Outcome:
        key = int(outcome_key(end.partition, end.collapsed))
        comparable = len(end.centers) == k and not end.collapsed
        facts = (key, end.criterion, comparable, end.labels.astype(np.int16))
        return cls(source, *facts, end.centers, end.ids, max(k, end.most_clusters), end.merged)


@dataclass(frozen=True, eq=False)
class Tally:
    """One entry for each distinct outcome, best first. Those that are not comparable come last."""

    partition: np.ndarray
    value: np.ndarray
    comparable: np.ndarray
    count: np.ndarray
    run: np.ndarray  # the first that ends there with that value
    of_run: np.ndarray  # for each run, the place of its outcome
    gauge: Gauge

    def __len__(self) -> int:
        return len(self.partition)

    def count_of(self, partition: int) -> int:
        return int(self.count[self.partition == np.uint64(partition)].sum())


def tally(ends: Ends, gauge: Gauge) -> Tally:
    keys, groups, counts = np.unique(ends.partition, return_inverse=True, return_counts=True)
    least = np.full(len(keys), np.inf)
    np.minimum.at(least, groups, ends.criterion)
    reaching = np.flatnonzero(ends.criterion <= gauge.ceiling(least[groups]))
    runs = reaching[np.unique(groups[reaching], return_index=True)[1]]
    order = np.lexsort((runs, ends.criterion[runs], ~ends.comparable[runs]))
    runs = runs[order]
    facts = (ends.criterion[runs], ends.comparable[runs], counts[order])
    return Tally(keys[order], *facts, runs, order.argsort()[groups], gauge)


def worth_drawing(outcomes: Tally) -> np.ndarray:
    """The places of the best, the worst and the most frequent, and then rare ones of all ranks."""
    places = np.arange(len(outcomes))
    # Outcomes whose values are nearly equal share a level.
    gauge, values = outcomes.gauge, outcomes.value
    levels = values / gauge.n if gauge.is_per_sample else np.log(np.maximum(values, 1e-300))
    levels = (levels - levels[0]) // np.log1p(NEARLY)
    order = np.lexsort((-outcomes.count, levels))
    alike = np.empty(len(places), bool)  # whether so many of its level are more frequent
    alike[order] = places - np.searchsorted(levels[order], levels[order]) >= MOST_ALIKE
    inner = (places > 0) & (places < len(places) - 1)
    scattered = places * 0.618034 % 1  # the golden ratio spreads the picks evenly over the ranks
    frequent = outcomes.count * (outcomes.count >= RARE * outcomes.count.sum())
    return np.sort(np.lexsort((scattered, -frequent, alike, inner))[:MOST_DRAWN])


@dataclass(frozen=True, eq=False)
class FoundOutcomes:
    """What the restarts have found so far."""

    ends: Ends
    tally: Tally
    drawn: tuple[Outcome, ...]  # only these few keep their labels


def find_outcomes(
    dataset: Dataset,
    experiment: Experiment,
    count: int,
    pause_or_stop: PauseOrStop = never,
    truth: np.ndarray | None = None,
    kept: FoundOutcomes | None = None,
) -> Iterator[tuple[FoundOutcomes, float]]:
    """Make the runs 0 to count − 1, going on from `kept` if that is given.

    Yields all that is known so far, and the share that is done.
    """
    ended = None if kept is None else kept.ends
    samples = Samples.of(dataset.X)
    series = ManyRuns.of_restarts(
        samples, experiment.restarted_with(run=0), count, pause_or_stop, truth, ended
    )
    drawn = {int(outcome.source): outcome for outcome in (kept.drawn if kept else ())}

    def replay(run: int, is_best: bool) -> Outcome | None:
        # The best run is replayed even after a stop, but it still pauses for other work.
        end = experiment.restarted_with(run=run).end(
            samples, lambda: pause_or_stop() and not is_best
        )
        return None if end is None else Outcome.at(run, end, experiment.k)

    for share in work_through(series, pause_or_stop=pause_or_stop):
        ends = series.ends()
        outcomes = tally(ends, Gauge(experiment.algorithm, dataset.n))
        runs = outcomes.run[worth_drawing(outcomes)].tolist()
        replayed = {run: drawn.get(run) or replay(run, run == runs[0]) for run in runs}
        found = {run: outcome for run, outcome in replayed.items() if outcome}
        # After a stop no other is replayed, so the earlier pictures stand in.
        drawn = found if len(found) == len(runs) else drawn | found
        yield FoundOutcomes(ends, outcomes, tuple(drawn.values())), share


@dataclass(frozen=True, eq=False)
class ShownOutcomes:
    """The outcomes to show, best first, and the best value that they are compared with."""

    found: FoundOutcomes
    outcomes: tuple[Outcome, ...]
    target: Target
    own: int | None  # the partition of the user's fixed start

    def places(self, outcome: Outcome) -> np.ndarray:
        """Each cluster's place in the palette: that of its counterpart on the first card."""
        card = next((o for o in self.outcomes if o.partition == outcome.partition), outcome)
        painted = match(card.labels, self.outcomes[0].labels, len(card.centers))[card.labels]
        return match(outcome.labels, painted, len(outcome.centers))

    def colors(self, outcome: Outcome) -> tuple[int, ...]:
        """The colors to play its run in, so that the run ends looking like its card."""
        return colors_by_id(outcome.ids, self.places(outcome), outcome.most_clusters)


def outcomes_to_show(
    found: FoundOutcomes, experiment: Experiment, others: Mapping[str, History]
) -> ShownOutcomes:
    """The restarts' outcomes, the run named "own", and the best other run if it beats them all."""
    extra = {name: Outcome.of(name, history, experiment.k) for name, history in others.items()}
    own = extra.pop("own", None)
    gauge, best = found.tally.gauge, lowest(found.ends)
    by_partition = {outcome.partition: outcome for outcome in found.drawn}
    if own is not None:
        by_partition[own.partition] = own
        best = min(best, own.value) if own.comparable else best
    winner = None
    for challenger in extra.values():
        if challenger.comparable and gauge.ceiling(challenger.value) < best:
            winner, best = challenger, challenger.value
    if winner is not None:
        by_partition[winner.partition] = winner
    ordered = sorted(
        by_partition.values(), key=lambda outcome: (not outcome.comparable, outcome.value)
    )
    best_start = int(found.tally.partition[0])
    spare = [o for o in ordered[1:-1] if isinstance(o.source, int) and o.partition != best_start]
    spare.sort(key=lambda outcome: found.tally.count_of(outcome.partition))
    for outcome in spare[: max(0, len(ordered) - MOST_DRAWN)]:
        ordered.remove(outcome)
    return ShownOutcomes(found, tuple(ordered), Target(best, gauge), own.partition if own else None)

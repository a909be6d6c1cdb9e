"""The distinct ways in which restarts end. Partitions that differ only in numbering are one."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cmeans.analysis.matching import colors_by_id, match
from cmeans.analysis.pausing import PauseOrStop, never
from cmeans.analysis.starts.series import Ends, Series, work_through
from cmeans.analysis.starts.success import NEARLY, Standard, lowest, rounding_of
from cmeans.data.dataset import Dataset
from cmeans.engine import History, partition_key
from cmeans.experiment import Experiment

MOST_DRAWN = 10
RARE = 0.01  # below this share, counts differ mostly by chance
MOST_ALIKE = 3  # of outcomes whose values are nearly equal, while others wait to be drawn


@dataclass(frozen=True, eq=False)
class Outcome:
    source: int | str  # the number of a run that ends here, or the name of another experiment
    partition: int
    value: float
    comparable: bool
    labels: np.ndarray
    centers: np.ndarray
    ids: np.ndarray
    most: int  # k, or the most clusters that its run ever has
    merged: bool  # whether fuzzy centers ended in one place

    @classmethod
    def of(cls, source: int | str, history: History, k: int) -> Outcome:
        labels, centers = history.labels, history.centers
        most, merged = max(k, int(history.ks.max())), bool(history.stages[-1].merged)
        facts = (partition_key(labels), history.criterion, len(centers) == k)
        return cls(source, *facts, labels.astype(np.int16), centers, history[-1].ids, most, merged)


@dataclass(frozen=True, eq=False)
class Tally:
    """One entry for each distinct outcome, best first. Those that are not comparable come last."""

    partition: np.ndarray
    value: np.ndarray
    comparable: np.ndarray
    count: np.ndarray
    run: np.ndarray  # the first that ends there with that value
    of_run: np.ndarray  # for each run, the place of its outcome

    def __len__(self) -> int:
        return len(self.partition)

    def count_of(self, partition: int) -> int:
        return int(self.count[self.partition == np.uint64(partition)].sum())


def tally(ends: Ends, rounding: float) -> Tally:
    keys, groups, counts = np.unique(ends.partition, return_inverse=True, return_counts=True)
    least = np.full(len(keys), np.inf)
    np.minimum.at(least, groups, ends.criterion)
    reaching = np.flatnonzero(ends.criterion <= least[groups] * (1 + rounding))
    runs = reaching[np.unique(groups[reaching], return_index=True)[1]]
    order = np.lexsort((runs, ends.criterion[runs], ~ends.comparable[runs]))
    runs = runs[order]
    facts = (ends.criterion[runs], ends.comparable[runs], counts[order])
    return Tally(keys[order], *facts, runs, order.argsort()[groups])


def worth_drawing(outcomes: Tally) -> np.ndarray:
    """The places of the best, the worst and the most frequent, and then rare ones of all ranks."""
    places = np.arange(len(outcomes))
    levels = np.log(np.maximum(outcomes.value, 1e-300))
    levels = (levels - levels[0]) // np.log1p(NEARLY)
    counts = pd.Series(outcomes.count)
    alike = counts.groupby(levels).rank(method="first", ascending=False).to_numpy() > MOST_ALIKE
    inner = (places > 0) & (places < len(places) - 1)
    scattered = places * 0.618034 % 1
    frequent = outcomes.count * (outcomes.count >= RARE * outcomes.count.sum())
    return np.sort(np.lexsort((scattered, -frequent, alike, inner))[:MOST_DRAWN])


@dataclass(frozen=True, eq=False)
class Survey:
    ends: Ends
    tally: Tally
    drawn: tuple[Outcome, ...]  # only these few keep their labels


def survey(
    dataset: Dataset,
    experiment: Experiment,
    count: int,
    pause_or_stop: PauseOrStop = never,
    truth: np.ndarray | None = None,
    kept: Survey | None = None,
) -> Iterator[tuple[Survey, float]]:
    """The runs 0 to count − 1. Yields all that is known so far, and the share that is done."""
    ended = None if kept is None else kept.ends
    series = Series.of_restarts(
        dataset.X, experiment.restarted_with(run=0), count, pause_or_stop, truth, ended
    )
    drawn = {int(outcome.source): outcome for outcome in (kept.drawn if kept else ())}

    def replay(run: int, is_best: bool) -> Outcome | None:
        # The best run is replayed even after a stop, but it still pauses for other work.
        history = experiment.restarted_with(run=run).record(
            dataset, lambda: pause_or_stop() and not is_best
        )
        return None if history.stop_reason == "time" else Outcome.of(run, history, experiment.k)

    for share in work_through(series, pause_or_stop=pause_or_stop):
        ends = series.ends()
        outcomes = tally(ends, rounding_of(experiment))
        runs = outcomes.run[worth_drawing(outcomes)].tolist()
        replayed = {run: drawn.get(run) or replay(run, run == runs[0]) for run in runs}
        found = {run: outcome for run, outcome in replayed.items() if outcome}
        # After a stop no other is replayed, so the earlier pictures stand in.
        drawn = found if len(found) == len(runs) else drawn | found
        yield Survey(ends, outcomes, tuple(drawn.values())), share


@dataclass(frozen=True, eq=False)
class Lineup:
    """The outcomes to show, best first, and the standard that they are held to."""

    survey: Survey
    outcomes: tuple[Outcome, ...]
    standard: Standard
    own: int | None  # the partition of the user's fixed start

    def places(self, outcome: Outcome) -> np.ndarray:
        """Each cluster's place in the palette: that of its counterpart on the first card."""
        card = next((o for o in self.outcomes if o.partition == outcome.partition), outcome)
        painted = match(card.labels, self.outcomes[0].labels, len(card.centers))[card.labels]
        return match(outcome.labels, painted, len(outcome.centers))

    def colors(self, outcome: Outcome) -> tuple[int, ...]:
        """With which its run ends as its card looks."""
        return colors_by_id(outcome.ids, self.places(outcome), outcome.most)


def line_up(found: Survey, experiment: Experiment, others: Mapping[str, History]) -> Lineup:
    """Add the run "own", and the lowest of the other runs if it beats all the rest."""
    extra = {name: Outcome.of(name, history, experiment.k) for name, history in others.items()}
    own = extra.pop("own", None)
    rounding, best = rounding_of(experiment), lowest(found.ends)
    shown = {outcome.partition: outcome for outcome in found.drawn}
    if own is not None:
        shown[own.partition] = own
        best = min(best, own.value) if own.comparable else best
    winner = None
    for challenger in extra.values():
        if challenger.comparable and challenger.value * (1 + rounding) < best:
            winner, best = challenger, challenger.value
    if winner is not None:
        shown[winner.partition] = winner
    ordered = sorted(shown.values(), key=lambda outcome: (not outcome.comparable, outcome.value))
    best_start = int(found.tally.partition[0])
    spare = [o for o in ordered[1:-1] if isinstance(o.source, int) and o.partition != best_start]
    spare.sort(key=lambda outcome: found.tally.count_of(outcome.partition))
    for outcome in spare[: max(0, len(ordered) - MOST_DRAWN)]:
        ordered.remove(outcome)
    return Lineup(found, tuple(ordered), Standard(best, rounding), own.partition if own else None)

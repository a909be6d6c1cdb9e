"""Where a good run misses the known classes: another algorithm that finds them, if there is one."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from cmeans.analysis.aims import density
from cmeans.analysis.best import BEST_START
from cmeans.analysis.pausing import PauseOrStop
from cmeans.analysis.scores import purity
from cmeans.analysis.verdict import Verdict
from cmeans.data.dataset import Dataset
from cmeans.data.examples import Source
from cmeans.engine import ALGORITHMS, History
from cmeans.experiment import Experiment, PlannedStage
from cmeans.experiment.comparison import is_like_k_means
from cmeans.limits import limits
from cmeans.text import InputError

CLASSES_FOUND = 0.85  # the least purity at which clusters still count as the known classes
CLASSES_CURED = 0.95  # and the least at which another algorithm is offered
MOST_SEARCHED = 100_000  # numbers in the data
MOST_MERGED = 2_000  # samples
_STARTS = 3


def missed(dataset: Dataset, history: History) -> Verdict | None:
    """What is said instead of good news, where the clusters are not the known classes."""
    if dataset.classes is None or history.k != len(dataset.class_names):
        return None
    if (accuracy := purity(history.labels, dataset.classes)) >= CLASSES_FOUND:
        return None
    row, facts = ALGORITHMS[history.algorithm], {"accuracy": accuracy, "own": history.algorithm}
    if is_like_k_means(row) and not row.has_own_criterion:
        return Verdict("not_classes", facts, tone="note")
    return Verdict("other_classes", facts, tone="note")


def can_search(dataset: Dataset) -> bool:
    return dataset.X.size <= MOST_SEARCHED


def first_trials(dataset: Dataset) -> list[Experiment]:
    """One run of each algorithm that is tried, in their order."""
    stages = [PlannedStage.of("mixture"), PlannedStage.of("dbscan")]
    if dataset.n <= min(MOST_MERGED, limits().max_merged):
        stages.append(PlannedStage.of("hierarchical", linkage="single"))
    return [Experiment(Source(), len(dataset.class_names), (one,), BEST_START) for one in stages]


def with_cure(found: Verdict, dataset: Dataset, pause: PauseOrStop) -> Verdict:
    assert dataset.classes is not None
    for first in first_trials(dataset):
        for trial, history in _variants(dataset, first, pause):
            if history.stop_reason == "time":
                return found
            reached = purity(history.labels, dataset.classes)
            if history.k == trial.k and reached >= CLASSES_CURED:
                is_same = trial.algorithm == found.facts["own"] and trial.row.has_start
                action = "other_start" if is_same else "algorithm"
                facts = found.facts | {"reached": reached}
                return replace(found, facts=facts, instead=trial, action=action, more=action)
    return found


def _variants(
    dataset: Dataset, first: Experiment, pause: PauseOrStop
) -> Iterator[tuple[Experiment, History]]:
    """The run itself, and then from other starts, or with an ε that gives k clusters."""
    try:
        history = first.record(dataset, pause)
    except InputError:  # too many features for full covariances
        return
    yield first, history
    others = [replace(first, seed=seed) for seed in range(1, _STARTS) if first.row.has_start]
    if not first.row.has_k:
        rungs = density.ladder(dataset, first, history.stages[0].settings["min_samples"], pause)
        fitting = [rung.eps for rung in rungs if rung.k == first.k]
        others = [first.using(eps=eps) for eps in fitting[len(fitting) // 2 :][:1]]
    yield from ((other, other.record(dataset, pause)) for other in others)

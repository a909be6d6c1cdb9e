"""The accuracy of restarts, which keep no labels. Each distinct partition is run once more."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from cmeans.analysis.pausing import PauseOrStop, never
from cmeans.analysis.scores import purity
from cmeans.data.dataset import Dataset
from cmeans.engine.samples import Samples
from cmeans.experiment import Experiment


def known_classes(dataset: Dataset) -> np.ndarray | None:
    """The classes, if any sample has one."""
    classes = dataset.classes
    return classes if classes is not None and (classes >= 0).any() else None


@dataclass
class Accuracies:
    samples: Samples
    classes: np.ndarray
    pause_or_stop: PauseOrStop = never
    known: dict[int, float] = field(default_factory=dict)  # by partition, for any algorithm

    def of(self, experiment: Experiment, runs: Iterable[int], partitions: np.ndarray) -> np.ndarray:
        """Of those runs, which end in those partitions. After a stop, only of the first ones."""
        found = []
        for run, partition in zip(runs, partitions.tolist(), strict=True):
            if partition not in self.known:
                end = experiment.restarted_with(run=run).end(self.samples, self.pause_or_stop)
                if end is None:
                    break
                self.known[partition] = purity(end.labels, self.classes)
            found.append(self.known[partition])
        return np.array(found)

"""An experiment: the data, the start, and the stages to run."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from cmeans.data.dataset import Dataset
from cmeans.data.examples import Points, Source, as_points
from cmeans.engine import (
    ALGORITHMS,
    GIVEN_CENTERS,
    SETTINGS,
    START_METHODS,
    Algorithm,
    History,
    Partition,
    Rows,
    StartMethod,
    fit,
)
from cmeans.engine.samples import Samples
from cmeans.engine.starts.reading import name_of_start
from cmeans.engine.unrecorded import RunEnd, end_of
from cmeans.limits import limits
from cmeans.text import InputError, Message

Start = str | Rows | Partition | Points  # a method's name, or what the user gave
MAX_STAGES = 8
MAX_STAYS = 2_000  # samples; with `record_stays`, each is a step of every sweep
GIVEN_STARTS = ("centers", "rows", "groups")  # the forms in which a user can give a start
LENGTHS = tuple(name for name, setting in SETTINGS.items() if setting.is_length)
RESTARTABLE = [name for name, row in ALGORITHMS.items() if row.has_start]
MAIN_SETTINGS = tuple(name for name, setting in SETTINGS.items() if setting.main)
ALL_STARTS = START_METHODS | {name: replace(GIVEN_CENTERS, name=name) for name in GIVEN_STARTS}


def size_of_start(init: Start) -> int | None:
    """The number of centers in a start that the user gave, or None for a method."""
    if isinstance(init, Rows):
        return len(init.rows)
    if isinstance(init, Partition):
        return max(init.labels) + 1
    return None if isinstance(init, str) else len(init)


@dataclass(frozen=True)
class PlannedStage:
    """An algorithm and its settings, which are kept as pairs so that a stage can be hashed."""

    algorithm: str
    pairs: tuple[tuple[str, Any], ...]

    @classmethod
    def of(cls, algorithm: str, **settings: Any) -> PlannedStage:
        """A stage with every setting filled in. Settings of other algorithms are passed over."""
        defaults = ALGORITHMS[algorithm].settings
        filled = {name: settings.get(name, default) for name, default in defaults.items()}
        if "max_iter" in filled:
            filled["max_iter"] = min(filled["max_iter"], limits().max_iter)
        return cls(algorithm, tuple(filled.items()))

    @property
    def settings(self) -> dict[str, Any]:
        return dict(self.pairs)


@dataclass(frozen=True)
class Experiment:
    """An algorithm with no k or no start passes those over. They are kept for the next one."""

    source: Source
    k: int
    stages: tuple[PlannedStage, ...]
    init: Start = "random"
    seed: int = 0
    run: int = 0

    @property
    def algorithm(self) -> str:
        return self.stages[0].algorithm

    @property
    def settings(self) -> dict[str, Any]:
        return self.stages[0].settings

    @property
    def row(self) -> Algorithm:
        return ALGORITHMS[self.algorithm]

    @property
    def main_setting(self) -> str | None:
        """The one that changes the result so much that it is always named."""
        return next((name for name in self.settings if name in MAIN_SETTINGS), None)

    @property
    def essence(self) -> Experiment:
        """Only what the history on given samples depends on, so that equal runs are shared."""
        run = replace(self, source=Source())
        if not self.row.has_start:
            seed = self.seed if len(self.stages) > 1 else 0
            run = replace(run, init="random", seed=seed, run=0)
        return run if self.row.has_k else replace(run, k=1)

    @property
    def start_name(self) -> str:
        return name_of_start(self.init)

    @property
    def start_method(self) -> StartMethod:
        return ALL_STARTS[self.start_name]

    @property
    def start_size(self) -> int:
        """The number of starting centers, which for some algorithms need not be k."""
        setting = self.row.start_size
        return size_of_start(self.init) or (setting and self.settings[setting]) or self.k

    @property
    def needs_k_centers(self) -> bool:
        """Whether the start must have exactly k centers."""
        return self.row.start_size is None

    def is_seeded(self, n: int) -> bool:
        """Whether the seed changes the start on n samples."""
        return self.start_method.is_seeded(n)

    def seed_matters(self, n: int) -> bool:
        """Whether the seed changes the start, the visiting order or an algorithm's own draws."""
        return (self.row.has_start and self.is_seeded(n)) or any(
            ALGORITHMS[stage.algorithm].uses_seed or stage.settings.get("order") == "shuffled"
            for stage in self.stages
        )

    def using(self, algorithm: str | None = None, **settings: Any) -> Experiment:
        """With another algorithm or other settings. Those that still apply are kept."""
        stage = PlannedStage.of(algorithm or self.algorithm, **{**self.settings, **settings})
        return self.restarted_with(stages=(stage,))

    def restarted_with(self, **fields: Any) -> Experiment:
        """With other fields. It is another run, so what continued this one is dropped."""
        changed = replace(self, **{"stages": self.stages[:1], **fields})
        new, old = changed.source, self.source
        is_same_space = (new.scale, new.dim) == (old.scale, old.dim)
        return changed if is_same_space or "stages" in fields else changed.without_lengths()

    def without_lengths(self) -> Experiment:
        """For other data or another scale, where a distance that the user typed means nothing."""
        return self.using(**dict.fromkeys(LENGTHS))

    def starting_at(self, centers: np.ndarray) -> Experiment:
        """From given centers, in the units of the clustering space."""
        if setting := self.row.start_size:
            return self.using(**{setting: None}).restarted_with(init=as_points(centers))
        return self.restarted_with(init=as_points(centers), k=len(centers))

    def then(self, algorithm: str, **settings: Any) -> Experiment:
        """The same timeline, continued with another stage."""
        return replace(self, stages=(*self.stages, PlannedStage.of(algorithm, **settings)))

    @property
    def most_samples(self) -> int | None:
        """The app's limit for an algorithm whose memory grows with n²."""
        most = self.row.most_samples
        return most and min(most, limits().max_merged)

    def check_size(self, n: int) -> None:
        if n > MAX_STAYS and any(s.settings.get("record_stays") for s in self.stages):
            raise InputError("settings.too_many_stays", n=n, limit=MAX_STAYS)
        if (most := self.most_samples) and n > most:
            algorithm = Message(f"settings.algorithm.{self.algorithm}")
            raise InputError("settings.too_many_pairs", algorithm=algorithm, n=n, limit=most)

    def record(self, dataset: Dataset, pause_or_stop: Callable[[], bool] | None = None) -> History:
        self.check_size(dataset.n)
        first, *rest = self.stages
        history = fit(dataset.X, *self._first_run(), should_stop=pause_or_stop, **first.settings)
        for stage in rest:
            if history.stop_reason == "time":
                break
            history = history.then(
                stage.algorithm, seed=self.seed, should_stop=pause_or_stop, **stage.settings
            )
        return history

    def end(self, samples: Samples, pause_or_stop: Callable[[], bool]) -> RunEnd | None:
        """Where the first stage ends, or None if it is stopped. That costs less than its record."""
        return end_of(samples, *self._first_run(), should_stop=pause_or_stop, **self.settings)

    def _first_run(self) -> tuple[int | None, str, Any, int, int]:
        if not self.row.has_start:
            return self.k if self.row.has_k else None, self.algorithm, None, 0, 0
        init = np.array(self.init) if self.start_name == "centers" else self.init
        return self.k, self.algorithm, init, self.seed, self.run


@dataclass(frozen=True, eq=False)
class Performed:
    """An experiment, carried out on its own data."""

    experiment: Experiment
    dataset: Dataset
    history: History

    @classmethod
    def of(cls, experiment: Experiment) -> Self:
        dataset = experiment.source.load()
        return cls(experiment, dataset, experiment.record(dataset))

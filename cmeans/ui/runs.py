"""From an experiment to its data, its projection and its history, through the cache."""

from __future__ import annotations

from dataclasses import replace

from cmeans.analysis.best import BEST_ALGORITHM, best_found
from cmeans.data.dataset import Dataset
from cmeans.data.examples import Source
from cmeans.engine import ALGORITHMS, History
from cmeans.engine.run.series import CompiledRule
from cmeans.experiment import Experiment
from cmeans.experiment.params import Choice, Several
from cmeans.ui.capacity.cache import cached
from cmeans.ui.runtime import jobs
from cmeans.ui.runtime.jobs import Job
from cmeans.ui.shell import Page
from cmeans.view.projection import Projection, axis_choices, project, usual_axes

_STAYS_EFFORT = 20  # recording every visit costs about as much as this many runs of batch
_LOAD_BYTES = 60  # that generating data takes for each number
_SAMPLE_BYTES = 100


def dataset_of(source: Source) -> Dataset:
    """Built-in, generated or typed data. An upload comes from `data_panel`."""
    return cached(source, source.load, _LOAD_BYTES * source.cells, is_new_data=True)


def axes_of(page: Page, dataset: Dataset) -> tuple[str, ...]:
    if dataset.d <= 2:
        return usual_axes(dataset)
    chosen = page.option("axes", Several(Choice(axis_choices(dataset)), 3), ())
    return tuple(dict.fromkeys(chosen)) or usual_axes(dataset)


def projection_of(dataset: Dataset, axes: tuple[str, ...] = ()) -> Projection:
    key = ("projection", dataset.token, axes)
    return cached(key, lambda: project(dataset, axes), 1.5 * memory_of(dataset))


def size_of(dataset: Dataset, experiment: Experiment) -> int:
    """For `jobs.ask`: the size of one run."""
    effort = sum(ALGORITHMS[stage.algorithm].effort for stage in experiment.stages)
    effort += experiment.start_method.effort
    effort += _STAYS_EFFORT if experiment.settings.get("record_stays") else 0
    return dataset.X.size * experiment.k * effort


def memory_of(dataset: Dataset, *experiments: Experiment) -> float:
    """For `needs`: the most bytes that one of these runs takes, or any other pass over the data.

    That is a copy of the data, or two for a rule in NumPy, and some numbers for each sample.
    A long history grows beyond it.
    """
    rules = [ALGORITHMS[stage.algorithm].rule for one in experiments for stage in one.stages]
    copies = 1.2 if all(isinstance(rule, CompiledRule) for rule in rules) else 2.3
    return copies * dataset.X.nbytes + _SAMPLE_BYTES * dataset.n


def record(dataset: Dataset, experiment: Experiment, name: str = "run") -> Job[History]:
    question = ("run", dataset.fingerprint, replace(experiment, source=Source()))
    return jobs.ask(
        name,
        question,
        lambda work: experiment.record(dataset, work.pause_or_stop),
        size_of(dataset, experiment),
        needs=memory_of(dataset, experiment),
        # A step for each visit can make a history of any length.
        grows=any(ALGORITHMS[stage.algorithm].visits for stage in experiment.stages),
    )


def best(dataset: Dataset, k: int) -> Job[History]:
    """The best found on this data, which all visitors share."""
    question = ("best", dataset.fingerprint, k)
    return jobs.ask(
        "best",
        question,
        lambda work: best_found(dataset.X, k, work.pause_or_stop),
        dataset.X.size * k * ALGORITHMS[BEST_ALGORITHM].effort,
        needs=memory_of(dataset),
    )

"""From an experiment to its data, its projection and its history, through the cache."""

from __future__ import annotations

from cmeans.analysis.best import BEST_ALGORITHM, best_found
from cmeans.data.dataset import Dataset
from cmeans.data.examples import Source
from cmeans.engine import ALGORITHMS, Algorithm, History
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
_PLAIN_FEATURES = 8  # up to so many, the d² entries of a covariance cost little beside the rest
_COVARIANCE_BYTES = 160  # that the sums and factors take for each entry of a covariance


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
    rows = [ALGORITHMS[stage.algorithm] for stage in experiment.stages]
    effort = experiment.start_method.effort if experiment.row.has_start else 0
    effort += _STAYS_EFFORT if experiment.settings.get("record_stays") else 0
    stages = sum(_stage_size(dataset, experiment.k, row) for row in rows)
    return stages + dataset.X.size * experiment.k * effort


def _stage_size(dataset: Dataset, k: int, row: Algorithm) -> int:
    n, d = dataset.n, dataset.d
    if row.most_samples is not None:  # it measures every pair
        return n * n * (d + 2) // 2
    if not row.has_k:  # the search for neighbors looks at more of the data with each feature
        return n * d * min(n, row.effort * 2 ** min(max(d, 2), 20))
    return n * d * k * row.effort * (max(1, d // _PLAIN_FEATURES) if row.has_covariances else 1)


def memory_of(dataset: Dataset, *experiments: Experiment) -> float:
    """For `needs`: the most bytes that one of these runs takes, or any other pass over the data.

    That is a copy of the data, or two for a rule in NumPy, some numbers for each sample, and the
    rule's own matrices. A long history grows beyond it.
    """
    rows = [(ALGORITHMS[stage.algorithm], one.k) for one in experiments for stage in one.stages]
    copies = 1.2 if all(isinstance(row.rule, CompiledRule) for row, _ in rows) else 2.3
    matrices = max((_matrix_bytes(dataset, k, row) for row, k in rows), default=0)
    return copies * dataset.X.nbytes + _SAMPLE_BYTES * dataset.n + matrices


def _matrix_bytes(dataset: Dataset, k: int, row: Algorithm) -> int:
    if row.most_samples is not None:
        return 9 * dataset.n**2  # the distance of each pair twice, and a byte to check it
    return _COVARIANCE_BYTES * k * dataset.d**2 if row.has_covariances else 0


def record(dataset: Dataset, experiment: Experiment, name: str = "run") -> Job[History]:
    experiment.check_size(dataset.n)  # before memory is set aside for a run that is refused
    rows = [ALGORITHMS[stage.algorithm] for stage in experiment.stages]
    return jobs.ask(
        name,
        ("run", dataset.fingerprint, experiment.essence),
        lambda work: experiment.record(dataset, work.pause_or_stop),
        size_of(dataset, experiment),
        needs=memory_of(dataset, experiment),
        # A step for each visit, or a matrix for each step, can make a history of any size.
        grows=any(row.visits or row.has_covariances for row in rows),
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

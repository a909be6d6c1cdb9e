"""The Python programs that reproduce a run, or what a report shows."""

from __future__ import annotations

from collections.abc import Sequence
from urllib.parse import urlencode

from cmeans.data.dataset import Dataset
from cmeans.engine import Partition, Rows
from cmeans.experiment import Experiment, to_query
from cmeans.text import Words

INLINE_UP_TO = 60  # numbers in a data set that is written out in the code


def python_code(experiment: Experiment, dataset: Dataset, t: Words) -> str:
    """A program that gives the same history. Large uploaded data comes from a file beside it."""
    return runs_code([experiment], dataset, t)


def runs_code(experiments: Sequence[Experiment], dataset: Dataset, t: Words) -> str:
    """Of runs on the same data, one after another."""
    lines = _opening(experiments[0], dataset, t)
    for experiment in experiments:
        lines += _fit(experiment, str(experiment.run))
        lines.append("print(history.jc, history.n_iter, history.stop_reason)")
    return "\n".join(lines)


def starts_code(
    on: Experiment, repeated: Sequence[Experiment], count: int, dataset: Dataset, t: Words
) -> str:
    """Each of `repeated` from so many starts, with the data of `on`."""
    lines = [*_opening(on, dataset, t), f"for run in range({count}):"]
    for experiment in repeated:
        lines += (f"    {line}" for line in _fit(experiment, "run"))
        lines.append("    print(run + 1, history.algorithm, history.n_iter, history.criterion)")
    return "\n".join(lines)


def choose_k_code(on: Experiment, dataset: Dataset, top: int, t: Words) -> str:
    """X is scaled already."""
    call = f'print(cmeans.choose_k(X, max_k={top}, scale="none"))'
    return "\n".join([*_opening(on, dataset, t), call])


def _opening(experiment: Experiment, dataset: Dataset, t: Words) -> list[str]:
    if dataset.X.size <= INLINE_UP_TO:
        return ["import cmeans", "", f"X = {dataset.X.tolist()}"]
    if experiment.source.name == "upload":
        load = f'X = np.load("samples.npy")  # {t("share.samples_comment")}'
        return ["import cmeans", "import numpy as np", "", load]
    query = to_query(experiment)
    source = dict(list(query.items())[1 : list(query).index("k")])
    return ["import cmeans", "", f'X = cmeans.example("{urlencode(source)}")']


def _fit(experiment: Experiment, run: str) -> list[str]:
    first, *rest = experiment.stages
    init = experiment.init
    start = f"cmeans.{init!r}" if isinstance(init, Rows | Partition) else repr(init)
    arguments = [f"k={experiment.k}", f"algorithm={first.algorithm!r}", f"init={start}"]
    arguments += [f"seed={experiment.seed}", f"run={run}", *_keywords(first.settings)]
    lines = [f"history = cmeans.fit(X, {', '.join(arguments)})"]
    for stage in rest:
        arguments = [repr(stage.algorithm), f"seed={experiment.seed}", *_keywords(stage.settings)]
        lines.append(f"history = history.then({', '.join(arguments)})")
    return lines


def _keywords(settings: dict[str, object]) -> list[str]:
    return [f"{name}={value!r}" for name, value in settings.items() if value is not None]

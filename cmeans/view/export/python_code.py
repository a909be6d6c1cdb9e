"""The Python programs that reproduce a run, or what a report shows."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from urllib.parse import urlencode

import numpy as np

from cmeans.data.dataset import Dataset, TableFile
from cmeans.engine import Partition, Rows
from cmeans.experiment import Experiment, to_query
from cmeans.text import Words

INLINE_UP_TO = 60  # numbers in a data set that is written out in the code
_BY_CENTERS = "history.jc, history.n_iter, history.stop_reason"
_WITH_NOISE = 'history.k, "clusters,", (history.labels < 0).sum(), "noise"'


def python_code(experiment: Experiment, dataset: Dataset, t: Words) -> str:
    """A program that gives the same history. Large uploaded data comes from a file beside it."""
    return runs_code([experiment], dataset, t)


def runs_code(experiments: Sequence[Experiment], dataset: Dataset, t: Words) -> str:
    """Of runs on the same data, one after another."""
    file = _file_for(experiments, dataset)
    lines = _opening(experiments[0], dataset, file, t)
    for experiment in experiments:
        lines += _fit(experiment, str(experiment.run), dataset, file)
        lines.append(f"print({_BY_CENTERS if experiment.row.has_centers else _WITH_NOISE})")
        lines += ["print(result)"] * (file is not None and len(experiment.stages) == 1)
    return "\n".join(lines)


def starts_code(
    on: Experiment, repeated: Sequence[Experiment], count: int, dataset: Dataset, t: Words
) -> str:
    """Each of `repeated` from so many starts, with the data of `on`."""
    file = _file_for([on, *repeated], dataset)
    lines = [*_opening(on, dataset, file, t), f"for run in range({count}):"]
    for experiment in repeated:
        lines += (f"    {line}" for line in _fit(experiment, "run", dataset, file))
        lines.append("    print(run + 1, history.algorithm, history.n_iter, history.criterion)")
    return "\n".join(lines)


def choose_k_code(on: Experiment, dataset: Dataset, top: int, t: Words) -> str:
    """X is scaled already, while a table is not."""
    file = _file_for([], dataset)
    arguments = f"table, max_k={top}, **columns" if file else f'X, max_k={top}, scale="none"'
    return "\n".join([*_opening(on, dataset, file, t), f"print(cmeans.choose_k({arguments}))"])


def _file_for(experiments: Sequence[Experiment], dataset: Dataset) -> TableFile | None:
    """The user's own file, if the program is to read that.

    `cluster` takes centers in the original units, and the way there and back would round them.
    """
    is_rounded = dataset.scale != "none" and any(e.start_name == "centers" for e in experiments)
    return None if is_rounded or dataset.X.size <= INLINE_UP_TO else dataset.file


def _opening(
    experiment: Experiment, dataset: Dataset, file: TableFile | None, t: Words
) -> list[str]:
    if file:
        reading = ", ".join([repr(file.name), *_keywords(file.overrides)])
        missing = None if file.missing == "drop" else file.missing
        chosen = {"features": list(dataset.features), "scale": dataset.scale, "missing": missing}
        columns = f"columns = dict({', '.join(_keywords(chosen))})"
        return ["import cmeans", "", f"table = cmeans.read_table({reading})", columns]
    if dataset.X.size <= INLINE_UP_TO:
        return ["import cmeans", "", f"X = {dataset.X.tolist()}"]
    if experiment.source.name == "upload":
        load = f'X = np.load("samples.npy")  # {t("share.samples_comment")}'
        return ["import cmeans", "import numpy as np", "", load]
    query = to_query(experiment)
    source = dict(list(query.items())[1 : list(query).index("k")])
    return ["import cmeans", "", f'X = cmeans.example("{urlencode(source)}")']


def _fit(experiment: Experiment, run: str, dataset: Dataset, file: TableFile | None) -> list[str]:
    first, *rest = experiment.stages
    init = experiment.init
    if (
        file and experiment.row.has_start and isinstance(init, Rows)
    ):  # `cluster` counts the rows that were left out too
        init = Rows(tuple(np.asarray(dataset.rows)[list(init.rows)]))
    start = f"cmeans.{init!r}" if isinstance(init, Rows | Partition) else repr(init)
    arguments = [*[f"k={experiment.k}"] * experiment.row.has_k, f"algorithm={first.algorithm!r}"]
    if experiment.row.has_start:
        arguments += [f"init={start}", f"seed={experiment.seed}", f"run={run}"]
    arguments += _keywords(first.settings)
    if file:
        call = f"result = cmeans.cluster(table, {', '.join(arguments)}, **columns)"
        lines = [call, "history = result.history"]
    else:
        lines = [f"history = cmeans.fit(X, {', '.join(arguments)})"]
    for stage in rest:
        arguments = [repr(stage.algorithm), f"seed={experiment.seed}", *_keywords(stage.settings)]
        lines.append(f"history = history.then({', '.join(arguments)})")
    return lines


def _keywords(settings: Mapping[str, object]) -> list[str]:
    return [f"{name}={value!r}" for name, value in settings.items() if value is not None]

"""The Python program that reproduces a run."""

from __future__ import annotations

from urllib.parse import urlencode

from cmeans.data.dataset import Dataset
from cmeans.engine import Partition, Rows
from cmeans.experiment import Experiment, to_query
from cmeans.text import Words

INLINE_UP_TO = 60  # numbers in a data set that is written out in the code


def python_code(experiment: Experiment, dataset: Dataset, t: Words) -> str:
    """A program that gives the same history. Large uploaded data comes from a file beside it."""
    if dataset.X.size <= INLINE_UP_TO:
        data = f"X = {dataset.X.tolist()}"
    elif experiment.source.name == "upload":
        data = f'import numpy as np\n\nX = np.load("samples.npy")  # {t("share.samples_comment")}'
    else:
        query = to_query(experiment)
        source = dict(list(query.items())[1 : list(query).index("k")])
        data = f'X = cmeans.example("{urlencode(source)}")'
    first, *rest = experiment.stages
    init = experiment.init
    start = f"cmeans.{init!r}" if isinstance(init, Rows | Partition) else repr(init)
    arguments = [f"k={experiment.k}", f"algorithm={first.algorithm!r}"]
    arguments += [f"init={start}"]
    arguments += [f"seed={experiment.seed}", f"run={experiment.run}", *_keywords(first.settings)]
    lines = ["import cmeans", "" if data.startswith("X") else None, data]
    lines.append(f"history = cmeans.fit(X, {', '.join(arguments)})")
    for stage in rest:
        arguments = [repr(stage.algorithm), f"seed={experiment.seed}", *_keywords(stage.settings)]
        lines.append(f"history = history.then({', '.join(arguments)})")
    lines.append("print(history.jc, history.n_iter, history.stop_reason)")
    return "\n".join(line for line in lines if line is not None)


def _keywords(settings: dict[str, object]) -> list[str]:
    return [f"{name}={value!r}" for name, value in settings.items() if value is not None]

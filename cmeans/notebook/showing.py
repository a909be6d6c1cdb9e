"""`show`: the app's player, for runs that a program made."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from pandas.api.types import is_list_like

from cmeans.analysis.matching import disagreements
from cmeans.data.dataset import Dataset
from cmeans.data.examples import Source, axis_names
from cmeans.data.reading.decisions import excerpt
from cmeans.data.reading.frames import name_of
from cmeans.engine import ALGORITHMS, History, Restarts
from cmeans.engine.settings import check_whole
from cmeans.experiment import Experiment, PlannedStage
from cmeans.notebook.clustering import Clustering
from cmeans.notebook.language import words_of
from cmeans.text import InputError, Words
from cmeans.view.compare.comparison import compared, for_panels
from cmeans.view.compare.conclusion import LETTERS
from cmeans.view.describe import describe
from cmeans.view.export.inline import inline_frame
from cmeans.view.export.offline import fitted_page, offline_page
from cmeans.view.player.spec import ShownRun, player
from cmeans.view.projection import COMPONENTS, axis_choices, project
from cmeans.view.specs.player import PlayerSpec


@dataclass(frozen=True, eq=False, repr=False)
class Playback:
    """A notebook plays this when it is the last value of a cell."""

    _spec: PlayerSpec
    _heading: str
    _settings: dict[str, str]
    _t: Words

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write one HTML file that plays in any browser, with no network."""
        if not isinstance(path, str | os.PathLike) or Path(path).suffix.lower() not in (
            ".html",
            ".htm",
        ):
            raise InputError("notebook.not_html", value=excerpt(str(path), 200))
        page = offline_page(self._spec, self._heading, self._settings, self._t)
        try:
            (file := Path(path).expanduser()).write_bytes(page)
        except OSError:
            raise InputError("notebook.cannot_save", value=excerpt(str(path), 200)) from None
        return file

    def __repr__(self) -> str:
        return self._t("notebook.playback", heading=self._heading)

    @cached_property
    def _html(self) -> str:
        page = fitted_page(self._spec, self._heading, self._t)
        return str(inline_frame(page, self._heading, len(self._spec["runs"]), self._t))

    def _repr_html_(self) -> str:
        return self._html


def show(*runs: Any, lang: str = "en", step: int | None = None, axes: Any = None) -> Playback:
    """Play a `History` or the result of `cluster`, or two or three on the same data side by side.

    `step` is the one to open at, and −1 the last. `axes` names one to three features, or "pc1",
    "pc2" and "pc3" for the principal components. `lang` is "en" or "zh".
    """
    t = words_of(lang)
    if len(runs) == 1 and isinstance(runs[0], list | tuple):
        runs = tuple(runs[0])
    histories = [_history_of(run) for run in runs]
    if not 1 <= len(runs) <= len(LETTERS):
        raise InputError("notebook.how_many_runs", count=len(runs), most=len(LETTERS))
    dataset = _dataset_of(runs, histories)
    experiments = [_experiment_of(history) for history in histories]
    projection = project(dataset, _axes_of(axes, dataset))
    if step is not None:
        steps = max(map(len, histories))
        step = check_whole("step", step, -steps, steps - 1) % steps
    if len(runs) == 1:
        spec = player(dataset, projection, [ShownRun(experiments[0], histories[0])], t, step=step)
    else:
        disputed = disagreements([history.labels for history in histories])
        panels, shown = for_panels(projection, dataset.n), compared(experiments, histories, t)
        spec = player(dataset, panels, shown, t, step=step, disputed=disputed)
    spec["notes"] = [*spec["notes"], t("notebook.from_one")]
    heading = " | ".join(describe(experiment, t, dataset.n) for experiment in experiments)
    return Playback(spec, heading, _settings_of(histories, dataset), t)


def _history_of(run: Any) -> History:
    history = run.history if isinstance(run, Clustering) else run
    if isinstance(history, Restarts):
        raise InputError("notebook.restarts_shown")
    if not isinstance(history, History):
        raise InputError("notebook.not_a_run", kind=type(run).__name__)
    return history


def _dataset_of(runs: Sequence[Any], histories: Sequence[History]) -> Dataset:
    """The samples of all the runs, with the most that any of them knows about those."""
    X = histories[0].X
    if not all(np.array_equal(history.X, X) for history in histories[1:]):
        raise InputError("notebook.other_data")
    for run in runs:
        if isinstance(run, Clustering):
            return run._dataset
    named = [history.features for history in histories if history.features]
    return Dataset(X, named[0] if named else axis_names(X.shape[1]))


def _experiment_of(history: History) -> Experiment:
    """Enough to describe the run in words. It names no data, and so cannot be run again."""
    stages = (PlannedStage(one.algorithm, tuple(one.settings.items())) for one in history.stages)
    start = history.start
    if not ALGORITHMS[history.stages[0].algorithm].has_start:
        return Experiment(Source(), max(start.k, 1), tuple(stages))
    return Experiment(Source(), start.k, tuple(stages), start.init, start.seed, start.run)


def _axes_of(axes: Any, dataset: Dataset) -> tuple[str, ...]:
    if axes is None:
        return ()
    known = {axis: axis for axis in axis_choices(dataset) if axis in COMPONENTS}
    known |= {name: str(at) for at, name in enumerate(dataset.features, 1)}
    names = [*map(name_of, axes if is_list_like(axes) else [axes])]
    for name in names:
        if name not in known:
            raise InputError(
                "engine.unknown_name", name="axes", value=excerpt(name), choices=[*known][:20]
            )
    if not 1 <= len(set(names)) == len(names) <= len(COMPONENTS):
        raise InputError("notebook.how_many_axes")
    return tuple(known[name] for name in names)


def _beginning_of(history: History) -> dict[str, Any]:
    row = ALGORITHMS[history.stages[0].algorithm]
    return vars(history.start) if row.has_start else {"k": history.start.k} if row.has_k else {}


def _settings_of(histories: Sequence[History], dataset: Dataset) -> dict[str, str]:
    """For the fold below a saved player: the keywords of each run."""
    settings = {"scale": dataset.scale}
    for letter, history in zip(LETTERS, histories, strict=False):
        for at, stage in enumerate(history.stages):
            pairs = ({} if at else _beginning_of(history)) | stage.settings
            name = f"{letter} · " * (len(histories) > 1) + "→ " * at + stage.algorithm
            settings[name] = ", ".join(f"{key}={value!r}" for key, value in pairs.items())
    return settings

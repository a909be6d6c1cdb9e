"""A movable player's offer to show, during a drag, the end of the run that the drop would play."""

from __future__ import annotations

import weakref
from dataclasses import replace
from time import thread_time

import numpy as np

from cmeans.data.dataset import Dataset
from cmeans.engine import ALGORITHMS, History
from cmeans.experiment import Experiment
from cmeans.text import InputError, Words
from cmeans.ui import runs
from cmeans.ui.player.drawing import dragged
from cmeans.ui.player.shown import Shown
from cmeans.ui.runtime import jobs, session
from cmeans.ui.serving.previews import Desk
from cmeans.view.player.preview import PresentEnd, preview
from cmeans.view.specs.player import CenterDragged
from cmeans.view.specs.preview import PreviewOffer, PreviewSpec

MOST_SAMPLES = 8_000  # so that a run claims no memory, and its labels make a short answer
MOST_SECONDS = 0.1  # of work for one answer


def offer_preview(shown: Shown, t: Words, *, decimals: int | None = None) -> PreviewOffer | None:
    """For the companion. With `decimals`, the page rounds the centers of a drop."""
    previewer = Previewer(shown, t, decimals) if can_preview(shown) else None
    return session.own(Desk).offer(previewer)


def can_preview(shown: Shown) -> bool:
    if not ALGORITHMS[shown.experiment.algorithm].has_start:
        return False
    if not shown.projection.is_whole_plane or shown.dataset.n > MOST_SAMPLES:
        return False
    dropped = shown.experiment.starting_at(shown.history.centers)
    is_light = runs.size_of(shown.dataset, dropped) <= jobs.LIGHT
    # A run that was stopped could not be made again, once the cache had dropped it.
    return is_light and shown.history.stop_reason != "time"


class Previewer:
    """It keeps no samples alive, since a session lingers after its tab or its table is gone."""

    def __init__(self, shown: Shown, t: Words, decimals: int | None) -> None:
        self._run, self._experiment = shown.id, shown.experiment
        self._t, self._decimals = t, decimals
        self._dataset, self._history = weakref.ref(shown.dataset), weakref.ref(shown.history)
        self._projection = replace(shown.projection, shown=np.empty(0), samples=np.empty(0))
        self._steps, self._end = len(shown.history), PresentEnd.of(shown.history)
        self._grabbed: tuple[int, np.ndarray] | None = None  # a step, and its centers

    def __call__(self, drag: CenterDragged) -> PreviewSpec | None:
        """None if the drag is not of this run, or if the drop would be refused or take long."""
        if drag["run"] != self._run or drag["step"] not in range(self._steps):
            return None
        try:
            dataset = self._dataset() or runs.dataset_of(self._experiment.source)
            centers = self._centers_at(drag["step"], dataset)
            if drag["center"] not in range(len(centers)) or len(drag["to"]) != dataset.d:
                return None
            start = dragged(centers, drag, self._projection)
            start = start if self._decimals is None else start.round(self._decimals)
            history = _record_quickly(self._experiment.starting_at(start), dataset)
        except (InputError, TimeoutError):
            return None
        return preview(history, self._projection, self._end, self._t)

    def _centers_at(self, step: int, dataset: Dataset) -> np.ndarray:
        if self._grabbed is None or self._grabbed[0] != step:
            history = self._history() or _record_quickly(self._experiment, dataset)
            self._grabbed = step, history[step].centers
        return self._grabbed[1]


def _record_quickly(experiment: Experiment, dataset: Dataset) -> History:
    deadline = thread_time() + MOST_SECONDS
    history = experiment.record(dataset, lambda: thread_time() > deadline)
    if history.stop_reason == "time":
        raise TimeoutError
    return history

"""Everything that the player is sent: the samples, the runs, the curve and the words."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from cmeans.analysis.ranking import Ranking
from cmeans.data.dataset import Dataset
from cmeans.engine import ALGORITHMS, History
from cmeans.experiment import Experiment
from cmeans.text import Words, number, section
from cmeans.view.compare.conclusion import conclusion, digits_of
from cmeans.view.describe import describe, run_id
from cmeans.view.player import curve
from cmeans.view.player.asides import asides
from cmeans.view.player.captions import Narrator
from cmeans.view.player.density import density
from cmeans.view.player.frames import MOST_CLASSES, chosen_steps, frame_steps, frames
from cmeans.view.player.merging import lasting_colors
from cmeans.view.player.naming import shown_names
from cmeans.view.player.picks import picks
from cmeans.view.player.pictured import pictured_plot
from cmeans.view.projection import Projection
from cmeans.view.specs.player import (
    FeatureOnAxis,
    FeatureValues,
    FrameSpec,
    PlayerSpec,
    PlotSpec,
    RunSpec,
)

VIEW_OPTIONS = ("cells", "lines", "trails", "classes", "wrong", "both", "equal")
PLAIN_VIEW = ("equal", "trails")
USUAL_VIEW = (*PLAIN_VIEW, "cells")
HOVER_FEATURES = 13
EXACT_UP_TO = 2_000  # more samples travel in single precision, which is finer than any pixel


@dataclass(frozen=True)
class ShownRun:
    experiment: Experiment
    history: History
    label: str = ""  # its heading, beside other runs
    colors: tuple[int, ...] | None = None  # the palette's place for each cluster, if not its own
    names: tuple[str, ...] = ()  # what the user calls each cluster, by its id; see view/names.py


def player(
    dataset: Dataset,
    projection: Projection,
    runs: Sequence[ShownRun],
    t: Words,
    *,
    step: int | None = None,
    only: Sequence[int] = (),
    filmed: bool = False,
    view: Sequence[str] | None = None,
    ghosts: Sequence[curve.Ghost] = (),
    disputed: np.ndarray | None = None,
    layout: Literal["full", "compact"] = "full",
    message: str = "",
    pause_or_stop: Callable[[], object] = bool,
) -> PlayerSpec:
    """One run, or several on one clock. With none, the samples are shown beside `message`.

    It plays `only` these steps, if any are given. To be `filmed`, it also has those between.
    `disputed` names samples to mark at the end. A job passes `pause_or_stop`, which is called
    between frames. The result only plays; the caller adds the `Abilities` that let the user act.
    """
    histories = [run.history for run in runs]
    ranking = Ranking.of(histories) if len(runs) > 1 else None
    digits, by_jc = digits_of(ranking) if ranking else 4, curve.shows_jc(histories)

    def steps(history: History) -> np.ndarray:
        shown = len(projection.shown)
        if only:
            return chosen_steps(history, shown, only, between=filmed)
        return frame_steps(history, shown, step)

    specs = [
        _run(dataset, projection, run, t, steps(run.history), only, pause_or_stop, digits, by_jc)
        for run in runs
    ]
    specs = specs or [_no_run(message, t)]
    centers = np.concatenate([frame["centers"] for spec in specs for frame in spec["frames"]])
    bounds = projection.bounds(centers.reshape(-1, len(projection.axes)))
    notes = [t.show(note) for note in projection.notes]
    longest = max(specs, key=lambda spec: spec["steps"])
    if not only and any(len(spec["frames"]) < spec["steps"] for spec in specs):
        notes.append(t("player.grouped", steps=longest["steps"], frames=len(longest["frames"])))
    chart = curve.chart(histories, ghosts, t)
    plot = pictured_plot(_plot(dataset, projection, bounds, t), dataset, projection)
    rows = [ALGORITHMS[stage.algorithm] for history in histories for stage in history.stages]
    if by_jc and any(
        history.labels.min() < 0 and history.core is not None for history in histories
    ):
        notes.append(t("player.without_noise"))
    has_no_start = bool(rows) and not any(row.has_start for row in rows)
    missing = {
        "lines": has_no_start,
        "trails": has_no_start,
        "cells": not any(frame["cells"] for spec in specs for frame in spec["frames"]),
        "classes": plot["classes"] is None,
        "wrong": plot["classes"] is None,
        "both": len(runs) != 1,
        "equal": len(projection.axes) == 1,
    }
    marked = () if disputed is None else np.flatnonzero(np.isin(projection.shown, disputed))
    return {
        "kind": "player",
        "id": player_id(dataset, [run.experiment for run in runs]),
        "lang": t.lang,
        "words": section(t.lang, "player.ui."),
        "glossary": section(t.lang, "player.glossary."),
        "plot": plot,
        "runs": specs,
        "chart": chart,
        "notes": notes,
        "step": step,
        "view": view,
        "usualView": USUAL_VIEW,
        "options": [name for name in VIEW_OPTIONS if not missing.get(name)],
        "disputed": np.array(marked, np.uint16),
        "headline": None
        if disputed is None
        else conclusion(histories, len(disputed), t, dataset.classes),
        "layout": layout,
    }


def player_id(dataset: Dataset, experiments: Sequence[Experiment]) -> str:
    """The player keeps its step for as long as this stays the same."""
    return run_id(dataset.fingerprint, *experiments)


def _run(
    dataset: Dataset,
    projection: Projection,
    run: ShownRun,
    t: Words,
    steps: np.ndarray,
    only: Sequence[int],
    pause_or_stop: Callable[[], object],
    digits: int,
    by_jc: bool,
) -> RunSpec:
    narrator = Narrator(run.history, dataset, t, run.experiment.start_name, digits)
    made = []
    for frame in frames(narrator, projection, steps, by_jc, only):
        made.append(frame)
        pause_or_stop()
    if len(made) > 1 and (first_value := made[1]["value"]) is not None:
        made[1]["short"] = number(first_value)
    label = run.label or describe(run.experiment, t, dataset.n)
    shows_picks = len(run.history.seeding) and run.experiment.start_method.shows_picks
    before = list(picks(narrator, projection)) if shows_picks else []
    return {
        "label": label,
        "steps": len(run.history),
        "colors": run.colors
        if run.history.tree is None
        else lasting_colors(run.history, run.colors),
        "names": shown_names(run.names, t),
        "picks": before,
        "frames": made,
        "asides": asides(narrator, projection, made),
        "density": density(run.history, projection),
    }


def _no_run(message: str, t: Words) -> RunSpec:
    frame: FrameSpec = {
        "step": 0,
        "iteration": 0,
        "title": t("player.no_run"),
        "text": message,
        "score": "",
        "next": "—",
        "jc": None,
        "value": None,
        "centers": np.empty(0),
        "sizes": None,
        "cells": False,
        "ids": [],
        "changed": np.empty(0, np.uint16),
        "to": np.empty(0, np.int16),
    }
    return {"label": "", "steps": 0, "colors": None, "names": [], "picks": [], "frames": [frame]}


def _plot(
    dataset: Dataset, projection: Projection, bounds: list[list[float]], t: Words
) -> PlotSpec:
    shown = projection.shown
    columns = list(projection.samples.T)
    if len(shown) > EXACT_UP_TO:
        columns = [_single(column, 1e-3 * np.ptp(column)) for column in columns]
    values: list[FeatureOnAxis | FeatureValues] = []
    for feature in range(min(dataset.d, HOVER_FEATURES)):
        raw, name = dataset.raw[shown, feature], t.show(dataset.features[feature])
        raw = _single(raw) if len(shown) > EXACT_UP_TO else raw
        same = [axis for axis, column in enumerate(columns) if np.array_equal(column, raw)]
        values.append({"name": name, "axis": same[0]} if same else {"name": name, "data": raw})
    sampled, more = len(shown) < dataset.n, dataset.d - HOVER_FEATURES
    rows = dataset.rows[shown] if dataset.rows is not None else shown if sampled else None
    classes = dataset.classes if len(dataset.class_names) <= MOST_CLASSES else None
    return {
        "id": run_id(dataset.fingerprint, projection.axes),
        "dims": len(columns),
        "coords": columns,
        "bounds": bounds,
        "axes": [t.show(title) for title in projection.titles],
        "values": values,
        "moreValues": t("player.more_values", count=more) if more > 0 else None,
        "shown": shown.astype(np.int32) if sampled else None,
        "rows": None if rows is None else rows.astype(np.int32),
        "names": None if dataset.names is None else [dataset.name(sample) for sample in shown],
        "classes": None if classes is None else classes[shown].astype(np.int16),
        "classNames": [] if classes is None else [t.show(name) for name in dataset.class_names],
    }


def _single(values: np.ndarray, tolerance: float | None = None) -> np.ndarray:
    """The values in single precision, where that loses nothing that can be seen.

    With a `tolerance` the error must be far below it. Without, the values must have no more than
    six significant digits, so that a hover shows them as the user wrote them.
    """
    size = np.abs(values).max()
    if not 1e-30 < size < 1e30:
        return values
    single = values.astype(np.float32)
    if tolerance is not None:
        return single if np.abs(single - values).max() <= tolerance / 100 else values
    written = values.round(5 - int(np.floor(np.log10(size))))
    return single if np.allclose(written, values, rtol=1e-13, atol=0) else values

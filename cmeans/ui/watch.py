"""Watch's player: the run on screen, the earlier ones behind it, and what the user does in it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from cmeans.data.dataset import Dataset
from cmeans.data.examples import Source
from cmeans.engine import History
from cmeans.experiment import Experiment
from cmeans.experiment.params import MAX_POINTS
from cmeans.text import InputError, Message
from cmeans.ui import jobs, runs, state
from cmeans.ui.mount import mount
from cmeans.ui.playing import linked_position, play
from cmeans.ui.shell import Page
from cmeans.ui.widgets import refuse
from cmeans.view.curve import Ghost
from cmeans.view.describe import run_id
from cmeans.view.packing import Spec
from cmeans.view.player import VIEW_OPTIONS, Run, player_id
from cmeans.view.projection import Projection

GHOSTS = 5


@dataclass(frozen=True)
class Position:
    """Where a player stands. Python hears of it only while it asks, through `companion`."""

    step: int = 0
    view: tuple[str, ...] | None = None
    sample: int | None = None  # the one last picked in the plot


@dataclass(frozen=True)
class Shown:
    dataset: Dataset
    projection: Projection
    experiment: Experiment
    history: History

    @property
    def id(self) -> str:
        return player_id(self.dataset, [self.experiment])


def watch_player(page: Page, dataset: Dataset, beside: DeltaGenerator) -> Shown | None:
    """Runs the page's experiment and plays it. A refusal goes `beside` the controls too."""
    t, experiment = page.t, page.experiment
    projection = runs.projection_of(dataset, runs.axes_of(page, dataset))
    history, message = None, t("shell.job.working" if dataset.n else "settings.no_points")
    try:
        if dataset.n:
            job = runs.record(dataset, experiment)
            history = job.value
            with page.notices:
                jobs.show(job, t)
    except InputError as error:
        refuse(error, t, beside)
        message = t.show(error.message)
    ghosts = _earlier_runs(dataset, experiment, history)
    editable = dataset.d == 2 and dataset.n <= MAX_POINTS and dataset.scale == "none"
    play(
        page,
        dataset,
        projection,
        [] if history is None else [Run(experiment, history)],
        message,
        ghosts=ghosts,
        on_event=lambda event: _act(event, dataset, projection, experiment),
        movable=projection.is_whole_plane and history is not None,
        editable=editable and experiment.source.name != "upload",
        k=experiment.k if history is None else int(history.ks[0]),
        **state.player_request(),
    )
    return None if history is None else Shown(dataset, projection, experiment, history)


def _earlier_runs(dataset: Dataset, experiment: Experiment, history: History | None) -> list[Ghost]:
    """The last runs on this data, newest first, after noting the present one."""
    data, ghosts = st.session_state.get("ghosts", (None, []))
    earlier = [g for g in ghosts if data == dataset.fingerprint and g.experiment != experiment]
    present = [Ghost.of(experiment, history)] if history is not None and len(history) > 1 else []
    st.session_state["ghosts"] = (dataset.fingerprint, present + earlier[:GHOSTS])
    return earlier[:GHOSTS]


def _act(
    event: dict[str, Any], dataset: Dataset, projection: Projection, shown: Experiment
) -> None:
    match event:
        case {"kind": "place" | "drag"}:
            centers = moved_centers(event, projection, lambda: runs.record(dataset, shown).value)
            if centers is not None:
                state.change(lambda old: old.starting_at(centers))
        case {"kind": "points", "points": points}:
            _set_points(np.array(points, float).reshape(-1, 2), dataset, projection)
        case {"kind": "recall", "run": wanted}:
            for ghost in st.session_state["ghosts"][1]:
                if run_id(ghost.experiment) == wanted:
                    state.change(lambda _, found=ghost.experiment: found, step=ghost.steps[-1])  # type: ignore[misc]


def moved_centers(
    event: dict[str, Any], projection: Projection, history_of: Callable[[], History | None]
) -> np.ndarray | None:
    """The start that the user made in a movable player, by placing all centers or dragging one."""
    if event["kind"] == "place":
        return projection.back(np.array(event["centers"], float))
    history = history_of()
    if history is None:
        return None
    centers = history[event["step"]].centers.copy()
    centers[event["center"]] = projection.back(np.array(event["to"], float))
    return centers


def _set_points(drawn: np.ndarray, dataset: Dataset, projection: Projection) -> None:
    if len(drawn) > MAX_POINTS:
        problem = Message("settings.too_many_rows", count=len(drawn), limit=MAX_POINTS)
        st.session_state["problems"] = [problem]
        return
    # The browser may hold a point in single precision, so one that it returns as it got it stays
    # as it was. For the others, fifteen digits drop the noise of binary arithmetic.
    sent = (projection.samples.astype("f4").astype(float), projection.samples)
    known = {
        row.tobytes(): raw for rows in sent for row, raw in zip(rows, dataset.raw, strict=True)
    }
    points = tuple(
        tuple(float(f"{x:.15g}") for x in known.get(seen.tobytes(), point))
        for seen, point in zip(drawn, projection.back(drawn), strict=True)
    )
    names = _follow_names(dataset, points)

    def edit(old: Experiment) -> Experiment:
        same_rows = len(points) >= dataset.n and old.start_name == "rows"
        keep = same_rows or old.start_name not in ("rows", "groups")
        edited = old.but(source=Source("points", points=points, names=names))
        return edited if keep else replace(edited, init="random")

    state.change(edit)


def _follow_names(dataset: Dataset, points: tuple[tuple[float, ...], ...]) -> tuple[str, ...]:
    """Samples keep their names through an edit, which appends, moves or removes points."""
    if dataset.names is None:
        return ()
    old = list(zip(map(tuple, dataset.raw.tolist()), dataset.names, strict=True))
    if len(points) < len(old):
        remaining = iter(old)
        old = [
            next((pair for pair in remaining if pair[0] == point), (point, "")) for point in points
        ]
    names = [name for _, name in old] + [""] * (len(points) - len(old))
    return tuple(name or f"#{row + 1}" for row, name in enumerate(names))


def companion(
    run: str,
    *,
    report: bool,
    verdict: Spec | None = None,
    cure: Callable[[], None] | None = None,
    key: str = "companion",
) -> None:
    """Tell the player of `run` its verdict, and whether to report its position."""

    def heard(event: dict[str, Any]) -> None:
        if "cure" in event:
            if cure is not None and event["cure"] == run:
                cure()
            return
        view = tuple(name for name in VIEW_OPTIONS if name in event["view"].split("_"))
        position = Position(event["step"], view, event["sample"])
        st.session_state[f"{key}-position"] = (event["run"], position)

    spec = {"kind": "companion", "id": run, "report": report, "verdict": verdict}
    mount(spec, f"cm-unseen-{key}", heard)


def position_of(page: Page, run: str, steps: int, key: str = "companion") -> Position:
    """The position last reported for `run`, or else the one in the URL."""
    reported, position = st.session_state.get(f"{key}-position", (None, None))
    if reported != run:
        linked = linked_position(page)
        position = Position(linked["step"] or 0, linked["view"])
    return replace(position, step=min(position.step, steps - 1))

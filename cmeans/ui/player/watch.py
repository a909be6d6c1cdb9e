"""Watch's player: the run on screen, the earlier ones behind it, and what the user does in it."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from cmeans.data.dataset import Dataset
from cmeans.engine import ALGORITHMS, History
from cmeans.experiment import Experiment, Query
from cmeans.experiment.params import MAX_POINTS
from cmeans.text import InputError, Words
from cmeans.ui import runs
from cmeans.ui.player import restart
from cmeans.ui.player.ahead import pictures_ahead
from cmeans.ui.player.drawing import moved_centers, set_points
from cmeans.ui.player.naming import read_names
from cmeans.ui.player.playing import Picture, play
from cmeans.ui.player.position import Position, read_colors, spell_colors
from cmeans.ui.player.shown import Shown
from cmeans.ui.runtime import jobs, session, state
from cmeans.ui.runtime.widgets import refuse
from cmeans.ui.shell import Page
from cmeans.ui.sidebar.editors import NoPoints
from cmeans.view.describe import run_id
from cmeans.view.player.curve import Ghost
from cmeans.view.player.spec import ShownRun, player_id
from cmeans.view.projection import Projection
from cmeans.view.specs.player import Abilities, PlayerEvent

GHOSTS = 5  # earlier runs, whose curves are drawn faintly behind the present one


def watch_player(page: Page, dataset: Dataset, beside: DeltaGenerator) -> Shown | None:
    """Runs the page's experiment and plays it. A refusal goes `beside` the controls too."""
    t, experiment = page.t, page.experiment
    projection = runs.projection_of(dataset, runs.axes_of(page, dataset))
    empty = "settings.no_points" if _is_editable(dataset, experiment) else "settings.type_points"
    history, message = None, t("shell.job.working" if dataset.n else empty)
    try:
        if dataset.n:
            job = runs.record(dataset, experiment)
            history = job.value
            with page.notices:
                jobs.show(job, t)
    except InputError as error:
        refuse(error, t, beside)
        message = t.show(error.message)
    colors = read_colors(page.query, experiment.k)
    shown = None if history is None else Shown(dataset, projection, experiment, history, colors)
    if shown is not None:
        shown = replace(shown, names=read_names(page.query, shown))
    picture = Picture(
        dataset,
        projection,
        [] if shown is None else [shown.run],
        t,
        _abilities(dataset, projection, experiment, history, t) | state.player_request(),
        message,
        _earlier_runs(dataset, experiment, history),
        Position.read(page.query),
    )
    play(page, picture, lambda event: _act(event, dataset, projection, experiment))
    return shown


def next_runs(shown: Shown, t: Words) -> dict[str, bytes]:
    """For the companion: the players that k and "New start" will bring."""
    dataset, projection = shown.dataset, shown.projection

    def picture_of(experiment: Experiment, history: History) -> Picture:
        abilities = _abilities(dataset, projection, experiment, history, t)
        run, ghosts = ShownRun(experiment, history), _ghosts_behind(dataset, experiment)
        return Picture(dataset, projection, [run], t, abilities, ghosts=ghosts)

    return pictures_ahead(dataset, shown.experiment, picture_of)


def _abilities(
    dataset: Dataset,
    projection: Projection,
    experiment: Experiment,
    history: History | None,
    t: Words,
) -> Abilities:
    editable = _is_editable(dataset, experiment)
    lead = t("player.headline", algorithm=t(f"settings.algorithm.{experiment.algorithm}"))
    run = [] if history is None else [ShownRun(experiment, history)]
    has_start = ALGORITHMS[experiment.algorithm].has_start
    abilities: Abilities = {
        "headline": {"lead": lead, "rest": "" if history is None else None},
        "restart": restart.controls_of(experiment, run),
        "movable": projection.is_whole_plane and history is not None and has_start,
        "editable": editable,
        "drawn": editable and experiment.source.name == "points",
        "k": experiment.k if history is None else int(history.ks[0]),
    }
    return abilities | {"mode": "edit"} if editable and not dataset.n else abilities


def _is_editable(dataset: Dataset, experiment: Experiment) -> bool:
    features = dataset.d if dataset.n else session.own(NoPoints).features
    is_plain = dataset.scale == "none" and experiment.source.name != "upload"
    return is_plain and features == 2 and dataset.n <= MAX_POINTS


def _ghosts_behind(dataset: Dataset, experiment: Experiment) -> list[Ghost]:
    """The last other runs on this data, newest first."""
    data, ghosts = st.session_state.get("ghosts", (None, []))
    others = [ghost for ghost in ghosts if ghost.experiment != experiment]
    return others[:GHOSTS] if data == dataset.fingerprint else []


def _earlier_runs(dataset: Dataset, experiment: Experiment, history: History | None) -> list[Ghost]:
    """Those behind the present run, which is noted for the next."""
    earlier = _ghosts_behind(dataset, experiment)
    present = [Ghost.of(experiment, history)] if history is not None and len(history) > 1 else []
    st.session_state["ghosts"] = (dataset.fingerprint, present + earlier)
    return earlier


def _act(event: PlayerEvent, dataset: Dataset, projection: Projection, shown: Experiment) -> None:
    """Apply what the user did in the player, unless it was done in a picture that is now gone."""
    if event["kind"] == "place" or event["kind"] == "drag":
        if event["run"] == player_id(dataset, [shown]):
            centers = moved_centers(event, projection, lambda: runs.record(dataset, shown).value)
            if centers is not None:
                colors = spell_colors(read_colors(Query(state.read()), shown.k))
                state.change(lambda old: old.starting_at(centers), colors=colors)
    elif event["kind"] == "points" and _is_editable(dataset, shown):
        set_points(np.array(event["points"], float).reshape(-1, 2), dataset, projection)
    elif event["kind"] == "recall":
        ghosts = {run_id(ghost.experiment): ghost for ghost in st.session_state["ghosts"][1]}
        if found := ghosts.get(event["run"]):
            state.change(lambda _: found.experiment, step=found.steps[-1])

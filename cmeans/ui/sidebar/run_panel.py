"""The sidebar's second part: the algorithm, its main setting, the start, and "More"."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from cmeans.data.dataset import Dataset
from cmeans.engine import ALGORITHMS, SETTINGS
from cmeans.experiment import Experiment
from cmeans.experiment.link import SEED
from cmeans.experiment.model import ALL_STARTS, size_of_start
from cmeans.limits import limits
from cmeans.ui.runtime import embedding, state
from cmeans.ui.runtime.widgets import bound, choices, fold
from cmeans.ui.shell import Page, sidebar
from cmeans.ui.sidebar import start_panel
from cmeans.ui.sidebar.sample_panel import sample_panel
from cmeans.ui.sidebar.setting_control import setting_control
from cmeans.view.sidebar.choices import main_choices, run_menus

STAYS_UP_TO = 500
GROUPS_UP_TO = 1_000  # samples, whose clusters can still be typed


def run_panel(
    page: Page, dataset: Dataset | None, runs: Sequence[Experiment] | None = None
) -> DeltaGenerator:
    """Draws the controls, and returns the place beside them for a refusal of the run.

    `runs` are all that the page makes, if that is not just its own experiment.
    """
    if embedding.is_alone():
        return st.container()  # out of sight, since the player's caption has the refusal too
    t, experiment = page.t, page.experiment
    by_hand = dataset is not None and dataset.d <= 2 and page.name == "watch"
    with_groups = dataset is not None and dataset.n <= GROUPS_UP_TO
    settings = {name: (one.choices, partial(_set_choice, name)) for name, one in SETTINGS.items()}
    with sidebar():
        choices(
            run_menus(experiment, t, by_hand=by_hand, with_groups=with_groups),
            "cm-menus",
            algorithm=(ALGORITHMS, _set_algorithm),
            start=(ALL_STARTS, partial(start_panel.choose, dataset, by_hand)),
            **settings,
        )
        with (beside := st.container()):
            if dataset is not None and experiment.row.has_start:
                start_panel.given_start(page, dataset)
            if dataset is not None:
                sample_panel(page, dataset, [experiment] if runs is None else runs)
        others = _other_settings(experiment, dataset)
        if not experiment.row.has_start:  # with no seed either, so little is left as to fold none
            for name in others:
                _setting(page, name)
        elif box := fold(t("settings.more"), "more"):
            with box:
                _more(page, others)
    return beside


def _set_algorithm(name: str) -> None:
    """If the new algorithm must start from k centers, a start that the user gave sets k."""

    def edit(experiment: Experiment) -> Experiment:
        changed, size = experiment.using(name), size_of_start(experiment.init)
        return changed.restarted_with(k=size) if size and changed.needs_k_centers else changed

    state.change(edit)


def _set_choice(name: str, choice: str) -> None:
    state.change(lambda experiment: experiment.using(**{name: choice}))


def _other_settings(experiment: Experiment, dataset: Dataset | None) -> list[str]:
    """Those that apply, but for the main one. That has a menu, or k's place in the player."""
    moot = set()
    if main_choices(experiment) or not experiment.row.has_k:
        moot.add(experiment.main_setting)
    if not isinstance(experiment.init, str):  # a given start has its own number of centers
        moot.add(experiment.row.start_size)
    if (dataset is None or dataset.n > STAYS_UP_TO) and not experiment.settings.get("record_stays"):
        moot.add("record_stays")
    return [name for name in experiment.settings if name not in moot]


def _more(page: Page, settings: list[str]) -> None:
    t, experiment = page.t, page.experiment
    for name in settings:
        _setting(page, name)
    for name in ("seed", "run"):
        bound(
            st.number_input,
            name,
            getattr(experiment, name),
            partial(_set_field, name),
            t(f"settings.{name}"),
            0,
            int(SEED.high),
            help=t("settings.run_help") if name == "run" else None,
        )


def _set_field(name: str, value: int) -> None:
    state.change(lambda experiment: experiment.restarted_with(**{name: value}))


def _setting(page: Page, name: str) -> None:
    run = page.experiment

    def change(new: Any) -> None:
        # A slider is moved to see its effect, so its run opens at the end.
        iterations = run.settings.get("max_iter", limits().max_iter)
        step = len(run.row.phases) * iterations if name in run.row.sliders else None
        state.change(lambda experiment: experiment.using(**{name: new}), step=step)

    setting_control(page.t, run, name, f"setting-{name}", change)

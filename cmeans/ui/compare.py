"""The parts of the Compare page: the kind of comparison, the player, and each run's settings."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from cmeans.data.dataset import Dataset
from cmeans.engine import STARTS
from cmeans.experiment import Experiment, Query, comparison, from_query
from cmeans.experiment.comparison import UNSET, Changes
from cmeans.experiment.link import SEED
from cmeans.limits import limits
from cmeans.text import InputError
from cmeans.ui import runs
from cmeans.ui.capacity.errands import errand
from cmeans.ui.export.downloads import csv_button
from cmeans.ui.player.playing import Picture, play
from cmeans.ui.player.position import MOST_COLORS, Position, spell_colors
from cmeans.ui.player.restart import controls_of
from cmeans.ui.runtime import jobs, state
from cmeans.ui.runtime.widgets import bound, button, refuse
from cmeans.ui.shell import Page, link_to
from cmeans.ui.sidebar.setting_control import setting_control
from cmeans.view.compare.comparison import LETTERS, compared, for_panels
from cmeans.view.compare.endings import endings, endings_frame
from cmeans.view.player.spec import ShownRun
from cmeans.view.sidebar.choices import algorithm_groups
from cmeans.view.specs.player import Abilities

USUAL_STARTS = 10
# Few samples, so that one outlier drags a mean far enough to see from the back of a room.
OUTLIER_EXAMPLE = {
    "data": "points",
    "points": "-1.5_9.5~7_2.5~0.8_12~1.2_6.5~3.5_8.7~9.3_5~9.7_-0.5~12_1.5~31_2",
    "k": "2",
    "init": "first",
}


def kinds(page: Page, kind: str, changes: list[Changes]) -> None:
    t = page.t

    def choose(new: str) -> None:
        options = comparison.spell_changes(changes)
        state.change(**(options if new == "custom" else dict.fromkeys(options) | {"compare": new}))

    def outlier_example() -> None:
        options = comparison.spell_changes([{"algorithm": "medians"}])
        state.change(lambda _: from_query(Query(OUTLIER_EXAMPLE)), axes=None, **options)

    with st.container(horizontal=True, vertical_alignment="center", key="cm-kinds"):
        names = {name: t(f"compare.kind.{name}") for name in comparison.KINDS}
        if not comparison.is_like_k_means(page.experiment.row):
            names["algorithms"] = t("compare.beside")
        if not page.experiment.row.has_start:
            names["starts"] = t("compare.beside_starts")
        style = {"format_func": names.get, "required": True, "label_visibility": "collapsed"}
        bound(st.pills, "compare", kind, choose, t("compare.label"), names, **style)
        button(t("compare.outlier"), "outlier", outlier_example, type="tertiary")


def compare_player(
    page: Page, dataset: Dataset, experiments: Sequence[Experiment], beside: DeltaGenerator
) -> list[ShownRun]:
    """Plays the runs on one clock, once all of them are there."""
    t = page.t
    histories, message = [], t("shell.job.working" if dataset.n else "starts.no_points")
    for letter, experiment in zip(LETTERS, experiments if dataset.n else (), strict=False):
        try:
            job = runs.record(dataset, experiment, f"run {letter}")
        except InputError as error:
            refuse(error, t, beside)
            message = t("compare.refused", run=letter, reason=error.message)
            break
        with page.notices:
            jobs.show(job, t)
        if job.value is None:
            break
        histories.append(job.value)
    shown = compared(experiments, histories, t) if len(histories) == len(experiments) else []
    projection = for_panels(runs.projection_of(dataset, runs.axes_of(page, dataset)), dataset.n)
    abilities: Abilities = {"restart": controls_of(page.experiment, shown)}
    position = Position.read(page.query)
    play(page, Picture(dataset, projection, shown, t, abilities, message, position=position))
    return shown


def run_settings(page: Page, changes: list[Changes]) -> None:
    """A row of controls for each run but the first, which is the sidebar's."""
    t = page.t

    def edit(index: int, name: str, value: Any) -> None:
        edited = [one | {name: value} if i == index else one for i, one in enumerate(changes)]
        state.change(**comparison.spell_changes(edited))

    st.caption(t("compare.first_is_sidebar"))
    for index, changed in enumerate(changes):
        experiment = comparison.apply(page.experiment, changed)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.subheader(LETTERS[index + 1], anchor=False, width="content")
            _fields(page, experiment, LETTERS[index + 1], partial(edit, index))
    third = comparison.another_start(page.experiment, 1)
    resized = changes[:1] if len(changes) == 2 else [*changes, third]
    label = t("compare.remove" if len(changes) == 2 else "compare.add")
    button(label, "resize", lambda: state.change(**comparison.spell_changes(resized)))


def _fields(page: Page, experiment: Experiment, key: str, edit: Any) -> None:
    t = page.t

    def menu(name: str, value: str, label: str, options: Any, prefix: str) -> None:
        names = {option: t(f"settings.{prefix}.{option}") for option in dict.fromkeys(options)}
        apply = lambda new: edit(name, new if name != "init" or new in STARTS else None)  # noqa: E731
        bound(st.selectbox, f"{name}-{key}", value, apply, t(label), names, format_func=names.get)

    def whole(name: str, value: int, low: int, high: float) -> None:
        field = (t(f"settings.{name}"), low, int(high))
        bound(st.number_input, f"{name}-{key}", value, partial(edit, name), *field)

    def set_setting(name: str, value: Any) -> None:
        edit(name, UNSET if value is None else value)

    algorithms = [name for names in algorithm_groups().values() for name in names]
    menu("algorithm", experiment.algorithm, "settings.algorithm_label", algorithms, "algorithm")
    if experiment.row.has_k:
        whole("k", experiment.k, 1, limits().max_k)
    if experiment.row.has_start:
        starts = (*STARTS, page.experiment.start_name)
        menu("init", experiment.start_name, "settings.start_label", starts, "start")
        whole("seed", experiment.seed, 0, SEED.high)
    for name in experiment.settings:
        if name in comparison.OWN_SETTINGS:
            setting_control(t, experiment, name, f"{name}-{key}", partial(set_setting, name))


def _links(page: Page, shown: Sequence[ShownRun]) -> None:
    with st.container(horizontal=True):
        for letter, run in zip(LETTERS, shown, strict=False):
            label = page.t("compare.watch", run=letter)
            link_to("watch", label, page.link(run.experiment, colors=_colors_in_link(run)))
        _ten_starts_link(page, [run.experiment for run in shown])


def _colors_in_link(run: ShownRun) -> tuple[int, ...] | None:
    """Without the clusters that merge away, and none if there are still too many."""
    kept = None if run.experiment.row.has_start else run.history.k
    places = spell_colors(run.colors and run.colors[:kept])
    return places if places and max(places) <= MOST_COLORS else None


def _ten_starts_link(page: Page, experiments: Sequence[Experiment]) -> None:
    """One start proves little about algorithms, so offer the table of several."""
    if not all(experiment.row.has_start for experiment in experiments):
        return
    names = tuple(dict.fromkeys(experiment.algorithm for experiment in experiments))
    count = min(USUAL_STARTS, limits().max_restarts)
    # The first that has an order of visits passes it on to the others.
    first = experiments[0]
    if "order" not in first.settings:
        ordered = (one for one in experiments if one.settings.get("order", "rows") != "rows")
        first = next((first.using(one.algorithm, **one.settings) for one in ordered), first)
    link = page.link(first, restarts=count, against=names, unfold=("lineup",))
    link_to("starts", page.t("compare.many_starts", count=count), link)


def endings_panel(page: Page, dataset: Dataset, shown: Sequence[ShownRun]) -> None:
    """How the runs began and ended, as a table and a file, and where to go from here."""
    t = page.t
    with errand(runs.memory_of(dataset)):
        st.html(endings(dataset, shown, t))
    frame = partial(endings_frame, dataset, shown, t)
    csv_button(t("compare.csv"), "compare", frame, runs.memory_of(dataset))
    _links(page, shown)

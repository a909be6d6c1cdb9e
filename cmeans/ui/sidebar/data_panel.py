"""The sidebar's first part: which data, its knobs, its scale and the axes on screen."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from cmeans.data.dataset import Dataset
from cmeans.data.examples import EXAMPLES
from cmeans.data.sampling import sampled
from cmeans.data.scaling import SCALES, dominant_feature, has_unlike_units
from cmeans.engine import ALGORITHMS
from cmeans.experiment import Experiment, with_example
from cmeans.experiment.link import SEED, knob_params
from cmeans.text import InputError, percent
from cmeans.ui import runs
from cmeans.ui.capacity.cache import cached
from cmeans.ui.runtime import embedding, state, tab_data
from cmeans.ui.runtime.widgets import bound, button, choices, fold, md, refuse
from cmeans.ui.shell import Page, sidebar
from cmeans.ui.sidebar import editors
from cmeans.ui.upload import actions
from cmeans.ui.upload.panel import upload_panel
from cmeans.view.projection import axis_choices, axis_name
from cmeans.view.sidebar.choices import data_sets

SIZES = (10, 20, 30, 60, 100, 150, 300, 500, 1_000, 2_000, 5_000, 10_000, 20_000, 50_000, 100_000)


def data_panel(page: Page) -> Dataset | None:
    """The data of the page's experiment, or None after saying why there is none."""
    t, source = page.t, page.experiment.source
    if embedding.is_alone():
        return _for_frame(page)
    with sidebar():
        st.logo(_logo(t("shell.title")), size="large")
        choices(data_sets(source.name, t), "cm-data", data=(EXAMPLES, _choose))
        with (below := st.container()):
            dataset = _load(page)
        is_photo = dataset is not None and dataset.photo is not None
        if not is_photo and (box := fold(t("settings.adjust"), "data")):
            with box:
                _adjust(page)
                if dataset is not None and dataset.d >= 3:
                    _axes(page, dataset)
    if dataset is not None and dataset.photo is not None:
        return None if _lacks_colors(page, dataset.photo.colors) else dataset
    if dataset is not None and dataset.n and _asks_for_scale(page, dataset, below):
        return None
    return dataset


def _for_frame(page: Page) -> Dataset | None:
    if page.experiment.source.name == "upload":
        page.notices.info(md(page.t("shell.no_file_in_frame")))
        return None
    try:
        return runs.dataset_of(page.experiment.source)
    except InputError as error:
        refuse(error, page.t, page.notices)
        return None


def _logo(title: str) -> str:
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" width="180" height="32">'
        '<circle cx="8" cy="21" r="6" fill="#0072b2"/>'
        '<circle cx="21" cy="22" r="5" fill="#e08e00"/>'
        '<circle cx="15" cy="10" r="5" fill="#009e73"/><text x="34" y="23" fill="#4f72e8" '
        f'font-family="system-ui, sans-serif" font-size="18" font-weight="700">{title}</text></svg>'
    )


def _load(page: Page) -> Dataset | None:
    t, source = page.t, page.experiment.source
    if source.name == "points":
        editors.points(page, _set_source)
    try:
        return _uploaded(page) if source.name == "upload" else runs.dataset_of(source)
    except InputError as error:
        refuse(error, t)
        refuse(error, t, page.notices)
        return None


def _uploaded(page: Page) -> Dataset | None:
    whole, size = upload_panel(page), page.experiment.source.sample
    if whole is None or not 0 < size < whole.n:
        return whole
    return cached(("sample", whole.token, size), lambda: sampled(whole, size), whole.raw.nbytes)


def _choose(name: str) -> None:
    """The user's own points, Gaussians or table come back as they were left."""

    def edit(experiment: Experiment) -> Experiment:
        fresh, left = with_example(experiment, name), tab_data.current().own_runs.get(name)
        return fresh if left is None else fresh.restarted_with(source=left.source, k=left.k)

    state.change(edit, axes=None)
    if name == "points":
        state.ask_player(mode="edit")
    if name == "upload" and actions.in_use() is None:
        actions.status().expects_table = False


def _new_samples() -> None:
    _set_source(data_seed=(state.experiment().source.data_seed + 1) % int(SEED.high))


def _set_scale(scale: str) -> None:
    if state.experiment().source.name == "upload":
        actions.note_scale_chosen()
    if scale != state.experiment().source.scale:
        _set_source(scale=scale)


def _set_source(**knobs: Any) -> None:
    def edit(experiment: Experiment) -> Experiment:
        old, new = experiment.source, replace(experiment.source, **knobs)
        changed = experiment.restarted_with(source=new)
        same_space = {"data_seed", "outliers", "spread", "points", "names"}.issuperset(knobs)
        same_space &= [len(row) for row in old.points[:1]] == [len(row) for row in new.points[:1]]
        if not isinstance(changed.init, str) and not (same_space or knobs.keys() == {"scale"}):
            changed = changed.restarted_with(init="random")
        if "scale" in knobs and changed.start_name == "centers":
            changed = changed.restarted_with(init="random")
        if "clusters" in knobs and experiment.k == old.clusters:
            changed = changed.restarted_with(k=new.clusters)
        return changed

    state.change(edit, **({"axes": None} if {"dim", "points"} & knobs.keys() else {}))


def _adjust(page: Page) -> None:
    t, source = page.t, page.experiment.source
    knobs, params = EXAMPLES[source.name].knobs, knob_params()

    def knob(widget: Any, name: str, *args: Any, **kwargs: Any) -> None:
        if name in knobs and (name == "outliers" or not source.gaussians):
            label, value = t(f"settings.knob.{name}"), getattr(source, name)
            apply = lambda new: _set_source(**{name: new})  # noqa: E731
            bound(widget, f"knob-{name}", value, apply, label, *args, **kwargs)

    least = 20 if source.name == "grid" else source.clusters
    sizes = sorted({source.n, *(n for n in SIZES if least <= n <= params["n"].high)})
    knob(st.segmented_control, "dim", (2, 3), format_func="{}D".format, required=True)
    knob(st.select_slider, "n", sizes)
    knob(st.slider, "clusters", 1, max(12, source.clusters))
    knob(st.slider, "spread", params["spread"].low, params["spread"].high, step=0.05)
    knob(st.slider, "outliers", 0, max(20, source.outliers))
    if "gaussians" in knobs:
        editors.gaussians(page, _set_source)
    if "data_seed" in knobs:
        button(t("settings.new_data"), "new-data", _new_samples, width="stretch")
    scales = {scale: t(f"scaling.name.{scale}") for scale in SCALES}
    menu = (_set_scale, t("settings.scale"), scales)
    bound(st.selectbox, "scale", source.scale, *menu, format_func=scales.get)


def _axes(page: Page, dataset: Dataset) -> None:
    t = page.t
    names = {axis: t.show(axis_name(dataset, axis)) for axis in axis_choices(dataset)}
    bound(
        st.multiselect,
        "axes",
        list(runs.axes_of(page, dataset)),
        lambda axes: state.change(axes=tuple(axes) or None),
        t("settings.axes"),
        names,
        format_func=names.get,
        max_selections=3,
    )


def _lacks_colors(page: Page, colors: int) -> bool:
    """If k is more than a photo has colors, say so, and offer the most that it allows."""
    t, run = page.t, page.experiment
    if run.k <= colors or page.name == "choose_k" or not ALGORITHMS[run.algorithm].has_k:
        return False

    def lower(old: Experiment) -> Experiment:
        return old.restarted_with(
            k=colors, init=old.init if isinstance(old.init, str) else "random"
        )

    with page.notices.container(border=True, key="cm-question"):
        st.markdown(md(t("photo.few_colors", count=colors, k=run.k)))
        button(
            t("photo.use_k", k=colors), "fewer-colors", lambda: state.change(lower), type="primary"
        )
    return True


def _asks_for_scale(page: Page, dataset: Dataset, aside: DeltaGenerator) -> bool:
    """Offer z-scores if one feature outweighs the rest. True if the page must wait for a reply."""
    t, name = page.t, page.experiment.source.name
    # Generated points have the same unit on every axis.
    if name not in ("upload", "wine", "points"):
        return False
    key = ("dominant", dataset.token)
    found = cached(key, lambda: dominant_feature(dataset) or (), dataset.raw.nbytes)
    if not found:
        return False
    facts = {"feature": dataset.features[found[0]], "share": percent(found[1])}
    table = actions.current() if name == "upload" else None
    is_unlike = has_unlike_units(dataset, found[1])
    is_answered = table is not None and table.scale_chosen
    if table is None or is_answered or not is_unlike:
        # Once answered it is only a reminder, and takes no room from the plot.
        place = aside if is_answered else page.notices
        with place.container(horizontal=not is_answered, vertical_alignment="center"):
            st.markdown(md(t("settings.dominant", **facts)), width="content")
            button(t("settings.use_zscores"), "zscores", lambda: _set_scale("zscore"))
        return False
    with page.notices.container(border=True, key="cm-question"):
        st.markdown(f"**{md(t('settings.ask_scale'))}**")
        st.markdown(md(t("settings.ask_scale_why", **facts)))
        with st.container(horizontal=True):
            button(
                t("settings.use_zscores"), "zscores", lambda: _set_scale("zscore"), type="primary"
            )
            button(t("settings.as_they_are"), "as-they-are", lambda: _set_scale("none"))
    return True

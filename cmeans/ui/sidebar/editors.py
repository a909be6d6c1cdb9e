"""Tables that the user types into: points, Gaussians and starting centers."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from cmeans.data.dataset import Dataset
from cmeans.data.examples import Points, as_points, axis_names
from cmeans.data.synthesis import LARGEST, Gaussian, square_root
from cmeans.experiment.link import MAX_CLUSTERS
from cmeans.experiment.params import MAX_POINTS
from cmeans.limits import limits
from cmeans.text import InputError, Words
from cmeans.ui.runtime import session, state
from cmeans.ui.runtime.widgets import bound, button, editable, md
from cmeans.ui.shell import Page


@dataclass
class NoPoints:
    """How many columns the table of points has while it is empty."""

    features: int = 2


def _complete_rows(frame: pd.DataFrame, most: int, t: Words) -> np.ndarray:
    """Which rows are filled in. A row that is still being typed is no mistake."""
    values = frame.to_numpy(dtype=float, na_value=np.nan)
    if len(values) > most:
        raise InputError("settings.too_many_rows", count=len(values), limit=most)
    if (enormous := (np.abs(values) > LARGEST).any(axis=1)).any():
        raise InputError("settings.bad_number", row=int(enormous.argmax()) + 1)
    complete = ~np.isnan(values).any(axis=1)
    if not complete.all():
        st.caption(md(t("settings.incomplete", rows=(np.flatnonzero(~complete) + 1).tolist()[:10])))
    return complete


def _rows(frame: pd.DataFrame, most: int, t: Words) -> Points:
    rows = frame[_complete_rows(frame, most, t)].to_numpy(dtype=float)
    if not len(rows):
        raise InputError("settings.need_a_row")
    return as_points(rows)


def points(page: Page, set_source: Callable[..., None]) -> None:
    t, source = page.t, page.experiment.source
    d = len(source.points[0]) if source.points else session.own(NoPoints).features
    if not source.points:
        label = t("settings.features")
        apply = partial(setattr, session.own(NoPoints), "features")
        bound(st.segmented_control, "point-features", d, apply, label, (1, 2, 3), required=True)
    axes, name = list(axis_names(d)), t("settings.name_column")
    frame = pd.DataFrame(np.reshape(source.points, (-1, d)), columns=axes, dtype=float)
    named = len(source.names) == len(frame)
    frame[name] = pd.Series(source.names if named else [""] * len(frame), dtype=str)

    def parse(edited: pd.DataFrame) -> tuple[Points, tuple[str, ...]]:
        kept = edited[_complete_rows(edited[axes], MAX_POINTS, t)]
        given = kept[name].fillna("").tolist()
        names = tuple(text or f"#{row + 1}" for row, text in enumerate(given)) if any(given) else ()
        return as_points(kept[axes].to_numpy(dtype=float)), names

    def store(value: tuple[Points, tuple[str, ...]]) -> None:
        set_source(points=value[0], names=value[1])

    value = (source.points, source.names if named else ())
    editable("points", value, frame, parse, store, t, num_rows="dynamic", height=215)


def gaussians(page: Page, set_source: Callable[..., None]) -> None:
    t, source = page.t, page.experiment.source
    box = st.popover(t("settings.table"), width="stretch", key="gaussians", on_change="rerun")
    if source.gaussians:
        button(t("settings.sliders"), "sliders", lambda: set_source(gaussians=()), width="stretch")
    if not box.open or (not source.gaussians and source.n < source.clusters):
        return
    mixture = source.mixture()
    d = len(mixture[0].mean)
    axes = axis_names(d)
    columns = [t("settings.size_column"), *(t("settings.mean_column", axis=axis) for axis in axes)]
    columns += [f"Σ {first}{second}" for first in axes for second in axes]
    rows = [[g.size, *g.mean, *np.ravel(g.covariance)] for g in mixture]

    def parse(edited: pd.DataFrame) -> tuple[Gaussian, ...]:
        parsed = tuple(Gaussian.from_row(row) for row in _rows(edited, MAX_CLUSTERS, t))
        for cluster, gaussian in enumerate(parsed):
            square_root(gaussian, cluster)
        return parsed

    with box:
        st.caption(t("settings.table_hint"))
        frame = pd.DataFrame(rows, columns=columns)
        apply = lambda parsed: set_source(gaussians=parsed)  # noqa: E731
        editable("mixture", mixture, frame, parse, apply, t, num_rows="dynamic", width=330 * d)


def centers(page: Page, dataset: Dataset) -> None:
    t, given = page.t, page.experiment.init
    if np.shape(given)[1:] != (dataset.d,):  # type: ignore[arg-type]
        return
    if dataset.scale != "none":
        st.caption(t("settings.scaled_centers"))
    frame = pd.DataFrame(given, columns=[t.show(feature) for feature in dataset.features])
    editable(
        "centers",
        given,
        frame,
        lambda edited: _rows(edited, limits().max_k, t),
        lambda rows: state.change(lambda experiment: experiment.starting_at(np.array(rows))),
        t,
        num_rows="dynamic",
    )

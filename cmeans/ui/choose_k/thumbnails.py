"""The partition for each k. A click on one plays its run."""

from __future__ import annotations

from dataclasses import replace

import streamlit as st

from cmeans.ui import runs
from cmeans.ui.choose_k.search import KSearch
from cmeans.ui.runtime import state
from cmeans.ui.runtime.widgets import md
from cmeans.view.choose_k.labels import projection_notes
from cmeans.view.choose_k.thumbnails import dots_for, thumbnails


def partitions(found: KSearch) -> None:
    page, curves, t = found.page, found.curves, found.page.t
    if not curves.solutions:
        return
    projection = runs.projection_of(found.dataset, runs.axes_of(page, found.dataset))

    def play(k: int) -> None:
        experiment = replace(curves.solutions[k - 1].experiment, source=page.experiment.source)
        state.visit("watch", experiment, autoplay=True)

    notes = [t("choose_k.partitions"), *projection_notes(projection, t)]
    if found.dataset.photo is not None:
        notes.append(t("choose_k.photo"))
    elif found.dataset.n > (dots := dots_for(curves.top)):
        notes.append(t("choose_k.dots", size=f"{dots:,}"))
    st.caption(md(t("common.space").join(notes)))
    found.draw(
        "cm-partitions",
        lambda: thumbnails(curves, found.suggestion.k, projection, found.dataset.photo, t),
        projection.axes,
        on_event=play,
    )

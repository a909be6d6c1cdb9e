"""Taking a sample where an algorithm cannot take all the data, and going back to all of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from cmeans.data.dataset import Dataset
from cmeans.experiment import Experiment
from cmeans.ui.runtime import state
from cmeans.ui.runtime.widgets import button, md
from cmeans.ui.shell import Page


def sample_panel(page: Page, dataset: Dataset, experiments: Sequence[Experiment]) -> None:
    """In the sidebar. The offer stands in the page itself, since a phone folds that away."""
    t, whole = page.t, dataset.sampled_from
    most = min(filter(None, (one.most_samples for one in experiments)), default=None)
    if most and dataset.n > most:
        with page.notices.container(horizontal=True, vertical_alignment="center"):
            st.markdown(md(t("settings.too_many_to_merge", n=dataset.n)), width="content")
            label = t("settings.use_sample", size=most)
            button(label, "sample", lambda: _set_sample(most), type="primary")
    elif whole:
        st.caption(md(t.show(dataset.sample_note)))
        if most is None or whole <= most:
            button(t("settings.use_all", n=whole), "unsample", lambda: _set_sample(0))


def _set_sample(size: int) -> None:
    def edit(run: Experiment) -> Experiment:
        # Given rows and groups count among the samples that are clustered.
        keeps_start = isinstance(run.init, str) or run.start_name == "centers"
        source = replace(run.source, sample=size)
        return run.restarted_with(source=source, init=run.init if keeps_start else "random")

    state.change(edit)

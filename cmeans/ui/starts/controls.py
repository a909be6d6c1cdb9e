"""The controls that several folds of the Starts page have."""

from __future__ import annotations

from collections.abc import Callable

import pandas as pd
import streamlit as st

from cmeans.analysis.pausing import PauseOrStop
from cmeans.experiment.model import RESTARTABLE
from cmeans.limits import limits
from cmeans.ui.runtime import state
from cmeans.ui.runtime.delivery import download_button
from cmeans.ui.runtime.widgets import bound
from cmeans.ui.starts.findings import Findings
from cmeans.view.export.progress import pausing
from cmeans.view.export.spreadsheets import csv_bytes


def count_field(findings: Findings, name: str) -> None:
    field = (findings.page.t("starts.count"), 1, limits().max_restarts)
    apply = lambda new: state.change(restarts=new)  # noqa: E731
    bound(st.number_input, name, findings.count, apply, *field, step=10, width=170)


def algorithm_pills(findings: Findings, name: str) -> None:
    t = findings.page.t
    bound(
        st.pills,
        f"{name}-{t.lang}",
        findings.algorithms,
        lambda names: state.change(against=tuple(names) or None),
        t("starts.methods.algorithms"),
        RESTARTABLE,
        wrap=True,
        selection_mode="multi",
        format_func=lambda name: t(f"settings.algorithm.{name}"),
        label_visibility="collapsed",
    )


def table_button(
    label: str, name: str, frame: Callable[[PauseOrStop], pd.DataFrame], needs: float
) -> None:
    """As `csv_button`, for a table that takes runs to make."""
    download_button(
        label, f"cmeans-{name}.csv", lambda told: csv_bytes(frame(pausing(told, 0)), told), needs
    )

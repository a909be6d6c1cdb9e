"""The Starts page's two settings, and the numbers behind its sentence."""

from __future__ import annotations

from functools import partial

import streamlit as st

from cmeans.analysis.starts.success import SUCCESSES
from cmeans.ui.runtime import state
from cmeans.ui.runtime.widgets import bound
from cmeans.ui.starts.controls import count_field, table_button
from cmeans.ui.starts.findings import Findings
from cmeans.ui.starts.restarting import memory_for, repeated_run
from cmeans.view.export.spreadsheets import CSV_BYTES
from cmeans.view.starts.excess import margin_text
from cmeans.view.starts.numbers import card_scores, figures
from cmeans.view.starts.tables import outcomes_frame, runs_frame


def settings_and_numbers(findings: Findings) -> None:
    t, shown, symbol = findings.page.t, findings.shown, findings.symbol
    _settings(findings)
    st.html(figures(shown, findings.success, symbol, t) + card_scores(findings.dataset, shown, t))
    dataset, run = findings.dataset, repeated_run(findings.page.experiment)
    needs = memory_for(dataset, {run: 0}) + (10 + run.k) * CSV_BYTES * len(shown.found.ends)
    with st.container(horizontal=True):
        outcomes = partial(outcomes_frame, dataset, run, shown, t)
        table_button(t("starts.csv.outcomes"), "outcomes", outcomes, needs)
        starts = partial(runs_frame, dataset, run, shown, findings.success, t)
        table_button(t("starts.csv.runs"), "starts", starts, needs)


def _settings(findings: Findings) -> None:
    t, has_classes = findings.page.t, findings.truth is not None
    margin = margin_text([findings.shown.target.gauge], t)
    offered = (name for name in SUCCESSES if has_classes or name != "classes")
    names = {name: t(f"starts.success.{name}", margin=margin) for name in offered}
    with st.container(horizontal=True):
        count_field(findings, "restarts")
        bound(
            st.selectbox,
            f"success-{t.lang}",
            findings.success,
            lambda new: state.change(success=new),
            t("starts.success_label"),
            names,
            format_func=names.get,
            width=300,
        )

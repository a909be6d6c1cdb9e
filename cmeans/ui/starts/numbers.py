"""The Starts page's two settings, and the numbers behind its sentence."""

from __future__ import annotations

import streamlit as st

from cmeans.analysis.starts.success import SUCCESSES
from cmeans.limits import limits
from cmeans.ui.export.downloads import csv_button
from cmeans.ui.runtime import state
from cmeans.ui.runtime.widgets import bound
from cmeans.ui.starts.findings import Findings
from cmeans.ui.starts.restarting import COUNTS
from cmeans.view.export.spreadsheets import CSV_BYTES
from cmeans.view.starts.numbers import card_scores, figures
from cmeans.view.starts.tables import outcomes_frame, runs_frame


def settings_and_numbers(findings: Findings) -> None:
    t, shown, symbol = findings.page.t, findings.shown, findings.symbol
    _settings(findings)
    st.html(figures(shown, findings.success, symbol, t) + card_scores(findings.dataset, shown, t))
    with st.container(horizontal=True):
        csv_button(t("starts.csv.outcomes"), "outcomes", lambda: outcomes_frame(shown, symbol, t))
        csv_button(
            t("starts.csv.runs"),
            "starts",
            lambda: runs_frame(shown, findings.success, symbol, t),
            10 * CSV_BYTES * len(shown.found.ends),
        )


def _settings(findings: Findings) -> None:
    t, has_classes = findings.page.t, findings.truth is not None
    counts = sorted({findings.count, *(n for n in COUNTS if n <= limits().max_restarts)})
    names = {n: t(f"starts.success.{n}") for n in SUCCESSES if has_classes or n != "classes"}
    with st.container(horizontal=True):
        bound(
            st.selectbox,
            "restarts",
            findings.count,
            lambda new: state.change(restarts=new),
            t("starts.count"),
            counts,
            format_func="{:,}".format,
            width=140,
        )
        bound(
            st.selectbox,
            f"success-{t.lang}",
            findings.success,
            lambda new: state.change(success=new),
            t("starts.success_label"),
            names,
            format_func=names.get,
            width=270,
        )

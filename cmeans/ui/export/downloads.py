"""The buttons that download tables."""

from __future__ import annotations

from collections.abc import Callable

import pandas as pd
import streamlit as st

from cmeans.ui.export.photos import photo_button
from cmeans.ui.player.shown import Shown
from cmeans.ui.runtime.delivery import download_button
from cmeans.ui.shell import Page
from cmeans.ui.upload import actions
from cmeans.view.export.progress import Progress
from cmeans.view.export.spreadsheets import (
    CSV_BYTES,
    XLSX_BYTES,
    csv_bytes,
    fits_workbook,
    xlsx_bytes,
)
from cmeans.view.export.tables import (
    clusters_frame,
    sample_cells,
    samples_frame,
    step_cells,
    steps_frame,
    with_amounts,
)


def csv_button(label: str, name: str, frame: Callable[[], pd.DataFrame], needs: float = 0) -> None:
    """`needs` is the memory for a large table: CSV_BYTES for each cell."""
    download_button(label, f"cmeans-{name}.csv", lambda told: csv_bytes(frame(), told), needs)


def result_buttons(page: Page, shown: Shown) -> None:
    t, dataset, history = page.t.about(shown.history.algorithm), shown.dataset, shown.history
    upload = actions.current() if shown.experiment.source.name == "upload" else None

    frames = {
        "table": lambda: samples_frame(
            t, dataset, history, upload.table() if upload else None, shown.names
        ),
        "centers": lambda: clusters_frame(t, dataset, history, shown.names),
        "steps": lambda: steps_frame(t, history, dataset),
    }
    cells = sample_cells(dataset, upload.outline if upload else None)
    written, steps = cells + (4 if shown.names else 3) * dataset.n, step_cells(dataset, history)
    needs = {
        "table": CSV_BYTES * written if upload is None else upload.needs_to_copy,
        "centers": dataset.raw.nbytes if dataset.scale != "none" else 0,
        "steps": CSV_BYTES * steps,
    }

    def workbook(progress: Progress) -> bytes:
        table = upload.table() if upload else None
        samples = samples_frame(t, dataset, history, table, shown.names)
        samples, units = (samples, {}) if table is None else with_amounts(samples, table)
        made = {name: samples if name == "table" else make() for name, make in frames.items()}
        sheets = {t(f"result.sheet.{name}"): frame for name, frame in made.items()}
        return xlsx_bytes(sheets, progress, units)

    with st.container(horizontal=True):
        photo_button(shown, t)
        for name, frame in frames.items():
            csv_button(t("result.csv", name=t(f"result.sheet.{name}")), name, frame, needs[name])
        if fits_workbook(cells, history):
            most = max(XLSX_BYTES * (written + steps), needs["table"])
            download_button(t("result.workbook"), "cmeans.xlsx", workbook, most)
        else:
            st.caption(t("result.no_workbook"))

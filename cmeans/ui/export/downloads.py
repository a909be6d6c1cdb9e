"""The buttons that download tables."""

from __future__ import annotations

from collections.abc import Callable

import pandas as pd
import streamlit as st

from cmeans.ui.player.shown import Shown
from cmeans.ui.runtime.delivery import download_button
from cmeans.ui.shell import Page
from cmeans.ui.upload import actions
from cmeans.view.export.spreadsheets import csv_bytes, fits_workbook, xlsx_bytes
from cmeans.view.export.tables import centers_frame, labeled_frame, steps_frame


def csv_button(label: str, name: str, frame: Callable[[], pd.DataFrame]) -> None:
    download_button(label, f"cmeans-{name}.csv", lambda: csv_bytes(frame()))


def result_buttons(page: Page, shown: Shown) -> None:
    t, dataset, history = page.t, shown.dataset, shown.history
    upload = actions.current() if shown.experiment.source.name == "upload" else None
    table = None if upload is None else upload.table
    end = history[-1]  # its ids are the numbers on screen, which have gaps after ISODATA
    frames: dict[str, Callable[[], pd.DataFrame]] = {
        "table": lambda: labeled_frame(t, dataset, end.ids[end.labels], table),
        "centers": lambda: centers_frame(t, dataset, end.centers, end.labels, end.ids),
        "steps": lambda: steps_frame(t, history, dataset),
    }

    def workbook() -> bytes:
        return xlsx_bytes({t(f"result.sheet.{n}"): make() for n, make in frames.items()})

    with st.container(horizontal=True):
        for name, frame in frames.items():
            csv_button(t("result.csv", name=t(f"result.sheet.{name}")), name, frame)
        if fits_workbook(dataset, history, table):
            download_button(t("result.workbook"), "cmeans.xlsx", workbook)
        else:
            st.caption(t("result.no_workbook"))

"""A visitor's own table, which is kept in that visitor's session alone."""

from __future__ import annotations

import streamlit as st

from cmeans.data.dataset import Dataset
from cmeans.data.reading import Table, read_table
from cmeans.data.scaling import rescale
from cmeans.data.selection import select
from cmeans.text import InputError
from cmeans.ui import state
from cmeans.ui.shell import Page
from cmeans.ui.widgets import fold, md, refuse


def table() -> Table | None:
    return st.session_state.get("table")


def controls(page: Page) -> Dataset:
    """In the sidebar. Returns the scaled samples, or raises the reason why there are none."""
    file = st.file_uploader(page.t("data.name.upload"), on_change=state.keep)
    if file is not None and file.file_id != st.session_state.get("file"):
        try:
            st.session_state.update(table=read_table(file.getvalue()), file=file.file_id)
        except InputError as error:
            refuse(error, page.t)
    if (read := table()) is None:
        raise InputError("data.needs_file")
    return rescale(select(read), page.experiment.source.scale)


def preview(page: Page) -> None:
    """Under Watch's player: the table as it was read."""
    if (read := table()) is not None and (box := fold(page.t("settings.data"), "table")):
        for note in read.notes:
            box.caption(md(page.t.show(note)))
        box.dataframe(read.frame.head(100))

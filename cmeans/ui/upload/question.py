"""A question that a file leaves open, with a button for each answer."""

from __future__ import annotations

from functools import partial

import streamlit as st

from cmeans.text import Words
from cmeans.ui.upload import actions as session
from cmeans.ui.upload import preview as upload_preview
from cmeans.ui.upload.store import Upload
from cmeans.ui.widgets import button, md


def ask(t: Words, upload: Upload) -> None:
    unclear = upload.table.questions[0]
    st.markdown(f"**{md(t.show(unclear.question))}**")
    st.html(upload_preview.written(upload.table))
    with st.container(horizontal=True):
        for index, value in enumerate(unclear.answers):
            button(
                md(t(f"upload.answer.{unclear.key}.{index}")),
                f"upload-answer-{unclear.key}-{index}",
                partial(session.reread, unclear.key, value),
                type="primary" if value == unclear.value else "secondary",
            )

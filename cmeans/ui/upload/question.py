"""A question that a file leaves open, with a button for each answer."""

from __future__ import annotations

from functools import partial

import streamlit as st

from cmeans.text import Words
from cmeans.ui.runtime.upload import Upload
from cmeans.ui.runtime.widgets import button, md
from cmeans.ui.upload import actions
from cmeans.ui.upload.preview import as_written


def ask(t: Words, upload: Upload) -> None:
    unclear = upload.excerpt.questions[0]
    st.markdown(f"**{md(t.show(unclear.question))}**")
    st.html(as_written(upload.excerpt))
    with st.container(horizontal=True):
        for index, value in enumerate(unclear.answers):
            button(
                md(t(f"upload.answer.{unclear.key}.{index}")),
                f"upload-answer-{unclear.key}-{index}",
                partial(actions.reread, unclear.key, value),
                type="primary" if value == unclear.value else "secondary",
            )

"""Bringing a table: the uploader and pasting."""

from __future__ import annotations

import json

import streamlit as st

from cmeans.data.dataset import Dataset
from cmeans.data.reading import Table
from cmeans.data.reading.decisions import excerpt
from cmeans.limits import limits
from cmeans.text import Words
from cmeans.ui import upload_preview
from cmeans.ui import upload_session as session
from cmeans.ui.shell import PAGES, Page
from cmeans.ui.upload_preview import preview
from cmeans.ui.upload_question import ask
from cmeans.ui.widgets import fold, md
from cmeans.view import markup

__all__ = ["controls", "preview", "table"]


def table() -> Table | None:
    upload = session.current()
    return None if upload is None else upload.table


def controls(page: Page) -> Dataset | None:
    """In the sidebar. Returns the scaled samples, or None while the page asks for something."""
    t, upload = page.t, session.current()
    # A phone folds the sidebar away, so what must be answered first stands in the page itself.
    if upload is None:
        with page.notices.container(border=True, key="cm-invitation"):
            _invite(t)
        return None
    st.markdown(f"**{md(excerpt(t.show(upload.title), 60))}**")
    if box := fold(t("upload.another"), f"another-{session.desk().tables}"):
        with box:
            _inputs(t, 110)
            st.button(t("upload.remove"), on_click=session.remove, type="tertiary")
    if upload.table.questions:
        with page.notices.container(border=True, key="cm-question"):
            ask(t, upload)
        return None
    dataset = upload.scaled(page.experiment.source.scale)
    size, invitation = upload_preview.size(t, upload), t("upload.to_columns")
    if page.name == "watch":
        link = markup.tag("a", invitation, href=f"#{upload_preview.ANCHOR}")
        page.notices.html(markup.tag("p", size, " · ", link, class_="cm-upload-size"))
    else:
        st.caption(md(size))
        st.page_link(PAGES["watch"], label=invitation, query_params=page.link())
    return dataset


def _invite(t: Words) -> None:
    if session.desk().expects_table:
        st.warning(md(t("upload.absent")))
    st.subheader(t("upload.title"), anchor=False)
    _inputs(t, 150)
    st.caption(md(t("upload.privacy", minutes=limits().upload_minutes)))


def _inputs(t: Words, height: int) -> None:
    desk = session.desk()
    file_key, text_key = f"upload-file-{desk.file_id}", f"upload-text-{desk.tables}"
    # The uploader's own words are English only; upload.css puts these in their place.
    words = {"button": t("upload.browse"), "hint": t("upload.kinds", size=limits().max_file_mb)}
    rules = (f"--cm-{name}:{json.dumps(text, ensure_ascii=False)};" for name, text in words.items())
    st.html(f"<style>:root{{{''.join(rules)}}}</style>")
    st.file_uploader(
        t("upload.file"),
        key=file_key,
        on_change=session.take_file,
        args=(file_key,),
        max_upload_size=limits().max_file_mb,
    )
    upload_preview.problem(t, "file")
    with st.form(f"upload-paste-{desk.tables}", border=False):
        st.text_area(
            t("upload.paste"), key=text_key, height=height, placeholder=t("upload.example")
        )
        st.form_submit_button(t("upload.use_text"), on_click=session.take_text, args=(text_key,))

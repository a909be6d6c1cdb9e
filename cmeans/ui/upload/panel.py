"""The sidebar's part for one's own table or photo: the uploader, pasting, and earlier files."""

from __future__ import annotations

import json
from functools import partial

import streamlit as st

from cmeans.data.dataset import Dataset
from cmeans.data.reading.decisions import excerpt
from cmeans.limits import limits
from cmeans.text import Words
from cmeans.ui.runtime import tab_data
from cmeans.ui.runtime.tab import UPLOADER
from cmeans.ui.runtime.upload import AnyUpload, PhotoUpload
from cmeans.ui.runtime.widgets import bound, button, fold, md
from cmeans.ui.shell import Page
from cmeans.ui.upload import actions
from cmeans.ui.upload.preview import open_preview, size_text
from cmeans.ui.upload.question import ask
from cmeans.view import markup


def upload_panel(page: Page) -> Dataset | None:
    """In the sidebar. Returns the scaled samples, or None while the page asks for something."""
    t, upload = page.t, actions.in_use()
    # A phone folds the sidebar away, so what must be answered first stands in the page itself.
    if upload is None:
        with page.notices.container(border=True, key="cm-invitation"):
            _invite(t)
        return None
    st.markdown(f"**{md(_title(t, upload))}**")
    is_photo = isinstance(upload, PhotoUpload)
    another = t("upload.another_photo" if is_photo else "upload.another")
    remove = t("upload.remove_photo" if is_photo else "upload.remove")
    if box := fold(another, f"another-{actions.status().tables}"):
        with box:
            _inputs(t, 110)
            for older in actions.earlier()[1:]:
                _back_to(t, older)
            button(remove, "upload-remove", actions.remove, type="tertiary")
    where = page.notices if page.name == "watch" else st.sidebar
    line = where.container(horizontal=True, vertical_alignment="center", key="cm-table-line")
    summary = line.container(horizontal=True, vertical_alignment="center", width="content")
    with line:
        for older in actions.earlier()[:1]:
            _back_to(t, older)
    if isinstance(upload, PhotoUpload):
        return upload.selected
    if upload.excerpt.questions:
        with page.notices.container(border=True, key="cm-question"):
            ask(t, upload)
        return None
    dataset = upload.scaled(page.experiment.source.scale)
    with summary:
        st.html(markup.tag("p", size_text(t, upload), class_="cm-upload-size"), width="content")
        button(t("upload.to_columns"), "upload-check", partial(open_preview, page), type="tertiary")
    return dataset


def _title(t: Words, upload: AnyUpload) -> str:
    return excerpt(t.show(upload.title), 60)


def _back_to(t: Words, upload: AnyUpload) -> None:
    label, name = md(t("upload.back_to", name=_title(t, upload))), f"back-to-{id(upload)}"
    button(label, name, lambda: actions.bring_back(upload, upload.title), type="tertiary")


def _invite(t: Words) -> None:
    if actions.status().expects_table and actions.names_a_run() and tab_data.has_answered():
        st.info(md(t("upload.absent")))
    st.subheader(t("upload.title"), anchor=False)
    _inputs(t, 150)
    st.caption(md(t("upload.privacy", minutes=limits().upload_minutes)))


def _inputs(t: Words, height: int) -> None:
    most, text = limits().max_file_mb, f"upload-text-{actions.status().tables}"
    # The uploader's own words are English only; upload.css puts these in their place.
    words = {"button": t("upload.browse"), "hint": t("upload.kinds", size=most)}
    rules = (f"--cm-{name}:{json.dumps(word, ensure_ascii=False)};" for name, word in words.items())
    st.html(f"<style>:root{{{''.join(rules)}}}</style>")
    label = t("upload.file")
    bound(st.file_uploader, UPLOADER, None, actions.take_file, label, max_upload_size=most)
    with st.form(f"upload-paste-{actions.status().tables}", border=False):
        st.text_area(t("upload.paste"), key=text, height=height, placeholder=t("upload.example"))
        button(
            t("upload.use_text"),
            "upload-use-text",
            lambda: actions.take_text(st.session_state.get(text, "")),
            widget=st.form_submit_button,
        )

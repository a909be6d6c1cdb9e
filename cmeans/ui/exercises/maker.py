"""For a lecturer: an exercise from a pasted table or from Watch, and the link that sets it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from cmeans.analysis.exercises import Assignment, from_run, from_table
from cmeans.data.reading import read
from cmeans.data.selection import select
from cmeans.text import InputError, Message
from cmeans.ui import runs
from cmeans.ui.exercises.handouts import exercise_link
from cmeans.ui.exercises.problem import exercise_of
from cmeans.ui.runtime import state
from cmeans.ui.runtime.widgets import button, md
from cmeans.ui.shell import Page

MOST_CHARACTERS = 20_000
_EXAMPLE = "name x y\nA 1 1\nB 2 1\nC 4 3\nD 5 4"


def maker(page: Page, assignment: Assignment, *, valid: bool) -> None:
    t = page.t
    making, sharing = st.columns(2, gap="large")
    with making:
        # A form sends both fields with the button, so a click cannot overtake the typing.
        with st.form("own-table", border=False):
            table, start = t("exercises.make.table"), t("exercises.make.start")
            st.text_area(
                table, "", 150, key="own-text", placeholder=_EXAMPLE, persist_state="session"
            )
            st.text_input(
                start,
                key="own-start",
                placeholder=t("exercises.make.start_example"),
                persist_state="session",
            )
            with st.container(horizontal=True):
                for name, source in (("pasted", _pasted), ("watched", _watched)):
                    make = partial(_make, source, page, assignment)
                    button(t(f"exercises.make.{name}"), name, make, widget=st.form_submit_button)
        is_current = st.session_state.get("own-subject") == assignment
        for kind, message in st.session_state["own-notes"] if is_current else ():
            getattr(st, kind)(md(t.show(message)))
    if valid:
        with sharing:
            exercise_link(page, assignment)


def _make(source: Callable[[Page, str], Assignment], page: Page, shown: Assignment) -> None:
    notes = st.session_state["own-notes"] = []
    st.session_state["own-subject"] = shown  # the notes go when another exercise is chosen
    try:
        assignment = source(page, shown.method)
        exercise = exercise_of(assignment)
    except InputError as error:
        notes.append(("error", error.message))
        return
    dataset = exercise.dataset
    sizes = {"n": dataset.n, "d": dataset.d, "k": exercise.k, "count": len(exercise.questions)}
    notes.insert(0, ("success", Message("exercises.make.made", starts=exercise.starts, **sizes)))
    notes += [("warning", note) for note in exercise.notes]
    st.session_state["own-subject"] = assignment
    state.change(**assignment.options)


def _pasted(page: Page, method: str) -> Assignment:
    text = st.session_state["own-text"]
    if not text.strip():
        raise InputError("exercises.refuse.no_table")
    if len(text) > MOST_CHARACTERS:
        raise InputError("exercises.refuse.text", count=len(text), limit=MOST_CHARACTERS)
    table = read(text.encode())
    dataset = select(table)
    notes = st.session_state["own-notes"]
    notes += [("warning", decision.question) for decision in table.questions]
    notes += [("info", note) for note in (*table.remarks, *dataset.notes)]
    return from_table(dataset, st.session_state["own-start"], method, table)


def _watched(page: Page, method: str) -> Assignment:
    if page.experiment.source.name == "upload":
        raise InputError("exercises.refuse.upload")
    own = from_run(runs.dataset_of(page.experiment.source), page.experiment, method)
    return replace(own, features=tuple(map(page.t.show, own.features)))

"""The Exercises page: work a small run by hand, and have each step marked."""

import streamlit as st

from cmeans.analysis.exercises import Assignment
from cmeans.text import InputError
from cmeans.ui import shell
from cmeans.ui.exercises.maker import maker
from cmeans.ui.exercises.problem import menu, problem
from cmeans.ui.runtime.widgets import fold, refuse

with shell.page("exercises") as page:
    assignment, valid = Assignment.read(page.query), True
    menu(page, assignment)
    with st.container():
        try:
            problem(page, assignment)
        except InputError as error:
            refuse(error, page.t)
            valid = False
    if lecturer := fold(page.t("exercises.make.title"), "make"):
        with lecturer:
            maker(page, assignment, valid=valid)

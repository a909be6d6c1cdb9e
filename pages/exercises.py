"""The Exercises page: work a small run by hand, and have each step marked."""

import streamlit as st

from cmeans.analysis.exercises import Assignment
from cmeans.text import InputError
from cmeans.ui import shell
from cmeans.ui.exercises.handouts import class_set
from cmeans.ui.exercises.maker import maker
from cmeans.ui.exercises.problem import is_withheld, menu, problem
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
    if not is_withheld(page):  # or the answer key would lie under the student's form
        if lecturer := fold(page.t("exercises.make.title"), "make"):
            with lecturer:
                maker(page, assignment, valid=valid)
        if handouts := fold(page.t("exercises.set.title"), "class-set"):
            with handouts:
                class_set(page, assignment.method)

"""For a lecturer: the link that sets an exercise, and a class set with its answer key."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from cmeans.analysis.exercises import Assignment
from cmeans.analysis.exercises.class_set import MOST_SETS, MOST_SHEETS, WORKLOADS, ClassSet
from cmeans.experiment.params import spell
from cmeans.limits import MB
from cmeans.ui.exercises.problem import WITHHELD
from cmeans.ui.export.share import address, is_local, link_box, without_settings
from cmeans.ui.runtime import session
from cmeans.ui.runtime.delivery import download_button
from cmeans.ui.runtime.widgets import bound, md
from cmeans.ui.shell import Page
from cmeans.view.exercises import title
from cmeans.view.exercises.sheets import key_file, sheets_file, workload_name

SHEET_NEEDS = 0.1 * MB


@dataclass
class HandoutChoices:
    link_withholds: bool = False
    sheets_withhold: bool = True
    class_set: ClassSet = field(default_factory=ClassSet)


def exercise_link(page: Page, assignment: Assignment) -> None:
    t, mine = page.t, session.own(HandoutChoices)
    st.markdown(md(t("exercises.make.link", name=title(assignment, t))))
    withhold = partial(setattr, mine, "link_withholds")
    bound(st.checkbox, "withhold", mine.link_withholds, withhold, t("exercises.make.withhold"))
    if mine.link_withholds:
        st.caption(t("exercises.make.how_far"))
    options = assignment.options | (WITHHELD if mine.link_withholds else {})
    link_box(without_settings(page), None, **options)


def class_set(page: Page, method: str) -> None:
    t, mine = page.t, session.own(HandoutChoices)
    chosen = replace(mine.class_set, method=method)

    def control(widget: Any, name: str, *args: Any, **kwargs: Any) -> None:
        def apply(new: int) -> None:
            changes: dict[str, Any] = {name: new}
            mine.class_set = replace(mine.class_set, **changes)

        label = t(f"exercises.set.{name}")
        bound(widget, f"set-{name}", getattr(chosen, name), apply, label, *args, **kwargs)

    st.markdown(md(t("exercises.set.about", method=t(f"settings.algorithm.{method}"))))
    levels = {level: workload_name(method, one, t) for level, one in enumerate(WORKLOADS[method])}
    with st.container(horizontal=True, key="cm-class-set"):
        control(st.selectbox, "level", levels, format_func=levels.get, width=400)
        control(st.number_input, "count", 1, MOST_SHEETS, width=150)
        control(st.number_input, "number", 1, MOST_SETS, width=150)
    withhold = partial(setattr, mine, "sheets_withhold")
    bound(st.checkbox, "set-withhold", mine.sheets_withhold, withhold, t("exercises.set.withhold"))

    # The files are made away from the page, where its address is not known.
    bare = address(page, {})

    def link(more: dict[str, str], assignment: Assignment) -> str:
        query = {name: spell(value) for name, value in (assignment.options | more).items()}
        return f"{bare}&{urlencode(query)}"

    # A name with a typed number in it would change, with its button, under the click that follows.
    name = f"cmeans-{method}-{chosen.workload.values}"
    sheets = partial(
        sheets_file, chosen, partial(link, WITHHELD if mine.sheets_withhold else {}), t
    )
    key, needs = partial(key_file, chosen, partial(link, {}), t), chosen.count * SHEET_NEEDS
    with st.container(horizontal=True, key="cm-class-files"):
        download_button(t("exercises.set.sheets"), f"{name}-sheets.html", sheets, needs)
        download_button(t("exercises.set.key"), f"{name}-ANSWERS.html", key, needs)
    if is_local(bare):
        st.caption(t("exercises.set.local"))

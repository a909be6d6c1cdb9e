"""The worksheet under a player. The caller mounts a `companion` that reports the position."""

from __future__ import annotations

import streamlit as st

from cmeans.ui.capacity.errands import errand
from cmeans.ui.player.companion import picked_sample
from cmeans.ui.player.position import Position
from cmeans.ui.player.shown import Shown
from cmeans.ui.runs import memory_of
from cmeans.ui.runtime.mount import mount
from cmeans.ui.shell import Page
from cmeans.view.markup import tag
from cmeans.view.player.captions import Narrator
from cmeans.view.worksheet import Formulas, Sheet, arithmetic, pseudocode, state


def worksheet(page: Page, shown: Shown, position: Position) -> None:
    with errand(memory_of(shown.dataset)):
        _draw(page, shown, position)


def _draw(page: Page, shown: Shown, position: Position) -> None:
    t, dataset, history = page.t, shown.dataset, shown.history
    sheet = Sheet.at(dataset, history, position.step or 0, t, picked_sample(shown.id))
    title = Narrator(history, dataset, t, shown.experiment.start_name).title(sheet.step)
    words = {name: t(f"worksheet.{name}") for name in ("back", "forward")}
    with st.container(key="cm-sheet", gap="xsmall"):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            st.html(tag("h4", title, class_="cm-sheet-title", **{"data-step": str(position.step)}))
            with st.container(width=100):
                mount({"kind": "stepper", "words": words}, "stepper")
        work, code = st.columns([13, 7], gap="medium")
        with work.container(gap="xsmall", key="cm-arithmetic"):
            for block in arithmetic(sheet):
                if isinstance(block, Formulas):
                    # Unlike displayed formulas, inline ones break into lines on a phone.
                    st.markdown("\n\n".join(rf"$\displaystyle {line}$" for line in block))
                else:
                    st.html(block)
            if dataset.scale != "none":
                st.caption(t("worksheet.scaled"))
        with code.container(key="cm-pseudocode"):
            st.markdown(pseudocode(sheet), unsafe_allow_html=True)
        st.html(state(sheet))

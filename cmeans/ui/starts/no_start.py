"""What the Starts page has for an algorithm with no start: why it is empty, and two ways on."""

from __future__ import annotations

import streamlit as st

from cmeans.experiment.comparison import BASELINE, spell_changes
from cmeans.ui.runtime import state
from cmeans.ui.runtime.widgets import button, md
from cmeans.ui.shell import Page, link_to
from cmeans.view.markup import tag


def nothing_to_restart(page: Page) -> None:
    t = page.t
    own, other = (t(f"settings.algorithm.{n}") for n in (page.experiment.algorithm, BASELINE))
    sentence = tag("h2", t("starts.none.why", algorithm=own))
    st.html(tag("div", sentence, class_="cm-starts-headline cm-no-start", role="status"))
    with st.container(horizontal=True, vertical_alignment="center"):
        label = md(t("starts.none.switch", algorithm=other))
        button(label, "baseline", lambda: state.change(lambda run: run.using(BASELINE)))
        plain = page.link(page.experiment, **dict.fromkeys(spell_changes([])))
        link_to("compare", t("starts.none.compare", algorithm=own), plain)

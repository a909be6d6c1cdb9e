"""The Result fold under Watch's player: how the run ended, and its tables to take away."""

import streamlit as st

from cmeans.ui.capacity.cache import cached
from cmeans.ui.export.downloads import result_buttons
from cmeans.ui.player.shown import Shown
from cmeans.ui.runs import memory_of
from cmeans.ui.shell import Page
from cmeans.view.markup import tag
from cmeans.view.result.pieces import pieces, styles


def result(page: Page, shown: Shown) -> None:
    t, dataset, history = page.t, shown.dataset, shown.history
    key = ("result", dataset.token, shown.experiment, len(history), history.stop_reason, t.lang)
    made = cached(key, lambda: pieces(dataset, history, t), memory_of(dataset))
    tables = tag("div", made.centers, made.confusion, made.mixes, class_="cm-tables")
    st.html(f"<style>{styles()}</style>")
    st.html(tag("div", made.figures, made.ending, made.clusters, tables, class_="cm-result"))
    result_buttons(page, shown)

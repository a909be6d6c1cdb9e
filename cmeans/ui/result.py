"""The Result fold under Watch's player: how the run ended, and its tables to take away."""

import streamlit as st

from cmeans.ui.capacity.cache import cached
from cmeans.ui.export.downloads import result_buttons
from cmeans.ui.player.shown import Shown
from cmeans.ui.runs import memory_of
from cmeans.ui.shell import Page
from cmeans.view import result as view


def result(page: Page, shown: Shown) -> None:
    t, dataset, history = page.t, shown.dataset, shown.history
    key = ("result", dataset.token, shown.experiment, len(history), history.stop_reason, t.lang)
    st.html(cached(key, lambda: view.result(dataset, history, t), memory_of(dataset)))
    result_buttons(page, shown)

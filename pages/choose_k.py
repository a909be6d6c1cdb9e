"""The choose_k page."""

from cmeans.ui import shell
from cmeans.ui.data_panel import data_panel

with shell.page("choose_k") as page:
    data_panel(page)

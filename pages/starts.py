"""The starts page."""

from cmeans.ui import shell
from cmeans.ui.data_panel import data_panel

with shell.page("starts") as page:
    data_panel(page)

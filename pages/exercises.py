"""The exercises page."""

from cmeans.ui import shell
from cmeans.ui.data_panel import data_panel

with shell.page("exercises") as page:
    data_panel(page)

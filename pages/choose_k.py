"""The Choose k page: good partitions for a range of k, and what each measure makes of them."""

import streamlit as st

from cmeans.analysis.choose_k.curves import MEASURES
from cmeans.ui import shell
from cmeans.ui.choose_k.closeup import closer_look
from cmeans.ui.choose_k.curves import measures
from cmeans.ui.choose_k.search import range_slider, say_whose, search
from cmeans.ui.choose_k.thumbnails import partitions
from cmeans.ui.export.downloads import csv_button
from cmeans.ui.export.menu import export_menu
from cmeans.ui.export.reports import choose_k_report_offer
from cmeans.ui.export.share import link_box
from cmeans.ui.runtime.widgets import fold
from cmeans.ui.sidebar.data_panel import data_panel
from cmeans.view.choose_k.curves import scores_frame, scores_table

with shell.page("choose_k") as page:
    t = page.t
    if (dataset := data_panel(page)) is not None:
        say_whose(page)
        found = search(page, dataset, range_slider(page, dataset))
        measures(found, MEASURES[:3])
        partitions(found)
        closer_look(found)
        if more := fold(t("choose_k.more"), "measures"):
            with more:
                measures(found, MEASURES[3:])
        if numbers := fold(t("choose_k.numbers"), "scores"):
            with numbers:
                st.html(scores_table(found.curves, found.suggestion, t))
                csv_button(
                    t("choose_k.download"), "choose-k", lambda: scores_frame(found.curves, t)
                )
        if share := fold(t("share.title"), "share"):
            with share:
                paper = choose_k_report_offer(page, dataset, found.curves, found.suggestion)
                export_menu(page, [paper], has_folded_charts=True)
                link_box(page, page.experiment)

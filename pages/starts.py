"""The Many starts page: every way in which the run can end, how often, and why."""

import streamlit as st

import cmeans  # noqa: F401  (first, or two pages that open at once would wait for each other)
from cmeans.data.dataset import Dataset
from cmeans.experiment.params import Choice, Several
from cmeans.ui import shell
from cmeans.ui.export.menu import export_menu
from cmeans.ui.export.share import link_box
from cmeans.ui.runtime.widgets import fold
from cmeans.ui.sidebar.data_panel import data_panel
from cmeans.ui.sidebar.run_panel import run_panel
from cmeans.ui.starts.basins import basin_map
from cmeans.ui.starts.lineup import lineup_table, report_offers
from cmeans.ui.starts.methods import methods_map
from cmeans.ui.starts.no_start import nothing_to_restart
from cmeans.ui.starts.numbers import settings_and_numbers
from cmeans.ui.starts.odds import odds_charts
from cmeans.ui.starts.outcomes import outcome_gallery

FOLDS = {
    "lineup": lineup_table,
    "odds": odds_charts,
    "methods": methods_map,
    "basins": basin_map,
    "numbers": settings_and_numbers,
}


def restarts(page: shell.Page, dataset: Dataset | None) -> None:
    with st.container():
        findings = outcome_gallery(page, dataset)
    unfolded = page.option("unfold", Several(Choice(FOLDS), len(FOLDS)), ())
    opened = []
    for name, draw in FOLDS.items():
        box = fold(page.t(f"starts.{name}.title"), name, expanded=name in unfolded)
        opened += [name] if box else []
        if box and findings is not None:
            with box:
                draw(findings)
    if share := fold(page.t("share.title"), "share"):
        with share:
            export_menu(page, report_offers(findings), has_folded_charts=True)
            link_box(
                page,
                page.experiment,
                unfold=tuple(opened) or None,
                restarts=findings and findings.count,
                success=findings and findings.success,
            )


with shell.page("starts") as page:
    dataset = data_panel(page)
    run_panel(page, dataset, ())
    if page.experiment.row.has_start:
        restarts(page, dataset)
    else:
        nothing_to_restart(page)

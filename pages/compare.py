"""The Compare page: two or three runs on the same data, on one clock."""

import cmeans  # noqa: F401  (first, or two pages that open at once would wait for each other)
from cmeans.experiment import comparison
from cmeans.ui import compare, runs, shell
from cmeans.ui.export.menu import export_menu
from cmeans.ui.export.reports import compare_report_offer
from cmeans.ui.export.runs import run_offers
from cmeans.ui.export.share import link_box
from cmeans.ui.player.companion import companion, position_of
from cmeans.ui.runtime.widgets import fold
from cmeans.ui.sidebar.data_panel import data_panel
from cmeans.ui.sidebar.run_panel import run_panel
from cmeans.view.compare.comparison import for_panels
from cmeans.view.player.spec import player_id

with shell.page("compare") as page:
    t, first = page.t, page.experiment
    dataset = data_panel(page)
    kind, changes = comparison.read_changes(page.query, first)
    experiments = [first, *(comparison.apply(first, changed) for changed in changes)]
    beside = run_panel(page, dataset, experiments)
    compare.kinds(page, kind, changes)
    shown = [] if dataset is None else compare.compare_player(page, dataset, experiments, beside)
    if settings := fold(t("compare.settings"), f"runs-{kind}", expanded=kind == "custom"):
        with settings:
            compare.run_settings(page, changes)
    if dataset is not None and shown:
        if summary := fold(t("result.title"), "result"):
            with summary:
                compare.endings_panel(page, dataset, shown)
        run = player_id(dataset, experiments)
        if share := fold(t("share.title"), "share"):
            position = position_of(page, run, max(len(one.history) for one in shown))
            with share:
                projection = for_panels(
                    runs.projection_of(dataset, runs.axes_of(page, dataset)), dataset.n
                )
                paper = compare_report_offer(page, dataset, shown, position, kind)
                export_menu(page, [*run_offers(dataset, projection, shown, t), paper])
                link_box(page, first, compare=kind, **position.options)
        companion(run, report=bool(share))

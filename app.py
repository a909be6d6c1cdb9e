"""The Watch page: one run, step by step."""

from functools import cache, partial

from cmeans.ui import shell
from cmeans.ui.export.menu import export_menu
from cmeans.ui.export.photos import photo_offers
from cmeans.ui.export.reports import run_report_offer
from cmeans.ui.export.runs import python_box, run_offers
from cmeans.ui.export.share import link_box
from cmeans.ui.player.companion import companion, position_of
from cmeans.ui.player.position import spell_colors
from cmeans.ui.player.preview import offer_preview
from cmeans.ui.player.verdict import verdict
from cmeans.ui.player.watch import next_runs, watch_player
from cmeans.ui.result import result
from cmeans.ui.runtime.widgets import fold
from cmeans.ui.sidebar.data_panel import data_panel
from cmeans.ui.sidebar.run_panel import run_panel
from cmeans.ui.upload.preview import preview
from cmeans.ui.worksheet import worksheet

with shell.page("watch") as page:
    t = page.t
    dataset = data_panel(page)
    beside = run_panel(page, dataset)
    shown = None if dataset is None else watch_player(page, dataset, beside)
    if shown is not None:
        judge = cache(partial(verdict, shown, t))  # it may take a while, so only where needed
        position = position_of(page, shown.id, len(shown.history))
        if sheet := fold(t("worksheet.title"), "worksheet"):
            with sheet:
                worksheet(page, shown, position)
        if summary := fold(t("result.title"), "result"):
            with summary:
                result(page, shown, *judge())
        if share := fold(t("share.title"), "share"):
            with share:
                colors = spell_colors(shown.colors)
                offers = run_offers(shown.dataset, shown.projection, [shown.run], t)
                paper = run_report_offer(page, shown.dataset, shown.run, position, judge()[0])
                export_menu(page, [*photo_offers(shown, t), *offers, paper])
                link_box(page, shown.experiment, colors=colors, **position.options)
                python_box(shown, t)
    if page.experiment.source.name == "upload":
        preview(page)
    if shown is not None:
        judged, cure = judge()
        ahead = next_runs(shown, t)
        report, offer = bool(sheet or share), offer_preview(shown, t)
        companion(shown.id, report=report, verdict=judged, cure=cure, preview=offer, ahead=ahead)

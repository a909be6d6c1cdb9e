"""The Lessons page: one question at a time, with its player."""

from dataclasses import replace

from cmeans.ui import shell
from cmeans.ui.export.menu import export_menu
from cmeans.ui.export.share import link_box, without_settings
from cmeans.ui.lessons import show_slide, slide_links, slide_preview
from cmeans.ui.player.companion import companion, position_of
from cmeans.ui.runtime.widgets import fold
from cmeans.ui.worksheet import worksheet

with shell.page("lessons") as page:
    if prepared := show_slide(page):
        slide_links(page, prepared)
        trials, sheet = prepared.slide.trials, None
        position = position_of(page, prepared.id, max(len(trial.history) for trial in trials))
        if len(trials) == 1 and (sheet := fold(page.t("worksheet.title"), "lesson-worksheet")):
            with sheet:
                worksheet(page, prepared.shown, position)
        if share := fold(page.t("share.title"), "lesson-share"):
            place, placed = prepared.place, page.query.given.get("placed")
            options = replace(position, view=None).options
            with share:
                export_menu(page)
                link_box(
                    without_settings(page),
                    None,
                    lesson=place.lesson,
                    part=place.part,
                    placed=placed,
                    **options,
                )
        companion(prepared.id, report=bool(sheet or share), preview=slide_preview(prepared, page.t))

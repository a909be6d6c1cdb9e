"""The Lessons page: one question at a time, with its player."""

from dataclasses import replace
from functools import partial

from cmeans.ui import shell
from cmeans.ui.export.menu import Offer, export_menu
from cmeans.ui.export.share import link_box, without_settings
from cmeans.ui.lessons import show_slide, slide_links, slide_preview
from cmeans.ui.player.companion import companion, position_of
from cmeans.ui.runtime.widgets import fold
from cmeans.ui.worksheet import worksheet
from cmeans.view.lessons.offline import LESSONS_NEED, lessons_file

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
                whole = partial(lessons_file, page.t)
                export_menu(page, [Offer("lessons", "cmeans-lessons.html", whole, LESSONS_NEED)])
                link_box(
                    without_settings(page),
                    None,
                    lesson=place.lesson,
                    part=place.part,
                    placed=placed,
                    **options,
                )
        companion(prepared.id, report=bool(sheet or share), preview=slide_preview(prepared, page.t))

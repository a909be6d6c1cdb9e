"""The Lessons page: one question at a time, with its player."""

from cmeans.ui import shell
from cmeans.ui.companion import companion, position_of
from cmeans.ui.lessons import show_slide, slide_links
from cmeans.ui.share import bare, link_box
from cmeans.ui.widgets import fold
from cmeans.ui.worksheet import worksheet

with shell.page("lessons") as page:
    if prepared := show_slide(page):
        slide_links(page, prepared)
        shown = prepared.shown
        if len(prepared.slide.trials) == 1:
            if sheet := fold(page.t("worksheet.title"), "lesson-worksheet"):
                with sheet:
                    worksheet(page, shown, position_of(page, shown.id, len(shown.history)))
            companion(shown.id, report=bool(sheet))
        if share := fold(page.t("share.fold"), "lesson-share"):
            place, placed = prepared.place, page.query.given.get("placed")
            with share:
                link_box(bare(page), None, lesson=place.lesson, part=place.part, placed=placed)

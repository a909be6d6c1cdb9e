"""All the lessons as one HTML file that needs no server (web/lessons/course.js)."""

from __future__ import annotations

from functools import cache

import numpy as np

from cmeans.limits import MB
from cmeans.text import Words, words
from cmeans.view.export.document import SCREEN_STYLES, document, widget
from cmeans.view.export.progress import Progress
from cmeans.view.lessons.course import PLACES, Place, lesson_spec
from cmeans.view.markup import tag
from cmeans.view.packing import pack
from cmeans.view.projection import project
from cmeans.view.specs.lessons import PackedSlide

LESSONS_NEED = 40 * MB  # for Plotly.js as text, a few times over


def lessons_file(t: Words, progress: Progress) -> bytes:
    slides: list[PackedSlide] = []
    for done, place in enumerate(PLACES):
        progress(done / len(PLACES))
        packed = np.frombuffer(_packed(place, t.lang), np.uint8)
        slides.append({"place": f"lesson={place.lesson}&part={place.part}", "packed": packed})
    title = f"{t('shell.title')} · {t('shell.page.lessons')}"
    body = tag("h1", title), widget({"kind": "course", "slides": slides})
    return document(title, SCREEN_STYLES, *body, t=t, script=True)


@cache
def _packed(place: Place, lang: str) -> bytes:
    """It is the same for every visitor, and small."""
    t = words(lang)
    slide = place.slide(t)
    slide = slide.stand_in() if slide.stand_in else slide
    return pack(lesson_spec(place, slide, project(slide.trials[0].dataset, slide.axes), t))

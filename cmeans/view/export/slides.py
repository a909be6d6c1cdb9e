"""A run as a PowerPoint file: a slide for each step, with its caption as editable text."""

from __future__ import annotations

import io
import math
import re
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import partial
from typing import Any

from cmeans.limits import MB
from cmeans.text import Words
from cmeans.view.export.album import Album
from cmeans.view.export.films import PAGE_INCHES, PAGE_WIDTH, Film
from cmeans.view.export.progress import Progress
from cmeans.view.palette import PALETTE
from cmeans.view.specs.export import SubjectSpec
from cmeans.view.specs.player import FrameSpec, RunSpec
from cmeans.view.symbols import SYMBOL

EMU = 914_400  # in an inch
MARGIN = 0.5
WIDTH = PAGE_INCHES - 2 * MARGIN
# The top and the height of each part, in inches, on a slide of 7.5.
Part = tuple[float, float]
TITLE, FOOTER = (0.2, 0.7), (7.1, 0.3)
TITLE_POINTS, CAPTION_POINTS, FOOTER_POINTS = 28, 20, 11
_CONTROLS = re.compile(r"[\x00-\x1f\ufffe\uffff]")  # XML has no room for these


def _picture_and_caption(film: Film) -> tuple[Part, Part]:
    """They share the room between the title and the footer. Each run has a caption."""
    top, text = sum(TITLE), 0.7 + 0.25 * len(film.spec["runs"])
    return (top, FOOTER[0] - text - top), (FOOTER[0] - text, text)


def as_slides(film: Film, t: Words) -> Album:
    width, (above, _) = film.width + 140, _picture_and_caption(film)
    height = round(width * above[1] / WIDTH)
    subject = SubjectSpec(spec=film.spec, width=width, height=height, part="both", steps=film.steps)
    return Album([subject], partial(pptx_bytes, film, t), PAGE_WIDTH / width, 30 * MB)


def pptx_bytes(film: Film, t: Words, pictures: Sequence[bytes], progress: Progress = bool) -> bytes:
    above, below = _picture_and_caption(film)
    deck, runs = _empty_deck(film.title, below, t), film.spec["runs"]
    for done, (step, picture) in enumerate(zip(film.steps, pictures, strict=True)):
        progress(done / len(pictures))
        frames = [_frame_at(run, step) for run in runs]
        if len(runs) == 1:
            title = "\u2003".join(filter(None, (frames[0]["title"], frames[0]["score"])))
            captions = [frames[0]["text"]]
        else:
            title = t("export.step", step=step)
            captions = [
                t("export.run_says", run=run["label"], text=frame["text"])
                for run, frame in zip(runs, frames, strict=True)
            ]
        slide = deck.slides.add_slide(deck.slide_layouts[0])
        heading, body = slide.placeholders
        _write(heading, [title], t, _fitting([title], TITLE[1], TITLE_POINTS, 0.65))
        _write(body, captions, t, _fitting(captions, below[1], CAPTION_POINTS))
        shape = slide.shapes.add_picture(io.BytesIO(picture), *_box(above))
        shape._element.nvPicPr.cNvPr.set("descr", t("export.described", step=step))
        footer = slide.shapes.add_textbox(*_box(FOOTER))
        footer.text_frame.word_wrap = True
        _write(footer, [f"{film.title} · {t('export.step', step=step)}"], t, FOOTER_POINTS, "soft")
    file = io.BytesIO()
    deck.save(file)
    return file.getvalue()


def _frame_at(run: RunSpec, step: int) -> FrameSpec:
    """A run that has ended stays at its last step."""
    return [frame for frame in run["frames"] if frame["step"] <= step][-1]


def _box(part: Part) -> list[int]:
    return [round(EMU * inches) for inches in (MARGIN, part[0], WIDTH, part[1])]


def _empty_deck(title: str, caption: Part, t: Words) -> Any:
    """python-pptx's own template made wide, with one layout: a title, and a caption far below."""
    from pptx import Presentation

    deck = Presentation()
    widening = PAGE_INCHES * EMU / (deck.slide_width or 1)
    deck.slide_width = round(PAGE_INCHES * EMU)  # type: ignore[assignment]
    master, layout = deck.slide_master, deck.slide_layouts[1]
    for unused in [one for one in deck.slide_layouts if one != layout]:
        deck.slide_layouts.remove(unused)
    for shape in master.placeholders:
        shape.left, shape.width = round(shape.left * widening), round(shape.width * widening)
    for shape, part in zip(layout.placeholders, (TITLE, caption), strict=False):
        shape.left, shape.top, shape.width, shape.height = _box(part)
    styles = master.element.xpath("p:txStyles/*/a:lvl1pPr")
    for style, points in zip(styles, (TITLE_POINTS, CAPTION_POINTS), strict=False):
        style.attrib.update({"algn": "l", "marL": "0", "indent": "0"})
        style.find("{*}defRPr").set("sz", str(100 * points))
        for bullet in style.findall("{*}buChar"):
            bullet.tag = bullet.tag.replace("buChar", "buNone")
            bullet.attrib.clear()
    styles[0].find("{*}defRPr").set("b", "1")
    about = deck.core_properties
    about.title, about.language = _CONTROLS.sub(" ", title)[:255], t.html_lang
    about.author = about.last_modified_by = t("shell.title")
    about.comments = ""
    about.created = about.modified = datetime.now(UTC)
    return deck


def _fitting(paragraphs: Sequence[str], inches: float, largest: int, wide: float = 0.55) -> int:
    """The size in points at which they fit, if a Latin letter is so many ems `wide`.

    PowerPoint shrinks a text only once it is edited.
    """
    ems = [sum(1 if ord(letter) > 0x2000 else wide for letter in text) for text in paragraphs]
    for points in range(largest, 8, -1):
        lines = sum(math.ceil(em * points / (72 * (WIDTH - 0.5))) for em in ems)
        if (1.2 * lines + 0.2 * (len(ems) - 1)) * points <= 72 * (inches - 0.1):
            return points
    return 8


def _write(shape: Any, paragraphs: Sequence[str], t: Words, points: int, color: str = "") -> None:
    """Plain text, with symbols such as J_c typeset."""
    from pptx.dml.color import RGBColor
    from pptx.util import Pt

    frame = shape.text_frame
    for index, text in enumerate(paragraphs):
        paragraph = frame.add_paragraph() if index else frame.paragraphs[0]
        # The pieces come in threes: plain text, a letter, and its subscript.
        for place, piece in enumerate(SYMBOL.split(_CONTROLS.sub(" ", text))):
            if not piece:
                continue
            run = paragraph.add_run()
            run.text, run.font.size, run.font.italic = piece, Pt(points), place % 3 == 1 or None
            run.font._element.set("lang", t.html_lang)
            if place % 3 == 2:
                run.font._element.set("baseline", "-25000")
            if color:
                run.font.color.rgb = RGBColor.from_string(PALETTE["light"]["soft"][1:])

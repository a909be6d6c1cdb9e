"""A report as it is written: numbered sections, figures and tables, and in the end one page."""

from __future__ import annotations

import base64
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cmeans.text import Words
from cmeans.view.export.album import Album, opened
from cmeans.view.export.document import PRINT_STYLES, document
from cmeans.view.export.progress import Progress
from cmeans.view.markup import Html, tag
from cmeans.view.palette import PALETTE
from cmeans.view.report.columns import fitted
from cmeans.view.result.pieces import styles as card_styles
from cmeans.view.specs.export import SubjectSpec

PAGE_WIDTH = 640  # in CSS pixels; it fits between a word processor's margins too
STYLES = Path(__file__).with_name("paper.css").read_text("utf-8")
# Word processors take these from attributes, and not from a style sheet.
_TABLE = (
    '<table width="100%" cellpadding="3" cellspacing="0" border="1" frame="hsides" rules="rows">'
)


@dataclass(frozen=True)
class _Figure:
    pictures: range  # their places among the subjects; they stand side by side
    caption: Html
    alt: str


@dataclass
class Paper:
    title: str
    t: Words
    _blocks: list[Html | _Figure] = field(default_factory=list, init=False)
    _subjects: list[SubjectSpec] = field(default_factory=list, init=False)
    _colors: str = field(default="", init=False)
    _counts: dict[str, int] = field(default_factory=dict, init=False)

    def _next(self, kind: str) -> int:
        self._counts[kind] = self._counts.get(kind, 0) + 1
        return self._counts[kind]

    def add(self, *blocks: Html) -> None:
        self._blocks += (tag("div", b, style=self._colors) if self._colors else b for b in blocks)

    def use_colors(self, places: Sequence[int] | None) -> None:
        """From here on, clusters are marked as in the picture of a run with these colors.

        A mark knows its cluster only up to the length of the palette, so more clusters are gray.
        """
        theme, places = PALETTE["light"], places or ()
        colors = [theme["clusters"][place % len(theme["clusters"])] for place in places]
        if len(colors) > len(theme["clusters"]):
            colors = [theme["muted"]] * len(theme["clusters"])
        self._colors = ";".join(f"--cm-{i}:{color}" for i, color in enumerate(colors))

    def say(self, *sentences: str, style: str = "") -> None:
        if said := self.t("common.space").join(filter(None, sentences)):
            self.add(tag("p", said, class_=style))

    def section(self, title: str) -> None:
        self.add(tag("h2", f"{self._next('section')}\u2003{title}"))

    def figure(self, caption: str, *subjects: SubjectSpec) -> None:
        """Each subject gives one picture, and together they fill the width of the page."""
        first, label = len(self._subjects), self.t("report.figure", number=self._next("figure"))
        self._subjects += subjects
        places = range(first, len(self._subjects))
        self._blocks.append(_Figure(places, _caption(label, caption), f"{label} {caption}"))

    def table(self, caption: object, *parts: Html, note: str = "") -> None:
        """Several parts share one number. A plain table that is too wide is cut into such parts."""
        label = self.t("report.table", number=self._next("table"))
        more = _caption(label, self.t("report.continued"))
        pieces = [piece for part in parts for piece in fitted(part)]
        for place, piece in enumerate(pieces):
            inside = [more if place else _caption(label, caption)]
            inside.append(Html(piece.replace("<table>", _TABLE)))
            inside += [tag("p", note, class_="cm-note")] * bool(note and place == len(pieces) - 1)
            is_short = piece.count("<tr") <= 22
            self.add(tag("div", *inside, class_="cm-numbered" + " cm-together" * is_short))

    def album(self) -> Album:
        return Album(self._subjects, self._pack)

    def _pack(self, pictures: Sequence[bytes], progress: Progress) -> bytes:
        body = [self._head()]
        for place, block in enumerate(self._blocks):
            progress(place / len(self._blocks))
            if isinstance(block, _Figure):
                images = (
                    _image(pictures[i], PAGE_WIDTH // len(block.pictures), block.alt)
                    for i in block.pictures
                )
                block = tag("figure", tag("p", *images, align="center"), block.caption)
            body.append(block)
        return document(self.title, PRINT_STYLES + card_styles() + STYLES, *body, t=self.t)

    def _head(self) -> Html:
        t = self.t
        blank = tag("span", "\u00a0" * 12, contenteditable="plaintext-only")
        fields = (tag("span", t(key), blank) for key in ("report.name", "report.date"))
        hint = tag("p", class_="cm-screen-only cm-note", **{"data-hint": t("report.hint")})
        return tag("header", tag("h1", self.title), tag("p", *fields, class_="cm-author"), hint)


def _image(png: bytes, width: int, alt: str) -> Html:
    across, down = opened(png).size
    size = {"width": str(width), "height": str(round(width * down / across))}
    source = f"data:image/png;base64,{base64.b64encode(png).decode()}"
    return Html(tag("img", src=source, alt=alt, **size).removesuffix("</img>"))


def _caption(label: str, words: object) -> Html:
    return tag("p", tag("b", label), "\u2002", words, class_="cm-caption")

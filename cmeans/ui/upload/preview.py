"""The table as it was read, the use of each column, and the reader's decisions, all changeable."""

from __future__ import annotations

import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from cmeans.data.reading import Decision, Table
from cmeans.data.reading.decisions import excerpt
from cmeans.data.reading.numbers import MARKS
from cmeans.data.reading.separators import SEPARATORS
from cmeans.data.reading.text import encoding_title
from cmeans.data.selection import MISSING, MOST_GROUPINGS, usual_features
from cmeans.text import Message, Words
from cmeans.ui.runtime import session, state
from cmeans.ui.runtime.mount import mount
from cmeans.ui.runtime.upload import Upload
from cmeans.ui.runtime.widgets import bound, button, fold, md, set_fold
from cmeans.ui.shell import Page
from cmeans.ui.upload import actions
from cmeans.view import markup

_COLUMNS, _WARNINGS = 40, 6
_MANY = 0.2  # the share of rows whose loss is worth a word above the picture
# The notes on what a column was taken for. They stand beside the controls that change it.
_ON_COLUMNS = ("reading.label", "reading.name", "reading.left_out.")
# Columns of numbers that were left out on a guess. Ids, dates and text need no second look.
_GUESSED = ("category", "derived", "graded", "sparse", "mixed")
# Readings that skip lines, turn the table, or pick one of several sheets.
_UNUSUAL = ("first_row.skipping", "last_row.skipping", "samples.columns", "totals.", "sheet")


@dataclass
class Called:
    """The last request to see the preview. It opens the fold once, and scrolls to it once."""

    id: str = ""
    is_new: bool = False


def open_preview(page: Page) -> None:
    """For controls, on any page."""
    called = session.own(Called)
    called.id, called.is_new = secrets.token_hex(4), True
    if page.name != "watch":
        state.visit("watch", page.experiment)


def is_in_doubt(upload: Upload) -> bool:
    """Whether the reading may have lost or misread something that the user meant to cluster."""
    table = upload.excerpt
    if isinstance(upload.selected, Message) or upload.selected.notes or _warnings(table):
        return True
    unusual = tuple(f"reading.{key}" for key in _UNUSUAL)
    made = [one for one in table.decisions.values() if len(one.options) > 1]
    return (
        any(kind in _GUESSED for name, kind in table.kinds.items() if name != table.label)
        or any(one.message.key.startswith(unusual) for one in made)
        or any(one.key == "header" and one.value != 1 for one in made)
    )


def preview(page: Page) -> None:
    """Under Watch's player."""
    t, upload = page.t, actions.current()
    if upload is None or upload.excerpt.questions:
        return
    _offer_to_fill(page, upload)
    name, called = f"table-{actions.status().tables}", session.own(Called)
    if called.is_new:
        set_fold(name, True)
        called.is_new = False
    if box := fold(t("upload.table"), name, expanded=is_in_doubt(upload)):
        set_fold(name, True)  # it must not close on one who has just settled the doubt
        with box:
            mount({"kind": "reveal", "id": called.id}, "cm-unseen-reveal")
            _remarks(t, [*_samples_notes(upload), *_warnings(upload.excerpt)], st.markdown)
            st.html(_as_read(t, upload))
            left, right = st.columns(2, gap="large")
            with left:
                _columns(t, upload)
            with right:
                _decisions(t, upload)


def _offer_to_fill(page: Page, upload: Upload) -> None:
    """Ask what blanks mean, if many rows or columns are left out for them and nobody has said."""
    t, table = page.t, upload.excerpt
    total, sparse = upload.outline.rows, [*table.kinds.values()].count("sparse")
    lost = total - upload.outline.used_rows
    if "missing" in upload.choices or (lost < max(2, _MANY * total) and sparse < 2):
        return
    costs = {"gaps": lost, "sparse": sparse}
    texts = [t(f"upload.{key}", count=count, total=total) for key, count in costs.items() if count]
    with page.notices.container(horizontal=True, vertical_alignment="center", gap="small"):
        st.caption(md(t("common.space").join(texts)), width="content")
        for way, label in (("zero", "upload.missing.zero"), ("drop", "upload.leave_out")):
            button(t(label), f"upload-{way}", partial(_fill, way))


def _fill(way: str) -> None:
    """Set how blanks are treated. The usual features change with it, but hand-picked ones stay."""
    if upload := actions.current():
        usual = upload.chosen("features") == usual_features(
            upload.excerpt, upload.chosen("missing")
        )
        actions.choose("missing", way)
        if usual:
            actions.choose("features", usual_features(upload.excerpt, way))


def size_text(t: Words, upload: Upload) -> str:
    rows, features = upload.outline.lines, len(upload.chosen("features"))
    samples = upload.outline.used_rows
    parts = [t("upload.samples", count=samples), t("upload.features", count=features)]
    return " · ".join(parts + [t("upload.left_out", count=rows - samples)] * (samples < rows))


def _samples_notes(upload: Upload) -> tuple[Message, ...]:
    """A refusal is shown by the sidebar."""
    return () if isinstance(upload.selected, Message) else upload.selected.notes


def _warnings(table: Table) -> list[Message]:
    return [note for note in table.remarks if not note.key.startswith(_ON_COLUMNS)][:_WARNINGS]


def _remarks(t: Words, notes: Iterable[Message], show: Any) -> None:
    if lines := [md(t.show(note)) for note in notes]:
        show("  \n".join(lines))


def as_written(table: Table) -> markup.Html:
    """The first rows as the file has them."""
    cells = table.cells.iloc[:3, :_COLUMNS]
    rows = (["", *map(excerpt, texts)] for _, *texts in cells.itertuples())
    return markup.table(["", *map(excerpt, cells.columns)], rows)


def _as_read(t: Words, upload: Upload) -> markup.Html:
    """The first rows, some that are left out, and the last, under the samples' numbers."""
    table, outline = upload.excerpt, upload.outline
    names = list(table.kinds)[:_COLUMNS]
    parts = dict.fromkeys(table.groups[:MOST_GROUPINGS], "group")
    parts |= {upload.chosen("name"): "name", upload.chosen("label"): "label"}
    parts |= dict.fromkeys(upload.chosen("features"), "feature")
    header = [
        markup.tag(
            "span",
            excerpt(name),
            markup.tag("small", t(f"upload.part.{parts.get(name, 'unused')}")),
            class_=f"cm-{parts.get(name, 'unused')}-column",
        )
        for name in names
    ]
    columns = [_cells(table, name, parts.get(name) == "feature") for name in names]
    rows: list[list[object]] = []
    for i, at in enumerate(outline.places):
        if i and at > outline.places[i - 1] + 1:
            rows.append(["⋮", *[""] * len(names)])
        cells = [outline.numbers[i] or "", *(column[i] for column in columns)]
        rows.append([cell if outline.is_used[i] else markup.tag("s", cell) for cell in cells])
    if more := len(table.kinds) - len(names):
        header.append(markup.text(t("upload.more_columns", count=more)))
    return markup.tag("div", markup.table([t("upload.row"), *header], rows), class_="cm-preview")


def _cells(table: Table, name: str, is_feature: bool) -> list[str]:
    """A feature shows the number that is clustered; everything else shows its text."""
    texts = [excerpt(text) for text in table.cells[name]]
    for at, value in zip(table.kept, table.frame[name], strict=True) if is_feature else ():
        texts[at] = markup.tag("mark", texts[at] or "–") if np.isnan(value) else f"{value:.12g}"
    return texts


def _columns(t: Words, upload: Upload) -> None:
    table = upload.excerpt

    def field(widget: Any, key: str, options: list[Any], **kwargs: Any) -> None:
        apply = _fill if key == "missing" else partial(actions.choose, key)
        label = t(f"upload.choose.{key}")
        bound(widget, f"upload-{key}", upload.chosen(key), apply, label, options, **kwargs)

    field(st.multiselect, "features", table.numeric, wrap=True, placeholder=t("upload.no_features"))
    with st.container(horizontal=True):
        for key in ("label", "name"):
            names = {None: t("upload.none")} | {name: name for name in table.kinds}
            field(st.selectbox, key, list(names), format_func=names.get)
    candidates = {*upload.chosen("features"), *usual_features(table, "zero")}
    if candidates & upload.outline.with_gaps:
        ways = {way: t(f"upload.missing.{way}") for way in MISSING}
        field(st.radio, "missing", list(ways), format_func=ways.get, horizontal=True)
    if all(upload.chosen(key) == getattr(table, key) for key in ("features", "label", "name")):
        _remarks(
            t, [note for note in table.remarks if note.key.startswith(_ON_COLUMNS)], st.caption
        )


def _decisions(t: Words, upload: Upload) -> None:
    with st.container(gap="xsmall"):
        for decision in upload.excerpt.decisions.values():
            if len(decision.options) > 1:
                with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
                    st.markdown(md(t.show(decision.message)), width="stretch")
                    _control(t, decision)
    if upload.overrides:
        button(t("upload.undo"), "upload-undo", partial(actions.reread, None), type="tertiary")


def _control(t: Words, decision: Decision) -> None:
    key, options = decision.key, decision.options
    label = t(f"upload.change.{key}")
    look: dict[str, Any] = {"label_visibility": "collapsed", "width": 150}
    if isinstance(options, range):
        apply = lambda line: actions.reread(key, line - 1)  # noqa: E731
        ends = (options[0] + 1, options[-1] + 1)
        bound(st.number_input, f"upload-{key}", decision.value + 1, apply, label, *ends, **look)
    else:
        names = {option: _option_name(t, key, option) for option in options}
        menu = (partial(actions.reread, key), label, names)
        bound(st.selectbox, f"upload-{key}", decision.value, *menu, format_func=names.get, **look)


def _option_name(t: Words, key: str, option: Any) -> str:
    if key in ("sheet", "encoding"):
        return encoding_title(option) if key == "encoding" else option
    spelled = {"separator": SEPARATORS, "decimal": MARKS}.get(key, {}).get(option, option)
    return t(f"upload.option.{key}.{spelled}")

"""Streamlit's widgets as controls (see controls.py), and `md`, which escapes Markdown.

Pages draw every input through these. An `apply` or an action may raise `InputError`, which is then
shown beside its control.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from cmeans.text import InputError, Message, Words
from cmeans.ui.runtime import controls, embedding, session, state
from cmeans.ui.runtime.mount import mount
from cmeans.view.specs import Spec
from cmeans.view.specs.sidebar import Chosen
from cmeans.view.symbols import SYMBOL

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit rewrites :emoji: codes and arrows even after an escape. A word joiner breaks them up.
_SHORTHAND = re.compile(r"(:)(?=[\w+/-]+[:\[])|(?<!\S)([<>~-])(?=[-=>]+(?!\S))")


@dataclass(frozen=True)
class _Kind:
    """How one kind of Streamlit's widgets differs from the rest."""

    keyword: str | None = "value"  # by which it is told what to show; None if it cannot be told
    has_options: bool = False  # as its first argument after the label
    keeps_refused: bool = False  # whether bad input stays in it, to be mended
    # Given a maximum, Streamlit would keep a larger number in the field, and explain it in English
    # only. So the maximum is checked here, and passed on only once it is reached.
    checks_maximum: bool = False


_KINDS = {
    "selectbox": _Kind("index", has_options=True),
    "radio": _Kind("index", has_options=True),
    "multiselect": _Kind("default", has_options=True),
    "pills": _Kind("default", has_options=True),
    "segmented_control": _Kind("default", has_options=True),
    "number_input": _Kind(checks_maximum=True),
    "text_input": _Kind(keeps_refused=True),
    "file_uploader": _Kind(None),
}


def md(text: str) -> str:
    """Plain text for any place where Streamlit reads Markdown. Symbols like J_c are typeset."""
    pieces = SYMBOL.split(_SHORTHAND.sub(lambda match: match[0] + "\u2060", text))
    plain = [_PUNCTUATION.sub(r"\\\g<0>", piece).replace("\n", " ") for piece in pieces[::3]]
    symbols = [f"${name}_{{{sub}}}$" for name, sub in zip(pieces[1::3], pieces[2::3], strict=True)]
    return "".join(part + symbol for part, symbol in zip(plain, [*symbols, ""], strict=True))


def refuse(error: InputError, t: Words, where: DeltaGenerator | None = None) -> None:
    (where or st).error(md(t.show(error.message)))


def explain(refusal: Message | None) -> None:
    if refusal is not None:
        st.error(md(state.language().show(refusal)))


def bound(
    widget: Callable[..., Any],
    name: str,
    value: Any,
    apply: Callable[[Any], object],
    label: str,
    *args: Any,
    **kwargs: Any,
) -> None:
    """Draw a widget that shows `value`, and calls `apply` with what the user makes of it."""
    kind = _KINDS.get(widget.__name__, _Kind())
    options = list(map(kwargs.get("format_func", str), args[0])) if kind.has_options else args
    shown = list(args[0]).index(value) if kind.keyword == "index" and value in args[0] else value
    given = {kind.keyword: shown} if kind.keyword else {}
    if kind.checks_maximum:
        apply = partial(up_to, args[1], apply)
        args = args if value >= args[1] else args[:1]
    control = controls.declare(name, apply)
    copy = controls.copy_showing(name, value, (label, options), keep_refused=kind.keeps_refused)
    widget(label, *args, key=copy.key, **given, **kwargs)
    explain(control.refusal)


def up_to(most: float, apply: Callable[[Any], object], value: float) -> None:
    """Apply a typed number, or refuse one that is too large."""
    if value > most:
        raise InputError("settings.too_high", value=value, limit=most)
    apply(value)


def choices(
    spec: Spec, name: str, **settings: tuple[Collection[str], Callable[[str], object]]
) -> None:
    """Draw a widget of web/sidebar/. Each of its settings has its options, and an `apply`."""

    def heard(event: Chosen) -> None:
        options, apply = settings[event["kind"]]
        if event["value"] in options:
            apply(event["value"])

    mount(spec, name, heard)


def button(
    label: str,
    name: str,
    action: Callable[[], object],
    *,
    widget: Callable[..., Any] = st.button,
    **kwargs: Any,
) -> None:
    control = controls.declare(name, action)
    pressed = session.own(controls.Controls).pressed
    widget(label, key=name, on_click=pressed.append, args=(name,), **kwargs)
    explain(control.refusal)


@dataclass
class Folds:
    """Which expanders are open. They stay so through a change of page."""

    open: dict[tuple[str, str], bool] = field(default_factory=dict)


def set_fold(name: str, is_open: bool, script: str | None = None) -> None:
    session.own(Folds).open[script or session.script(), name] = is_open


def fold(label: str, name: str, *, expanded: bool = False) -> DeltaGenerator | None:
    """An expander, or None while it is closed, so that what is folded away costs nothing."""
    if embedding.is_alone():
        return None
    script = session.script()
    is_open = session.own(Folds).open.get((script, name), expanded)
    controls.declare(f"fold-{name}", lambda now: set_fold(name, now, script))
    copy = controls.copy_showing(f"fold-{name}", is_open, label)
    expander = st.expander(md(label), copy.first, key=copy.key, on_change="rerun")
    return expander if is_open else None


def editable(
    name: str,
    value: Hashable,
    frame: pd.DataFrame,
    parse: Callable[[pd.DataFrame], Hashable],
    apply: Callable[[Any], object],
    t: Words,
    **kwargs: Any,
) -> None:
    """A table that shows `value` as `frame`, and calls `apply` when an edit parses to another.

    Streamlit hands over the edited table only as it draws it, so this control acts in place.
    An edit that is refused stays in the table to be mended.
    """
    controls.declare(name, None)
    copy = controls.copy_showing(name, value, list(frame.columns))
    base = copy.table = frame if copy.table is None else copy.table
    edited = st.data_editor(base, key=copy.key, hide_index=True, **kwargs)
    try:
        parsed = copy.first if edited.equals(base) else parse(edited)
    except InputError as error:
        refuse(error, t)
        return
    if parsed != value:
        apply(parsed)
        copy.shows = parsed
        session.rerun()

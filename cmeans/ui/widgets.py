"""Streamlit's widgets, tied to values that live elsewhere, and text that stays text."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from cmeans.text import InputError, Words
from cmeans.ui import state
from cmeans.view.figures import SYMBOL

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit rewrites :emoji: codes and arrows even after an escape. A word joiner breaks them up.
_SHORTHAND = re.compile(r"(:)(?=[\w+/-]+[:\[])|(?<!\S)([<>~-])(?=[-=>]+(?!\S))")


def md(text: str) -> str:
    """Plain text for any place where Streamlit reads Markdown. Symbols like J_c are typeset."""
    pieces = SYMBOL.split(_SHORTHAND.sub(lambda match: match[0] + "\u2060", text))
    plain = [_PUNCTUATION.sub(r"\\\g<0>", piece).replace("\n", " ") for piece in pieces[::3]]
    symbols = [f"${name}_{{{sub}}}$" for name, sub in zip(pieces[1::3], pieces[2::3], strict=True)]
    return "".join(part + symbol for part, symbol in zip(plain, [*symbols, ""], strict=True))


def refuse(error: InputError, t: Words, where: DeltaGenerator | None = None) -> None:
    (where or st).error(md(t.show(error.message)))


def bound(
    widget: Callable[..., Any],
    key: str,
    value: Any,
    apply: Callable[[Any], object],
    *args: Any,
    **kwargs: Any,
) -> None:
    """Draw a widget that shows `value`, and calls `apply` with what the user makes of it.

    The browser remembers a menu's choice by its words, so a menu's key must name the language.
    """
    session = st.session_state
    # Streamlit sends a value that was set only once, and a rerun that overtakes this run would
    # lose it. So it is set again until the shell has seen a run through.
    unsent = session.setdefault("unsent", set())
    if key in unsent or key not in session or session[key] != value:
        unsent.add(key)
        session[key] = value

    def changed() -> None:
        state.keep()
        apply(session[key])

    widget(*args, key=key, on_change=changed, **kwargs)


def fold(label: str, key: str, *, expanded: bool = False) -> DeltaGenerator | None:
    """An expander, or None while it is closed, so that what is folded away costs nothing."""
    expander = st.expander(md(label), expanded, key=f"fold-{key}", on_change=state.keep)
    return expander if expander.open else None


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

    The editor is rebuilt only when the value changes from elsewhere, so typing keeps its place,
    and an edit that is refused stays in the table to be mended.
    """
    session = st.session_state
    shown, base, version = session.get(f"{name}-base", (None, frame, 0))
    same_shape = base.columns.equals(frame.columns)
    if shown != value or not same_shape or f"{name}-{version}" not in session:
        base, version = frame, version + 1
    session[f"{name}-base"] = (value, base, version)
    key = f"{name}-{version}"
    edited = st.data_editor(base, key=key, on_change=state.keep, hide_index=True, **kwargs)
    if edited.equals(base) and session.get(f"{name}-edited") != version:
        return
    session[f"{name}-edited"] = version
    try:
        parsed = parse(edited)
    except InputError as error:
        refuse(error, t)
        return
    if parsed != value:
        session[f"{name}-base"] = (parsed, base, version)
        apply(parsed)
        st.rerun()

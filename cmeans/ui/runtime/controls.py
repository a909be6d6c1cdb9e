"""The one way in which what a visitor does reaches the app.

A control has no value of its own. In every run, the page says what it should show and what to do
with a change. The browser holds a *copy* of it, and the server notes what that copy last showed:

- If a copy reports something else, the visitor changed it, and `act` applies that, once.
- If the page wants something else shown, or other words, it draws a new copy. No value is ever
  pushed into a copy, so none can get lost on its way or undo a quicker click.

`act` runs before the page is drawn, and what a run that was cut short left undone, the next does.
"""

from __future__ import annotations

import logging
import random
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from cmeans.text import InputError, Message
from cmeans.ui.runtime import session

# A click can arrive after its copy was replaced, or after its page was left. So a control still
# listens to so many copies, and for so many runs after it was last drawn.
COPIES_HEARD, RUNS_HEARD = 4, 2
_keys = random.Random()


@dataclass
class Copy:
    """A control as one widget in the browser."""

    key: str  # by which Streamlit knows the widget
    look: Any  # its label, options and page; if these change, a new copy is drawn
    first: Any  # the value that it was first drawn with
    value: Any  # what the page last wanted it to show
    shows: Any  # what the browser last reported
    table: Any = None  # what a table editor was given, before any edits


@dataclass
class Control:
    apply: Callable[..., object] | None = None  # called with the new value; a button's with none
    copies: list[Copy] = field(default_factory=list)
    refusal: Message | None = None
    heard: int = 0  # the browser's time of the last event that a component has handled
    drawn: int = 0  # the last run that drew it


@dataclass
class Controls:
    """One visitor's controls, and the buttons that they have pressed since the last run."""

    by_name: dict[str, Control] = field(default_factory=dict)
    pressed: list[str] = field(default_factory=list)
    runs: int = 0  # of the page, so far
    failed: bool = False  # whether a control raised an unexpected error


def declare(name: str, apply: Callable[..., object] | None) -> Control:
    """Note that the page draws this control, and what it does from now on."""
    mine = session.own(Controls)
    control = mine.by_name.setdefault(name, Control())
    control.apply, control.drawn = apply, mine.runs
    return control


def copy_showing(name: str, value: Any, look: Any, *, keep_refused: bool = False) -> Copy:
    """The copy of a declared control to draw. With `keep_refused`, bad input stays to be mended."""
    control = session.own(Controls).by_name[name]
    look = (look, session.script())
    if control.copies and (last := control.copies[-1]).key in st.session_state:
        mending = keep_refused and control.refusal is not None and last.value == value
        if last.look == look and (mending or last.shows == value):
            last.value = value
            return last
    # The key need only be new. Asking the system for a secret one would give up the GIL.
    copy = Copy(f"{name}-{_keys.getrandbits(32):08x}", look, value, value, value)
    control.copies = [*control.copies[1 - COPIES_HEARD :], copy]
    return copy


def act() -> None:
    """Apply what the visitor has done since the last run: first changes, then presses."""
    mine = session.own(Controls)
    for control in list(mine.by_name.values()):
        for copy in list(control.copies) if control.apply else ():
            reported = st.session_state.get(copy.key, copy.shows)
            if reported != copy.shows:
                _attempt(mine, control, reported)
                copy.shows = reported
    while mine.pressed:
        if mine.pressed[0] in mine.by_name:
            _attempt(mine, mine.by_name[mine.pressed[0]])
        del mine.pressed[0]


def _attempt(mine: Controls, control: Control, *values: Any) -> None:
    try:
        control.refusal = None
        if control.apply is not None:
            control.apply(*values)
    except InputError as error:
        control.refusal = error.message
    except Exception:
        logging.getLogger(__name__).exception("A control failed")
        mine.failed = True


def retire(name: str) -> None:
    """Hear no more from a control's present copies, and let go of what they hold."""
    session.own(Controls).by_name[name].copies = []


def refuse(name: str, message: Message) -> None:
    """Show a refusal beside a control, for input that never reached it."""
    session.own(Controls).by_name.setdefault(name, Control()).refusal = message


def forget_refusals() -> None:
    for control in session.own(Controls).by_name.values():
        control.refusal = None


def finish() -> bool:
    """After a whole run, drop the controls that are gone. Returns whether any had failed."""
    mine = session.own(Controls)
    mine.runs += 1
    kept = mine.by_name.items()
    mine.by_name = {name: one for name, one in kept if mine.runs - one.drawn <= RUNS_HEARD}
    failed, mine.failed = mine.failed, False
    return failed

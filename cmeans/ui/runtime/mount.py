"""The Streamlit component that shows whatever web/main.js can draw: the player, a chart, …"""

from __future__ import annotations

import struct
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from cmeans.ui.runtime import controls, session, state
from cmeans.ui.runtime.controls import Copy
from cmeans.view.packing import pack
from cmeans.view.specs import Spec

Listener = Callable[[Any], object]
# Before a packed spec: the session, and the time of the last event that it has heard.
_RECEIPT = struct.Struct("<8sd")


@cache
def _component(name: str) -> Callable[..., Any]:
    code = Path(__file__).with_name(f"{name}.js").read_text("utf-8")
    return st.components.v2.component(f"cmeans_{name}", js=code, isolate_styles=False)


def _events(reported: Any) -> list[tuple[int, Any]]:
    """The events that a component has sent, each with the browser's time, the oldest first."""
    events = (reported or {}).get("events") or {}
    return sorted(map(tuple, events.values()), key=lambda event: event[0])


def draw(component: str, data: Any, key: str, on_event: Listener | None) -> None:
    """Draw mount.js or tab.js as a control, whose changes are the events that it sends."""

    def heard(reported: Any) -> None:
        for stamp, event in _events(reported):
            if stamp > control.heard and on_event is not None:
                try:
                    on_event(event)
                except Exception:  # a refusal is an answer too, unlike the end of the page's run
                    control.heard = stamp
                    raise
                control.heard = stamp

    control = controls.declare(key, heard)
    if isinstance(data, bytes):
        data = _RECEIPT.pack(session.context().session_id.encode(), control.heard) + data
    reported = _component(component)(key=key, data=data, on_events_change=bool)
    if not control.copies:
        # A tab that comes from a restarted server still holds events that are long past.
        control.heard = max((stamp for stamp, _ in _events(reported)), default=0)
        control.copies = [Copy(key, None, None, None, None)]
    if control.refusal is not None:
        state.report([control.refusal])


def mount(spec: Spec | bytes, key: str, on_event: Listener | None = None) -> None:
    """Draw a spec, packed or not. `on_event` is called with what the user does in it."""
    draw("mount", spec if isinstance(spec, bytes) else pack(spec), key, on_event)

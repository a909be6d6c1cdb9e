"""An invisible mount that brings a player its verdict, and brings Python the player's step."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from cmeans.ui.mount import mount
from cmeans.ui.playing import linked_position
from cmeans.ui.shell import Page
from cmeans.view.packing import Spec
from cmeans.view.player import VIEW_OPTIONS


@dataclass(frozen=True)
class Position:
    """Where a player stands. Python hears of it only while it asks, through `companion`."""

    step: int = 0
    view: tuple[str, ...] | None = None
    sample: int | None = None  # the one last picked in the plot


def companion(
    run: str,
    *,
    report: bool,
    verdict: Spec | None = None,
    cure: Callable[[], None] | None = None,
) -> None:
    """Tell the player of `run` its verdict, and whether to report its position."""

    def heard(event: dict[str, Any]) -> None:
        if "cure" in event:
            if cure is not None and event["cure"] == run:
                cure()
            return
        view = tuple(name for name in VIEW_OPTIONS if name in event["view"].split("_"))
        position = Position(event["step"], view, event["sample"])
        st.session_state["position"] = (event["run"], position)

    spec = {"kind": "companion", "id": run, "report": report, "verdict": verdict}
    mount(spec, "cm-unseen-companion", heard)


def position_of(page: Page, run: str, steps: int) -> Position:
    """The position last reported for `run`, or else the one in the URL."""
    reported, position = st.session_state.get("position", (None, None))
    if reported != run:
        linked = linked_position(page)
        position = Position(linked["step"] or 0, linked["view"])
    return replace(position, step=min(position.step, steps - 1))

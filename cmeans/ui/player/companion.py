"""The companion: an invisible component beside a player.

It brings the player its verdict, and Python the player's step, without sending the player again.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from cmeans.experiment import Query
from cmeans.ui.player.position import Position
from cmeans.ui.runtime import session, state
from cmeans.ui.runtime.mount import mount
from cmeans.ui.shell import Page
from cmeans.view.specs.player import CompanionEvent, CompanionSpec, VerdictSpec
from cmeans.view.specs.preview import PreviewOffer


@dataclass
class PlayerReport:
    """Where a player last stood. It reports that only while its `companion` asks for it."""

    run: str = ""
    position: Position = field(default_factory=Position)
    sample: int | None = None  # the one last picked in the plot


def companion(
    run: str,
    *,
    report: bool,
    verdict: VerdictSpec | None = None,
    cure: Callable[[], None] | None = None,
    preview: PreviewOffer | None = None,
    ahead: dict[str, bytes] | None = None,
) -> None:
    """Tell the player of `run` its verdict, and whether to report its position."""

    def heard(event: CompanionEvent) -> None:
        if event["kind"] == "position":
            mine = session.own(PlayerReport)
            mine.run, mine.sample = event["run"], event["sample"]
            mine.position = Position.read(Query(event["link"]))
        elif cure is not None and event["run"] == run:
            cure()

    spec: CompanionSpec = {
        "kind": "companion",
        "id": run,
        "report": report,
        "address": state.times_published(),
        "verdict": verdict,
        "preview": preview,
        "ahead": {button: np.frombuffer(one, np.uint8) for button, one in (ahead or {}).items()},
    }
    mount(spec, "cm-unseen-companion", heard)


def position_of(page: Page, run: str, steps: int) -> Position:
    """The position last reported for `run`, or else the one in the URL."""
    mine = session.own(PlayerReport)
    position = mine.position if mine.run == run else Position.read(page.query)
    return replace(position, step=min(position.step or 0, steps - 1))


def picked_sample(run: str) -> int | None:
    mine = session.own(PlayerReport)
    return mine.sample if mine.run == run else None

"""This visitor's shelf, which a reloaded tab takes up again by showing its ticket."""

from __future__ import annotations

import gc
import threading
import time
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import pyarrow as pa
from streamlit import runtime

from cmeans.ui.runtime import session
from cmeans.ui.runtime.shelves import SWEEP_SECONDS, Owner, Shelf, Shelves

shelves = Shelves()


def _owner() -> Owner:
    if not runtime.exists():
        return Owner(lambda: True, lambda: None)
    server: Any = runtime.get_instance()
    session_id = session.context().session_id

    def close() -> None:
        """Streamlit ends a disconnected session only when another visitor comes or goes."""
        if not server.is_active_session(session_id):
            server.close_session(session_id)

    return Owner(
        lambda: server.is_active_session(session_id),
        lambda: server.stopped.get_loop().call_soon_threadsafe(close),
    )


@dataclass
class Tab:
    shelf: Shelf = field(default_factory=lambda: Shelf(_owner()))
    answered: bool = False  # whether the browser has said if it holds a ticket


def shelf() -> Shelf:
    return session.own(Tab).shelf


def has_answered() -> bool:
    return session.own(Tab).answered


def claim(ticket: str) -> None:
    mine = session.own(Tab)
    if not mine.answered and not mine.shelf.uploads:
        mine.shelf = shelves.claim(ticket, mine.shelf.owner) or mine.shelf
    mine.answered = True


def ticket() -> str | None:
    """What the browser must show after a reload, if there is anything to come back for."""
    if not shelf():
        return None
    shelves.keep(shelf())
    _begin_sweeping()
    return shelf().ticket


@cache
def _begin_sweeping() -> None:
    def sweep() -> None:
        while True:
            time.sleep(SWEEP_SECONDS)
            if shelves.sweep():
                time.sleep(1)  # for the sessions to close
                gc.collect()
                pa.default_memory_pool().release_unused()

    threading.Thread(target=sweep, name="cmeans-shelves", daemon=True).start()

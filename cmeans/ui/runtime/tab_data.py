"""The tables and points of this visitor's tab. After a reload, its ticket gets them back."""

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
from cmeans.ui.runtime.storage import SWEEP_SECONDS, Owner, Storage, TabData

storage = Storage()


def _owner() -> Owner:
    if not runtime.exists():
        return Owner(lambda: True, lambda: None)
    server: Any = runtime.get_instance()
    session_id = session.context().session_id

    def close() -> None:
        """By itself, Streamlit would end it only when another visitor comes or goes."""
        if not server.is_active_session(session_id):
            server.close_session(session_id)

    return Owner(
        lambda: server.is_active_session(session_id),
        lambda: server.stopped.get_loop().call_soon_threadsafe(close),
    )


@dataclass
class ThisTab:
    data: TabData = field(default_factory=lambda: TabData(_owner()))
    answered: bool = False  # whether the browser has said if it holds a ticket


def current() -> TabData:
    return session.own(ThisTab).data


def has_answered() -> bool:
    return session.own(ThisTab).answered


def claim(ticket: str) -> None:
    """The browser's answer, which is empty if it holds no ticket."""
    mine = session.own(ThisTab)
    if not mine.answered and not mine.data.uploads:
        mine.data = storage.claim(ticket, mine.data.owner) or mine.data
    mine.answered = True


def ticket() -> str | None:
    """What the browser must show after a reload, if there is anything to come back for."""
    if not current():
        return None
    storage.keep(current())
    _begin_sweeping()
    return current().ticket


@cache
def _begin_sweeping() -> None:
    def sweep() -> None:
        while True:
            time.sleep(SWEEP_SECONDS)
            if storage.sweep():
                time.sleep(1)  # for the sessions to close
                gc.collect()
                pa.default_memory_pool().release_unused()

    threading.Thread(target=sweep, name="cmeans-storage", daemon=True).start()

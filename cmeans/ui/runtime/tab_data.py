"""The tables and points of this visitor's tab. After a reload, its ticket gets them back."""

from __future__ import annotations

from dataclasses import dataclass, field

from cmeans.ui.runtime import session
from cmeans.ui.runtime.storage import Owner, Storage, TabData

storage = Storage()


def _owner() -> Owner:
    session_id = session.context().session_id
    return Owner(lambda: session.is_present(session_id), lambda: session.close(session_id))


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
    return current().ticket

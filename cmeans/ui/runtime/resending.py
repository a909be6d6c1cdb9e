"""Which large messages need not be sent again.

Streamlit leaves out a message that the browser says it has. But at the end of a run the browser
drops the messages that the run did not use, possibly after it has listed them. It then misses one,
and Streamlit ends the connection. So the list is trusted only for the messages of the last run.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Self


class Sent:
    """The hashes of the large messages in the latest run."""

    def __init__(self) -> None:
        self._latest: set[object] = set()

    def begin_run(self, in_browser: Iterable[str]) -> frozenset[str]:
        """The set in which Streamlit looks up each message, to learn whether the browser has it."""
        trusted, self._latest = self._latest, set()
        return _Kept(in_browser, trusted, self._latest)


class _Kept(frozenset[str]):
    """Notes each hash that is looked up, since those are the messages of this run."""

    _trusted: set[object]
    _asked: set[object]

    def __new__(cls, hashes: Iterable[str], trusted: set[object], asked: set[object]) -> Self:
        kept = super().__new__(cls, hashes)
        kept._trusted, kept._asked = trusted, asked
        return kept

    def __contains__(self, message: object) -> bool:
        self._asked.add(message)
        return message in self._trusted and super().__contains__(message)

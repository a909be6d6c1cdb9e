"""Which large messages need not be sent again.

The browser names those that it has. But the end of a run makes it drop those that the run did not
use, which can happen after it has named them, and then Streamlit ends the connection. So only the
messages of the run before count.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Self


class Sent:
    """The hashes of the large messages in the latest run."""

    def __init__(self) -> None:
        self._latest: set[object] = set()

    def begin_run(self, in_browser: Iterable[str]) -> frozenset[str]:
        """What Streamlit asks, message by message, whether the browser has it."""
        trusted, self._latest = self._latest, set()
        return _Kept(in_browser, trusted, self._latest)


class _Kept(frozenset[str]):
    _trusted: set[object]
    _asked: set[object]

    def __new__(cls, hashes: Iterable[str], trusted: set[object], asked: set[object]) -> Self:
        kept = super().__new__(cls, hashes)
        kept._trusted, kept._asked = trusted, asked
        return kept

    def __contains__(self, message: object) -> bool:
        self._asked.add(message)
        return message in self._trusted and super().__contains__(message)

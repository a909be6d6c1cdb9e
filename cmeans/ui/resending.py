"""Which large messages need not be sent again.

The browser names those that it has, but may drop an old one before the answer arrives, and then
Streamlit ends the connection. So only recent ones count, and the browser keeps them for longer
(``global.maxCachedMessageAge``).
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from typing import Self

RUNS_TRUSTED = 3


class Sent:
    """The hashes of the messages in each of the last runs."""

    def __init__(self) -> None:
        self._runs: deque[set[object]] = deque(maxlen=RUNS_TRUSTED)

    def begin_run(self, in_browser: Iterable[str]) -> frozenset[str]:
        """What Streamlit asks, message by message, whether the browser has it."""
        trusted = set().union(*self._runs)
        self._runs.append(set())
        return _Kept(in_browser, trusted, self._runs[-1])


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

"""Work that a visitor can do without, such as a drag's preview, gets a share of one thread.

However many ask for it, they only wait longer for each other. Their line costs no threads.
"""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from time import monotonic, thread_time
from typing import TypeVar

from cmeans.ui.capacity import door

T = TypeVar("T")
SHARE, SHARE_BESIDE_PAGES = 0.5, 0.15  # of a core
REQUEST_SECONDS = 0.0005  # about what the server spends on a request, outside the work


class SpareTime:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "cmeans-spare")
        self._line, self._free_at = asyncio.Lock(), 0.0

    async def run(self, work: Callable[[], T]) -> T:
        """First come, first served. The rest that follows the work falls on the next in line."""
        async with self._line:
            await asyncio.sleep(self._free_at - monotonic())
            return await asyncio.wrap_future(self._thread.submit(self._timed, work))

    def _timed(self, work: Callable[[], T]) -> T:
        began = thread_time()
        try:
            return work()
        finally:
            seconds = thread_time() - began + REQUEST_SECONDS
            share = SHARE_BESIDE_PAGES if door.is_in_use() else SHARE
            self._free_at = monotonic() + seconds * (1 / share - 1)

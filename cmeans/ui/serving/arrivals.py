"""Holds back an upload's bytes until there is memory for them, and for reading them."""

from __future__ import annotations

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from time import monotonic

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from cmeans.limits import MB, limits
from cmeans.text import InputError
from cmeans.ui.runtime import memory

COPIES = 2  # Streamlit gathers the file, and then copies it
READING = 8  # times its size, for a usual table
WAIT_SECONDS = 60
SLOW_SECONDS = 30  # an upload that takes longer grows slowly enough to be measured instead

_line = ThreadPoolExecutor(2, "cmeans-arrivals")


def _admit(size: int, deadline: float) -> memory.Claim:
    def give_up() -> bool:
        return monotonic() > deadline

    with suppress(InputError):
        return memory.budget.claim(COPIES * size, give_up, spare=READING * size)
    # If it cannot be read, it is let in all the same, because only the page can say why.
    return memory.budget.claim(COPIES * size, give_up)


class UploadsWaitForMemory:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        length = Headers(scope=scope).get("content-length") if scope.get("method") == "PUT" else 0
        size = int(length or 0)
        if not MB < size <= limits().max_file_mb * MB:  # Streamlit refuses a larger one unread
            return await self.app(scope, receive, send)
        loop = asyncio.get_running_loop()
        try:
            claim = await loop.run_in_executor(_line, _admit, size, monotonic() + WAIT_SECONDS)
        except InputError as error:
            return await PlainTextResponse(str(error), 503)(scope, receive, send)

        def release() -> None:
            """Not in this thread, which an eviction may be waiting for."""
            loop.run_in_executor(None, memory.budget.release, claim)

        claim.left, timer = size, loop.call_later(SLOW_SECONDS, release)
        try:
            return await self.app(scope, receive, send)
        finally:
            timer.cancel()
            release()

"""Holds back what arrives faster than the server can take it: new visitors, and uploads."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from time import monotonic

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cmeans.limits import MB, limits
from cmeans.text import InputError
from cmeans.ui.capacity import door, memory

SHORT_LINE = 2
GAP_SECONDS = 0.005  # between two newcomers, in which the first reaches the line
COPIES = 2  # Streamlit gathers the file, and then copies it
READING = 8  # times its size, for a usual table
WAIT_SECONDS = 60
UPLOADS_AT_ONCE = 2
# A slow upload holds up no other, and in the end it grows slowly enough to be measured instead.
PLACE_SECONDS, CLAIM_SECONDS = 0.5, 30


class NewcomersWaitOutside:
    """A visitor's first request waits here, where it costs nothing, while pages are in line.

    Streamlit would at once give each a thread, and they would all hold up another visitor's click.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app, self._line, self._next_at = app, asyncio.Lock(), 0.0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_new = True

        async def in_turn() -> Message:
            nonlocal is_new
            message = await receive()
            if is_new and message["type"] == "websocket.receive":
                is_new = False
                async with self._line:
                    while door.waiting() > SHORT_LINE or monotonic() < self._next_at:
                        await asyncio.sleep(GAP_SECONDS)
                    self._next_at = monotonic() + GAP_SECONDS
            return message

        await self.app(scope, in_turn if scope["type"] == "websocket" else receive, send)


def _admit(size: int, deadline: float) -> memory.Claim:
    def give_up() -> bool:
        return monotonic() > deadline

    with suppress(InputError):
        return memory.budget.claim(COPIES * size, give_up, spare=READING * size)
    # If it cannot be read, it is let in all the same, because only the page can say why.
    return memory.budget.claim(COPIES * size, give_up)


class UploadsWaitOutside:
    """Uploads come in a few at a time, and when there is memory for them and for reading them."""

    def __init__(self, app: ASGIApp) -> None:
        self.app, self._places = app, asyncio.Semaphore(UPLOADS_AT_ONCE)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        length = Headers(scope=scope).get("content-length") if scope.get("method") == "PUT" else 0
        size = int(length or 0)
        if not MB < size <= limits().max_file_mb * MB:  # Streamlit refuses a larger one unread
            return await self.app(scope, receive, send)
        deadline = monotonic() + WAIT_SECONDS
        async with self._places:
            try:
                claim = await asyncio.to_thread(_admit, size, deadline)
            except InputError as error:
                return await PlainTextResponse(str(error), 503)(scope, receive, send)
            claim.left = size
            upload = asyncio.ensure_future(self.app(scope, receive, send))
            await asyncio.wait([upload], timeout=PLACE_SECONDS)
        await asyncio.wait([upload], timeout=CLAIM_SECONDS)
        # Not in this thread, which an eviction may be waiting for.
        await asyncio.to_thread(memory.budget.release, claim)
        return await upload

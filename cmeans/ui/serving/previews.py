"""The route that tells a player, during a drag, where the run would end.

A rerun of the page would take too long for that. A page leaves an `Answerer` at its visitor's
`Desk`, and only the desk's token reaches it. The token travels in the request's body, which is
neither logged nor cached.
"""

from __future__ import annotations

import asyncio
import json
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from weakref import WeakValueDictionary

from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from cmeans.data.synthesis import LARGEST
from cmeans.ui.capacity.spare import SpareTime
from cmeans.view.specs.player import CenterDragged
from cmeans.view.specs.preview import PreviewOffer, PreviewSpec

PATH = "api/preview"
MOST_BYTES, BODY_SECONDS = 1_000, 10
NO_PREVIEW = 204  # not an error: the drag goes on without one
PRIVATE = {"cache-control": "no-store"}

Answerer = Callable[[CenterDragged], PreviewSpec | None]


@dataclass(eq=False)
class Desk:
    """One visitor's. Their session alone holds it, so it ends with that."""

    token: str = field(default_factory=lambda: secrets.token_urlsafe(24))
    answerer: Answerer | None = None
    is_asked: bool = False  # so that a visitor has one place in the line, at most

    def offer(self, answerer: Answerer | None) -> PreviewOffer | None:
        """Replace the earlier offer. There is none where the server lacks the route."""
        self.answerer = answerer if _spare_time else None
        if self.answerer is None:
            return None
        _desks[self.token] = self
        return {"path": PATH, "token": self.token}


_desks: WeakValueDictionary[str, Desk] = WeakValueDictionary()
_spare_time: SpareTime | None = None


def route(root: str) -> Route:
    """From this call on, pages offer previews."""
    global _spare_time
    _spare_time = SpareTime()
    return Route(root + PATH, partial(_respond, _spare_time), methods=["POST"])


async def _respond(spare_time: SpareTime, request: Request) -> Response:
    try:
        token, drag = _read(await asyncio.wait_for(_body(request), BODY_SECONDS))
    except (ValueError, RecursionError, TimeoutError, ClientDisconnect):
        return Response(status_code=400, headers={"connection": "close"})
    desk = _desks.get(token)
    if desk is None or desk.is_asked:
        return Response(status_code=NO_PREVIEW, headers=PRIVATE)
    desk.is_asked = True
    try:
        return await spare_time.run(partial(_answer, desk, drag))
    finally:
        desk.is_asked = False


def _answer(desk: Desk, drag: CenterDragged) -> Response:
    answerer = desk.answerer
    if answerer is None or (spec := answerer(drag)) is None:
        return Response(status_code=NO_PREVIEW, headers=PRIVATE)
    return JSONResponse(spec, headers=PRIVATE)


async def _body(request: Request) -> bytes:
    body = b""
    async for piece in request.stream():
        if len(body := body + piece) > MOST_BYTES:
            raise ValueError("too long")
    return body


def _read(body: bytes) -> tuple[str, CenterDragged]:
    match json.loads(body):
        case {
            "token": str(token),
            "run": str(run),
            "step": int(step),
            "center": int(center),
            "to": list(to),
        } if all(type(x) in (int, float) and abs(x) <= LARGEST for x in to):
            step, center = int(step), int(center)  # NumPy would take True for a mask
            return token, {"kind": "drag", "run": run, "step": step, "center": center, "to": to}
    raise ValueError("not a drag")

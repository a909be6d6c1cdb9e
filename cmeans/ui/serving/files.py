"""Serves the page and its scripts, each compressed once. Streamlit would send them as they are."""

from __future__ import annotations

import asyncio
import gzip
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from cmeans.ui.serving import frontend
from cmeans.view import bundle

TYPES = {".js": "text/javascript", ".css": "text/css", ".html": "text/html"}
FOR_GOOD = "public, max-age=31536000, immutable"
PIECE = 2**16  # a slow phone holds this much of the server's memory, and not the whole file
_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(?:\.0*)?\s*(?:,|$))")


@dataclass
class StaticFile:
    suffix: str
    compress: Callable[[], bytes]
    _made: asyncio.Future[bytes] | None = None

    def compressed(self) -> asyncio.Future[bytes]:
        """Made in a thread, once, however many visitors ask at the same moment."""
        if self._made is None or (self._made.done() and self._made.exception()):
            self._made = asyncio.get_running_loop().run_in_executor(None, self.compress)
        return self._made


def _streamlits(path: str) -> StaticFile:
    return StaticFile(PurePosixPath(path).suffix, lambda: gzip.compress(frontend.read(path)))


class StaticFiles:
    """Middleware, because Streamlit lets no route into /static. `pages` are the pages' scripts."""

    def __init__(self, app: ASGIApp, root: str, pages: Iterable[str]) -> None:
        self.app = app
        index = StaticFile(".html", partial(gzip.compress, frontend.index()))
        files = {path: _streamlits(path) for path in frontend.paths()}
        files[frontend.player_path()] = StaticFile(".js", bundle.compressed)
        self.first = [
            index,
            *(files[at] for at in (*frontend.first_paths(), frontend.player_path())),
        ]
        _main, *others = pages
        files |= dict.fromkeys(["", *(PurePosixPath(page).stem for page in others)], index)
        self.files = {root + path: file for path, file in files.items()}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            for first in self.first:
                first.compressed()  # while the port opens
        if scope.get("method") == "GET" and (file := self.files.get(scope["path"])):
            await _send(file, Headers(scope=scope), send)
        else:
            await self.app(scope, receive, send)


async def _send(file: StaticFile, asked: Headers, send: Send) -> None:
    headers = {
        "content-type": f"{TYPES[file.suffix]}; charset=utf-8",
        "cache-control": "no-cache" if file.suffix == ".html" else FOR_GOOD,
        "vary": "Accept-Encoding",
    }
    body = await asyncio.shield(file.compressed())
    if _GZIP.search(asked.get("accept-encoding", "")):
        headers["content-encoding"] = "gzip"
    else:
        body = await asyncio.to_thread(gzip.decompress, body)
    headers["content-length"] = str(len(body))
    await send({"type": "http.response.start", "status": 200, "headers": Headers(headers).raw})
    for start in range(0, len(body), PIECE):
        piece = body[start : start + PIECE]
        await send({"type": "http.response.body", "body": piece, "more_body": True})
    await send({"type": "http.response.body"})

"""The static files of a first visit, fetched without a browser, for the class benchmark.

paths = first_visit_paths(url)  # once, outside any event loop
size = await fetch_static_files(url, paths)  # for each visitor
"""

from __future__ import annotations

import asyncio
import re
from collections.abc import Iterator, Sequence
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

from tests.browser.driver import Tab, launch

CONNECTIONS = 6  # as a browser has to one host


def first_visit_paths(url: str, link: str = "/") -> list[str]:
    """What a real browser with an empty cache asks for, until the player shows a picture."""
    asked: list[str] = []
    with sync_playwright() as playwright:
        tab = Tab(launch(playwright), url)
        tab.page.on("request", lambda request: asked.append(request.url))
        tab.open(link).rest()
    return [urlsplit(address).path for address in asked if address.startswith(url)]


async def fetch_static_files(url: str, paths: Sequence[str]) -> int:
    """Fetch them as a browser would, and return the bytes of their bodies.

    Nothing is unpacked or kept, because the visitors share the machine with the server.
    """
    server = urlsplit(url)

    async def connection(waiting: Iterator[str]) -> int:
        reader, writer = await asyncio.open_connection(server.hostname, server.port, limit=2**18)
        total = 0
        try:
            for path in waiting:
                headers = f"Host: {server.netloc}\r\nAccept-Encoding: gzip"
                writer.write(f"GET {path} HTTP/1.1\r\n{headers}\r\n\r\n".encode())
                total += await _skip_answer(reader, path)
        finally:
            writer.close()
        return total

    waiting = iter(paths)
    return sum(await asyncio.gather(*(connection(waiting) for _ in range(CONNECTIONS))))


async def _skip_answer(reader: asyncio.StreamReader, path: str) -> int:
    head = await reader.readuntil(b"\r\n\r\n")
    length = re.search(rb"(?i)\ncontent-length: *(\d+)", head)
    if not head.startswith(b"HTTP/1.1 200") or length is None:
        raise RuntimeError(f"{path} was answered with {head!r}")
    size = int(length[1])
    for start in range(0, size, 2**18):
        await reader.readexactly(min(2**18, size - start))
    return size

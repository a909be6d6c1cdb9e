"""A drag's preview: how closely it follows the pointer, and what 200 drags cost others."""

from __future__ import annotations

import asyncio
import json
import math
import re
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any
from urllib.parse import urlsplit

import numpy as np
import psutil
from playwright.sync_api import sync_playwright

from benchmarks.common import Row, duration
from benchmarks.visitor import arrive
from tests.browser.dragging import Hand
from tests.browser.driver import LAPTOP, PHONE, Server, Tab, launch, serve

LINKS = (
    "data=blobs",
    "data=noise&algorithm=swap",
    "data=moons&algorithm=fuzzy",
    "data=unequal-sizes&algorithm=transfer",
    "data=grid",
    "data=blobs&n=5000&k=8",
)
# The other browser benchmarks emulate a GPU, which takes most of a drag's time. Chromium itself
# paints with the CPU on a machine that has none.
GRAPHICS = {
    "emulated GPU": [],
    "no GPU": ["--disable-gpu-compositing", "--disable-gpu-rasterization"],
}
DRAG_SECONDS, POINTER_RATE, LAP_SECONDS = 3, 60, 2
LEAST_RATE, MOST_LAG = 20, 0.05
DRAGGERS, CROWD_SECONDS, CLICKS = 200, 15, 20
# For each preview, the milliseconds from the pointer's move that it answers until it is painted.
WATCH_LAG = """player => {
    const [plain, asked] = [window.fetch, []];
    let movedAt;
    window.lags = [];
    addEventListener("pointermove", (event) => (movedAt = event.timeStamp), true);
    window.fetch = (url, options) => {
        if (`${url}`.endsWith("/preview")) asked.push(movedAt);
        return plain(url, options);
    };
    new MutationObserver(() => {
        const since = asked.shift();
        requestAnimationFrame(() => setTimeout(() => lags.push(performance.now() - since)));
    }).observe(player, { attributeFilter: ["data-preview-jc"] });
}"""


def on_circle(seconds: float) -> tuple[float, float]:
    angle = 2 * math.pi * seconds / LAP_SECONDS
    return math.cos(angle), math.sin(angle)


def follow(tab: Tab, link: str, device: str) -> Row:
    """A center goes round the plot, through many basins."""
    tab.open(f"/?{link}").rest()
    tab.player.evaluate(WATCH_LAG)
    hand = Hand(tab)
    hand.grab(0)
    (x, y), (right, bottom) = hand.pixel(0.55, 0.45), hand.pixel(0.85, 0.8)
    began = time.perf_counter()
    while (seconds := time.perf_counter() - began) < DRAG_SECONDS:
        across, down = on_circle(seconds)
        hand.move((x + across * (right - x), y + down * (bottom - y)))
        time.sleep(max(0, began + seconds + 1 / POINTER_RATE - time.perf_counter()))
    lags = np.array(tab.page.evaluate("lags")) / 1000
    hand.drop()
    rate, (usual, worst) = len(lags) / seconds, np.percentile(lags, [50, 95])
    lag = f"{duration(usual)} behind; 95% within {duration(worst)}"
    target, met = f"{LEAST_RATE} a second, {duration(MOST_LAG)}", rate >= LEAST_RATE
    return Row(
        f"`{link}`, {device}", f"{rate:.0f} a second", "", lag, target, met and worst <= MOST_LAG
    )


async def drag(url: str, companion: dict[str, Any], until: float) -> int:
    """Asks again as soon as it has an answer, and counts the previews.

    It speaks HTTP itself, because a library would take more of the machine than the server does.
    """
    address, offer, count = urlsplit(url), companion["preview"], 0
    reader, writer = await asyncio.open_connection(address.hostname, address.port)
    question = {"token": offer["token"], "run": companion["id"], "step": 0, "center": 0}
    while (now := time.time()) < until:
        body = json.dumps(question | {"to": [5 * part for part in on_circle(now)]})
        head = f"POST /{offer['path']} HTTP/1.1\r\nHost: {address.netloc}\r\n"
        writer.write(f"{head}Content-Length: {len(body)}\r\n\r\n{body}".encode())
        answer = await reader.readuntil(b"\r\n\r\n")
        if length := re.search(rb"content-length: (\d+)", answer):
            await reader.readexactly(int(length[1]))
        count += answer.startswith(b"HTTP/1.1 200")
    writer.close()
    return count


def drag_together(url: str, companions: list[dict[str, Any]], until: float) -> list[int]:
    async def everyone() -> list[int]:
        return await asyncio.gather(*(drag(url, one, until) for one in companions))

    return asyncio.run(everyone())


async def clicks(url: str, seed: int) -> list[float]:
    """The waits of one more visitor, who goes through runs that nobody has asked for."""
    async with arrive(url, f"?seed={seed}") as visitor:
        await visitor.run()
        waits = []
        for _ in range(CLICKS):
            await asyncio.sleep(0.25)
            visitor.query = f"seed={(seed := seed + 10)}"
            waits.append(await visitor.run())
        return waits


async def beside_draggers(server: Server) -> list[Row]:
    url, process, over = server.url, psutil.Process(server.process.pid), asyncio.Event()
    arrived: asyncio.Queue[dict[str, Any]] = asyncio.Queue()

    async def student(seed: int) -> None:
        async with arrive(url, f"?seed={seed}") as visitor:
            await visitor.run()
            await visitor.wait_for_jobs()
            arrived.put_nowait(visitor.screen.spec("cm-unseen-companion"))
            await over.wait()

    async with asyncio.TaskGroup() as students:
        for seed in range(DRAGGERS):
            students.create_task(student(seed))
        companions = [await arrived.get() for _ in range(DRAGGERS)]
        alone = await clicks(url, 10_000)
        # In a process of their own, or they would delay the stopwatch of the visitor who clicks.
        with ProcessPoolExecutor(1, get_context("spawn")) as other:
            await asyncio.wrap_future(other.submit(drag_together, url, [], 0))
            until = time.time() + CROWD_SECONDS
            dragging = other.submit(drag_together, url, companions, until)
            process.cpu_percent()
            await asyncio.sleep(CROWD_SECONDS / 4)
            cpu = process.cpu_percent()
            beside = await clicks(url, 20_000)
            rates = np.array(await asyncio.wrap_future(dragging)) / CROWD_SECONDS
        over.set()
    each = f"{rates.min():.1f} to {rates.max():.1f} each; {cpu:.0f}% of a core"
    rows = [Row(f"{DRAGGERS} drag at once", f"{rates.sum():.0f} a second", "", each)]
    for name, share in (("median", 50), ("95th percentile", 95)):
        slow, quick = np.percentile(beside, share), np.percentile(alone, share)
        case = f"Another visitor's new run beside them, and alone: {name}"
        rows.append(Row(case, duration(slow), duration(quick), f"{slow / quick:.1f} times as long"))
    return rows


def measure() -> Iterator[Row]:
    with serve() as server:
        with sync_playwright() as playwright:
            for graphics, flags in GRAPHICS.items():
                browser = launch(playwright, flags)
                for device, options in (("mouse", LAPTOP), ("touch", PHONE)):
                    tab = Tab(browser, server.url, **options)
                    yield from (follow(tab, link, f"{device}, {graphics}") for link in LINKS)
                browser.close()
        yield from asyncio.run(beside_draggers(server))

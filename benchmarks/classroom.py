"""The real server under a class: its CPU for a visit, its answers under load, and its memory."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Iterator

import numpy as np
import psutil
from playwright.sync_api import Route, sync_playwright

from benchmarks import stampede
from benchmarks.common import Row, duration
from benchmarks.servers import serve_peers
from benchmarks.static_files import fetch_static_files, first_visit_paths
from benchmarks.visitor import PICTURES, arrive, crowd
from cmeans.limits import limits
from cmeans.ui.runtime.jobs import PATIENCE_SECONDS
from tests.browser.driver import Server, Tab, launch, serve

STUDENTS, ARRIVAL_SECONDS, CHANGE_SECONDS, CHANGES = 200, 10, 10, 3
VISITS, DOWNLOADS = 2_000, 15
_LARGEST = f"data=noise&n={limits().max_samples}&k={limits().max_k}&max_iter={limits().max_iter}"
HEAVIEST = (
    f"?{_LARGEST}&algorithm=transfer",
    f"starts?{_LARGEST}&restarts={limits().max_restarts}",
    f"choose_k?{_LARGEST}&max_k={limits().max_k}",
)
PAGES = tuple(PICTURES)


async def visit(server: Server, link: str, file: bytes | None = None) -> None:
    async with arrive(server.url, link) as visitor:
        await visitor.run()
        if file is not None:
            await visitor.upload("table.csv", file)
        await visitor.wait_for_jobs()
        if visitor.screen.alerts or not (visitor.has_picture or "peer=" in link):
            raise RuntimeError(f"{link}: {visitor.screen.alerts}")


async def cpu_per_visit(server: Server, link: str, seeds: range) -> float:
    process = psutil.Process(server.process.pid)
    # With nobody connected, Streamlit would compile the page anew for every visit.
    async with arrive(server.url, link) as idle:
        await idle.run()
        before = sum(process.cpu_times()[:2])
        for seed in seeds:
            await visit(server, f"{link}seed={seed}")
        return (sum(process.cpu_times()[:2]) - before) / len(seeds)


async def student(server: Server, files: list[str], number: int, waits: list[float]) -> bool:
    """Arrives, asks for a new start every so often, and tells if each gave a new picture."""
    await asyncio.sleep(number * ARRIVAL_SECONDS / STUDENTS)
    began = time.perf_counter()
    await fetch_static_files(server.url, files)
    async with arrive(server.url, f"?seed={time.time_ns() % 10**12 + 100 * number}") as visitor:
        await visitor.run()
        waits.append(time.perf_counter() - began)
        seen = [visitor.screen.spec(PICTURES[""])["id"]]
        for change in range(1, CHANGES + 1):
            await asyncio.sleep(began + change * CHANGE_SECONDS - time.perf_counter())
            waits.append(await visitor.new_start())
            if visitor.has_picture and not visitor.screen.alerts:
                seen.append(visitor.screen.spec(PICTURES[""])["id"])
        return len(set(seen)) > CHANGES


async def hog(server: Server, link: str, until: float) -> None:
    """Keeps one of the heaviest jobs going, with new data whenever it ends."""
    while time.monotonic() < until:
        async with arrive(server.url, f"{link}&data_seed={time.time_ns() % 10**9}") as visitor:
            # A fast machine ends the job before the page shows its progress.
            is_busy = await visitor.run() > PATIENCE_SECONDS or bool(visitor.screen.timers)
            script = visitor.script
            await visitor.wait_for_jobs(until)
            alerts = [alert for alert in visitor.screen.alerts if "Unfinished" not in alert]
            if alerts or visitor.script != script or not is_busy:
                raise RuntimeError(f"{link} was no heavy job on its page: {alerts}")


async def lesson(
    server: Server, files: list[str], case: str, heavy: tuple[str, ...], target: float
) -> Row:
    waits: list[float] = []
    until = time.monotonic() + ARRIVAL_SECONDS + CHANGES * CHANGE_SECONDS
    process = psutil.Process(server.process.pid)
    process.cpu_percent()
    hogs = asyncio.gather(*(hog(server, link, until) for link in heavy))
    students = (student(server, files, number, waits) for number in range(STUDENTS))
    answers = await asyncio.gather(*students, return_exceptions=True)
    await hogs
    errors, slow = sum(answer is not True for answer in answers), float(np.percentile(waits, 95))
    result = f"median {duration(float(np.median(waits)))}, {errors} errors"
    result += f", {process.cpu_percent() / 100:.1f} cores busy"
    return Row(case, duration(slow), "", result, f"{target:g} s", slow < target and not errors)


def downloads(server: Server) -> Row:
    """In Chromium, with each request 100 ms late, while the class clicks."""
    times = []

    def late(route: Route) -> None:
        time.sleep(0.1)
        route.continue_()

    with sync_playwright() as playwright, crowd(server.url, STUDENTS, CHANGE_SECONDS):
        tab = Tab(launch(playwright), server.url, lag_ms=100).open("/?data=iris")
        tab.context.route("**/media/**", late)
        tab.unfold("Result")
        for _ in range(DOWNLOADS):
            tab.rest()
            began = time.perf_counter()
            file = tab.download("Table with clusters")
            if not file.failure() and len(file.path().read_bytes().splitlines()) == 151:
                times.append(time.perf_counter() - began)
    case, result = f"A download beside {STUDENTS} students", f"{len(times)} of {DOWNLOADS} arrive"
    return Row(case, duration(float(np.median(times))), "", result, "all", len(times) == DOWNLOADS)


async def soak(server: Server) -> Row:
    """Visits to every page, four at a time. One in ten uploads a table of 10,000 rows."""
    process, sizes = psutil.Process(server.process.pid), []

    def table(seed: int) -> bytes:
        rows = np.random.default_rng(seed).normal(size=(10_000, 5)).round(4)
        return "\n".join(
            ["a,b,c,d,e", *(",".join(map(str, row)) for row in rows.tolist())]
        ).encode()

    async def one(number: int) -> None:
        if number % 10 == 0:
            await visit(server, "?data=upload", table(number))
        else:
            page = PAGES[number // 10 % len(PAGES)] if number % 10 == 5 else ""
            await visit(server, f"{page}?seed={number}&data_seed={number % 50}")

    for first in range(0, VISITS, 4):
        await asyncio.gather(*map(one, range(first, first + 4)))
        if (first + 4) % (VISITS // 4) == 0:
            sizes.append(process.memory_info().rss / 1e6)
    trend = ", ".join(f"{size:.0f}" for size in sizes)
    case = f"Memory after {VISITS:,} visits"
    return Row(case, f"{sizes[-1]:.0f} MB", "", f"by quarters: {trend}", "1 GB", sizes[-1] < 1000)


def measure() -> Iterator[Row]:
    with serve() as server:
        with serve_peers() as peers:
            rounds = []
            for first in range(0, 400, 100):  # the first round only warms both up
                seeds = range(first, first + 100)
                pair = ((server, "?"), (peers, "?peer=widgets&"))
                rounds.append(
                    [asyncio.run(cpu_per_visit(host, link, seeds)) for host, link in pair]
                )
        ours, bare = np.mean(rounds[1:], axis=0)
        costs = (duration(ours), duration(bare), f"{ours / bare:.1f}× the cost")
        yield Row("Server CPU for a visit with a new seed", *costs, "4×", ours <= 4 * bare)
        files = first_visit_paths(server.url)
        yield asyncio.run(lesson(server, files, f"{STUDENTS} students, 95th percentile", (), 1))
        yield asyncio.run(lesson(server, files, "… beside three of the heaviest jobs", HEAVIEST, 2))
        yield downloads(server)
    with serve() as server:
        yield asyncio.run(soak(server))
        if "Traceback" in server.log():
            raise RuntimeError(server.log())
    yield from stampede.measure()

"""A whole class does the same heavy thing at the same moment, each on a server of its own."""

from __future__ import annotations

import asyncio
import io
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import pyarrow as pa
import pyarrow.csv

from benchmarks.common import Row, duration
from benchmarks.visitor import PICTURES, Visitor, arrive
from cmeans.limits import MB, limits
from tests.browser.driver import Server, serve

STUDENTS, UPLOADERS, DOWNLOADERS, BUDGET_MB = 200, 60, 15, 1024
NO_MEMORY = "short of memory", "MB of memory"


@dataclass
class Outcome:
    waits: list[float] = field(default_factory=list)  # of those who got what they came for
    refused: int = 0  # politely, for want of memory
    failed: int = 0
    click: float = 0.0  # a bystander's longest wait
    peak: float = 0.0  # the server's memory, in MB
    growth: float = 0.0  # while all are still there

    @property
    def counts(self) -> str:
        return f"{len(self.waits)} served, {self.refused} refused, {self.failed} failed"

    def note(self, visitor: Visitor, is_served: bool, seconds: float) -> None:
        if is_served:
            self.waits.append(seconds)
        elif any(words in alert for alert in visitor.screen.alerts for words in NO_MEMORY):
            self.refused += 1
        else:
            self.failed += 1
            print(f"Failed on /{visitor.page}: {visitor.screen.alerts}", file=sys.stderr)


def table(rows: int, columns: int, decimals: int, seed: int) -> bytes:
    """Four overlapping clusters, as a CSV file."""
    rng = np.random.default_rng(seed)
    X = rng.uniform(3, 7, (4, columns))[rng.integers(4, size=rows)]
    X = (X + rng.normal(size=X.shape)).clip(0, 9.9).round(decimals)
    file = io.BytesIO()
    pyarrow.csv.write_csv(pa.table({f"feature {j}": X[:, j] for j in range(columns)}), file)
    return file.getvalue()


def held_by(server: Server) -> float:
    process = psutil.Process(server.process.pid)
    return sum(one.memory_info().rss for one in (process, *process.children())) / MB


def peak_of(server: Server) -> float:
    """In MB. Linux keeps a record that misses no moment; elsewhere, this is the present figure."""
    status = Path(f"/proc/{server.process.pid}/status")
    if not status.exists():
        return held_by(server)
    return int(status.read_text("utf-8").split("VmHWM:")[1].split()[0]) / 1024


@asynccontextmanager
async def watched(server: Server) -> AsyncIterator[Outcome]:
    """Meanwhile, a bystander asks for a new start every half second, and the memory is noted."""
    outcome = Outcome()

    async def click(bystander: Visitor) -> None:
        while True:
            outcome.click = max(outcome.click, await bystander.new_start())
            outcome.failed += not bystander.has_picture
            await asyncio.sleep(0.5)

    async with arrive(server.url, "") as bystander:
        await bystander.run()
        clicking = asyncio.create_task(click(bystander))
        yield outcome
        if clicking.done():
            clicking.result()
        clicking.cancel()
    outcome.peak = peak_of(server)
    if "Traceback" in server.log():
        raise RuntimeError(server.log())


async def together(
    server: Server,
    links: list[str],
    act: Callable[[Visitor, int], Awaitable[bool]],
    prepare: Callable[[Visitor], Awaitable[object]] | None = None,
) -> Outcome:
    """All connect and `prepare`, one by one. Then all `act` at once, and stay to the end."""
    async with arrive(server.url, links[0].partition("?")[0]) as first:  # it imports the page
        await first.run()
        await first.wait_for_jobs()
    async with AsyncExitStack() as present:
        visitors = [await present.enter_async_context(arrive(server.url, one)) for one in links]
        if prepare is not None:
            for visitor in visitors:
                await prepare(visitor)
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(len(links)))
        before = held_by(server)

        async def one(number: int, visitor: Visitor) -> None:
            outcome.note(visitor, await act(visitor, number), time.perf_counter() - began)
            await visitor.wait_for_jobs()

        async with watched(server) as outcome:
            began = time.perf_counter()
            await asyncio.gather(*(one(*pair) for pair in enumerate(visitors)))
        await asyncio.sleep(6)  # freed memory goes back to the system every few seconds
        outcome.growth = held_by(server) - before
    return outcome


async def open_whole(visitor: Visitor, _: int = 0) -> bool:
    await visitor.run()
    await visitor.wait_for_jobs()
    return visitor.has_picture and not visitor.screen.alerts


def opening(page: str, settings: str = "") -> Callable[[Server], Coroutine[Any, Any, Outcome]]:
    links = [f"{page}?{settings}data_seed={1 + number}" for number in range(STUDENTS)]
    return lambda server: together(server, links, open_whole)


async def uploading(server: Server) -> Outcome:
    files = [table(76_000, 10, 4, seed) for seed in range(UPLOADERS)]

    async def upload(visitor: Visitor, number: int) -> bool:
        await visitor.upload("table.csv", files[number])
        return await visitor.wait_for_picture()

    outcome = await together(server, ["?data=upload&k=4"] * UPLOADERS, upload, Visitor.run)
    outcome.growth /= sum(map(len, files)) / MB
    return outcome


async def downloading(server: Server) -> Outcome:
    async def prepare(visitor: Visitor) -> None:
        await open_whole(visitor)
        await visitor.unfold("Result")

    async def download(visitor: Visitor, _: int) -> bool:
        visitor.has_seen_progress = False
        file = await visitor.download("All three for Excel")
        return file.startswith(b"PK") and visitor.has_seen_progress

    links = [f"?n=100000&data_seed={number}" for number in range(DOWNLOADERS)]
    return await together(server, links, download, prepare)


async def touring(server: Server) -> Outcome:
    """The largest table, through every page, fold and download. Each counts as one visit."""
    file = table(limits().max_rows, limits().max_cells // limits().max_rows, 2, 0)
    async with watched(server) as outcome, arrive(server.url, "?data=upload&k=4") as visitor:
        await visitor.run()
        await visitor.upload("largest.csv", file)
        for page in PICTURES:
            await visitor.turn_to(page)
            await visitor.wait_for_jobs()
            for label in list(visitor.screen.folds):
                await visitor.unfold(label)
                await visitor.wait_for_jobs()
            is_whole = not any(w in alert for alert in visitor.screen.alerts for w in NO_MEMORY)
            outcome.note(visitor, visitor.has_picture and is_whole, 0)
            for label, key in list(visitor.screen.widgets.items()):
                if "-download-" in key:
                    outcome.note(visitor, bool(await visitor.download(label)), 0)
    return outcome


def _timed(case: str, outcome: Outcome, share: float, target: float) -> Row:
    seconds = float(np.percentile(outcome.waits, share)) if outcome.waits else np.inf
    is_met = seconds <= target and not outcome.refused + outcome.failed
    return Row(case, duration(seconds), "", outcome.counts, f"{target:g} s", is_met)


def _click(outcome: Outcome) -> Row:
    case = "… another visitor's slowest click"
    return Row(case, duration(outcome.click), "", "", "1 s", outcome.click <= 1)


def _peak(case: str, outcome: Outcome) -> Row:
    is_met = outcome.peak < BUDGET_MB and not outcome.failed
    return Row(case, f"{outcome.peak:.0f} MB", "", outcome.counts, f"{BUDGET_MB} MB", is_met)


def run(
    case: Callable[[Server], Coroutine[Any, Any, Outcome]], budget_mb: int | None = BUDGET_MB
) -> Outcome:
    """On a new server. With no budget given, it has its default."""
    with serve(env={"CMEANS_MEMORY_MB": str(budget_mb or "")}) as server:
        return asyncio.run(case(server))


def measure() -> Iterator[Row]:
    for page, name, target in (("choose_k", "Choose k", 25), ("starts", "Starts", 3)):
        outcome = run(opening(page))
        yield _timed(f"{STUDENTS} open {name}, 95th percentile", outcome, 95, target)
        yield from (_click(outcome), _peak("… peak memory", outcome))
    outcome = run(uploading, None)
    yield _timed(f"{UPLOADERS} upload 5 MB each, until the last picture", outcome, 100, 10)
    cost = outcome.growth
    yield Row("… memory held for each byte of file", f"{cost:.1f}×", "", "", "2.5×", cost <= 2.5)
    yield from (_click(outcome), _peak("… peak memory, with a budget of 1 GB", run(uploading)))
    outcome = run(downloading)
    first, last = (duration(end(outcome.waits, default=np.inf)) for end in (min, max))
    case = f"{DOWNLOADERS} download the workbook of 100,000 samples, first to last"
    is_met = len(outcome.waits) == DOWNLOADERS
    yield Row(case, f"{first} to {last}", "", outcome.counts, "all, with progress", is_met)
    yield from (_click(outcome), _peak("… peak memory", outcome))
    yield _peak(f"{STUDENTS} open 100,000 samples: peak memory", run(opening("", "n=100000&")))
    yield _peak("The largest table through every page and download: peak memory", run(touring))

"""A real server with little memory."""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack

import pytest
from playwright.sync_api import expect

from benchmarks.stampede import peak_of, table
from benchmarks.visitor import arrive
from tests.browser.driver import serve

BUDGET_MB = 690  # what Community Cloud promises


@pytest.fixture(scope="module")
def small():
    with serve(env={"CMEANS_MEMORY_MB": str(BUDGET_MB)}) as server:
        yield server
        assert "Traceback" not in server.log()
        assert peak_of(server) < BUDGET_MB


def test_tables_fill_the_budget_and_one_whose_visitor_has_left_makes_room(small):
    async def upload(visitor, seed):
        await visitor.upload("table.csv", table(100_000, 20, 2, seed))
        return await visitor.wait_for_picture()

    async def lesson():
        async with AsyncExitStack() as present:
            visitors = []
            for seed in range(30):
                visitor = await present.enter_async_context(arrive(small.url, "?data=upload&k=2"))
                await visitor.run()
                if not await upload(visitor, seed):
                    break
                visitors.append(visitor)
            assert "MB to spare" in " ".join(visitor.screen.alerts)
            *leaving, staying = visitors
            for one in leaving:
                await one.socket.close()
            assert await upload(visitor, seed)
            await staying.new_start()
            assert await staying.wait_for_picture()

    with ThreadPoolExecutor(1) as thread:  # Playwright has this thread's event loop
        thread.submit(asyncio.run, lesson()).result()


def test_a_large_download_shows_its_progress_and_comes_on_any_page(small, visitor):
    tab = visitor(small.url).open("/?n=100000")
    tab.unfold("Result")
    orders = tab.page.locator(".st-key-cm-orders")
    with tab.page.expect_download() as started:
        tab.page.get_by_role("button", name="All three for Excel").click()
        expect(orders.get_by_text("Preparing your file")).to_be_in_viewport()
        tab.page.get_by_role("link", name="Lessons").click()
    assert started.value.path().read_bytes().startswith(b"PK")
    expect(orders.get_by_role("progressbar")).to_have_count(0)


def test_the_server_keeps_no_second_copy_of_an_upload(small, visitor):
    tab = visitor(small.url).open("/?data=upload", player=False)
    tab.send("x,y\n" + "".join(f"{i % 97}.5,{i % 89}\n" for i in range(7_000)))
    expect(tab.page.get_by_text("7,000 samples")).to_be_visible()
    metrics = tab.context.request.get(f"{tab.url}/_stcore/metrics").text()
    assert sum(map(int, re.findall(r'cache_type="UploadedFileManager".*} (\d+)', metrics))) == 0

"""In Chromium with an empty cache: the bytes of a visit, and the first picture on slow Wi-Fi."""

from __future__ import annotations

from collections.abc import Iterator
from statistics import median
from typing import Any

from playwright.sync_api import sync_playwright

from benchmarks.common import Row, speedup
from benchmarks.servers import serve_peers
from tests.browser.driver import LAPTOP, launch, serve
from tests.browser.wire import counted

MOST_BYTES, ROUNDS = 2_400_000, 5
BYTES_A_SECOND = 10_000_000 / 8
WIFI = {"latency": 50, "downloadThroughput": BYTES_A_SECOND, "uploadThroughput": BYTES_A_SECOND}
# Seconds from the navigation until the frame that shows the samples, on either page.
FIRST_PICTURE = """window.firstPicture = new Promise((done) => {
  const painted = () => done(performance.now() / 1000);
  new MutationObserver((_, observer) => {
    if (!document.querySelector(".js-plotly-plot .scatterlayer .point")) return;
    observer.disconnect();
    requestAnimationFrame(() => scheduler.postTask(painted, { priority: "user-blocking" }));
  }).observe(document, { childList: true, subtree: true });
});"""


def new_visitor(browser: Any) -> Any:
    context = browser.new_context(locale="en-US", **LAPTOP)
    context.add_init_script(FIRST_PICTURE)
    return context


def first_picture(browser: Any, url: str) -> float:
    with new_visitor(browser) as context:
        page = context.new_page()
        devtools = context.new_cdp_session(page)
        devtools.send("Network.enable")
        devtools.send("Network.emulateNetworkConditions", {"offline": False, **WIFI})
        page.goto(url, wait_until="commit")
        return float(page.evaluate("firstPicture"))


def two_visits(browser: Any, url: str) -> list[int]:
    """The bytes of a first and of a second visit, each in a new tab, until all is quiet."""
    sizes = []
    with new_visitor(browser) as context, counted(url) as wire:
        for _ in range(2):
            with context.new_page() as page:
                page.goto(wire.url)
                page.evaluate("firstPicture")
                page.wait_for_timeout(3000)
            sizes.append(wire.take())
    return sizes


def measure() -> Iterator[Row]:
    with serve() as ours, serve_peers() as peers, sync_playwright() as playwright:
        browser = launch(playwright)
        urls = (f"{ours.url}/", f"{peers.url}/?peer=scatter")
        (first, second), (bare, bare_again) = (two_visits(browser, url) for url in urls)
        sizes = (f"{first / 1e6:.2f} MB", f"{bare / 1e6:.2f} MB", f"{bare / first:.1f}×")
        yield Row("Bytes of a first visit", *sizes, f"{MOST_BYTES / 1e6} MB", first <= MOST_BYTES)
        yield Row("Bytes of a second visit", f"{second / 1e3:.0f} kB", f"{bare_again / 1e3:.0f} kB")
        rounds = [[first_picture(browser, url) for url in urls] for _ in range(ROUNDS)]
        mine, theirs = map(median, zip(*rounds, strict=True))
        yield speedup("First picture at 10 Mbit/s and 50 ms", mine, theirs, 2.5)

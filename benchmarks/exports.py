"""Each export, from the press of its button until the browser has the file."""

from __future__ import annotations

import time
from collections.abc import Iterator

from playwright.sync_api import sync_playwright

from benchmarks.common import Row, duration
from tests.browser.driver import Tab, launch, serve

FILES = ("gif", "pptx", "pdf", "report", "offline")
CASES = {
    "The default run": ("/", ("step", *FILES)),
    "3D, transfer": ("/?data=gaussians-3d&algorithm=transfer&k=5", ("gif",)),
    "Compare on Iris": ("/compare?data=iris", ("pptx", "report")),
    "100,000 samples, k = 12": ("/?n=100000&clusters=12&k=12&spread=2", ("step", *FILES)),
    "Many starts on Iris": ("/starts?data=iris", ("report",)),
    "Lessons": ("/lessons", ("lessons",)),
}
DEFAULT_GIF_SECONDS = 5


def measure() -> Iterator[Row]:
    with serve() as server, sync_playwright() as playwright:
        tab = Tab(launch(playwright), server.url)
        tab.context.set_default_timeout(300_000)
        for case, (link, names) in CASES.items():
            tab.open(link, player=not link.startswith("/starts")).rest()
            tab.unfold("Share and export")
            for name in names:
                tab.page.locator(f'.cm-offers input[value="{name}"]').check()
                tab.rest()
                pictures = (
                    tab.page.locator(".cmeans-export > p").inner_text().partition("Pictures: ")
                )
                began = time.perf_counter()
                size = (
                    tab.export(name, "png" if name == "step" else "download").path().stat().st_size
                )
                seconds = time.perf_counter() - began
                count = f", {pictures[2].split()[0].strip('.,')} pictures" if pictures[2] else ""
                has_goal = (link, name) == ("/", "gif")
                yield Row(
                    f"{case}: {name}{count}",
                    duration(seconds),
                    result=f"{size / 1e6:.1f} MB",
                    target=f"{DEFAULT_GIF_SECONDS} s" if has_goal else "",
                    met=seconds < DEFAULT_GIF_SECONDS if has_goal else None,
                )

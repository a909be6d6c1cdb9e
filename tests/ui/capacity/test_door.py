import math
import time
from concurrent.futures import ThreadPoolExecutor

from cmeans.ui.capacity import door
from cmeans.ui.capacity.queues import Queue


def test_a_click_goes_ahead_of_pages_that_are_opening_and_a_page_that_waits_holds_up_none(
    monkeypatch,
):
    monkeypatch.setattr(door, "_pages", Queue(1))
    monkeypatch.setattr(door, "SLOW_SECONDS", math.inf)
    drawn = []

    def page(name):
        with door.inside(is_opening=name != "click"):
            drawn.append(name)

    with ThreadPoolExecutor(3) as threads, door.inside(is_opening=True):
        pages = []
        for name in ("first", "second", "click"):
            pages.append(threads.submit(page, name))
            while door._pages.waiting < len(pages) and not pages[-1].done():
                time.sleep(0.001)
        assert drawn == []
        with door.outside():
            for one in pages:
                one.result(60)
    assert drawn == ["click", "first", "second"]


def test_a_slow_page_keeps_no_other_out(monkeypatch):
    monkeypatch.setattr(door, "_pages", Queue(1))
    monkeypatch.setattr(door, "SLOW_SECONDS", 0)

    def page():
        with door.inside(is_opening=True):
            return "drawn"

    with ThreadPoolExecutor(1) as thread, door.inside(is_opening=False):
        assert thread.submit(page).result(60) == "drawn"
    assert door._pages._free == 1

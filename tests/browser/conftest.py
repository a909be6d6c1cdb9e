import signal

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import PHONE, THRIFTY, Tab, launch, serve

USUAL = [repr({"reduced_motion": "reduce", **device}) for device in ({}, PHONE)]


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright, THRIFTY)


@pytest.fixture(scope="session")
def server():
    with serve() as running:
        yield running
    assert running.process.returncode != -signal.SIGTERM  # it ended in order, and tidied up


@pytest.fixture(scope="session")
def spare():
    """An emptied tab of each kind. It has compiled the scripts, which halves a visit's cost."""
    return {}


@pytest.fixture
def visitor(browser, server, spare):
    """Makes tabs, each in a context of its own. The test fails if one, or the server, raised.

    Centers do not glide, unless a test asks for MOTION.
    """
    tabs, logged = [], len(server.log())

    def make(url=None, **options):
        options = {"reduced_motion": "reduce", **options}
        kind = None if url else repr(options)
        tab = spare.pop(kind, None) or Tab(browser, url or server.url, **options)
        tabs.append((kind, tab))
        return tab

    yield make
    problems = [problem for _, tab in tabs for problem in tab.problems]
    for kind, tab in tabs:
        is_usual = kind in USUAL and kind not in spare and len(tab.context.pages) == 1
        if is_usual and not problems:
            spare[kind] = tab.emptied()
        else:
            tab.context.close()
    assert problems == []
    assert "Traceback" not in server.log()[logged:]


@pytest.fixture
def tab(visitor):
    return visitor()

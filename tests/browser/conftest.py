import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import THRIFTY, Tab, launch, serve


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright, THRIFTY)


@pytest.fixture(scope="session")
def server():
    with serve() as running:
        yield running


@pytest.fixture
def visitor(browser, server):
    """Makes tabs, each in a context of its own. The test fails if one, or the server, raised."""
    tabs, logged = [], len(server.log())

    def make(url=None, **options):
        tabs.append(Tab(browser, url or server.url, **options))
        return tabs[-1]

    yield make
    for tab in tabs:
        tab.context.close()
    assert [problem for tab in tabs for problem in tab.problems] == []
    assert "Traceback" not in server.log()[logged:]


@pytest.fixture
def tab(visitor):
    return visitor()

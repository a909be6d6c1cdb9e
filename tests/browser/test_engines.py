"""A short journey in the two engines besides Chromium's."""

import io
import os
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image, ImageColor

from cmeans.view.palette import PALETTE
from tests.browser.screen import Screen
from tests.browser.webdriver import FIREFOX, WEBKIT, eventually, firefox, webkit

MIDDLE = """(selector, text) => {
    // On a busy machine, a fold that is still opening can stand still between two looks.
    const opens = (one) => one.playState === "running" && one.effect?.target?.matches("details");
    const isRunning = !document.querySelector('[data-test-script-state="notRunning"]');
    if (isRunning || document.getAnimations().some(opens)) return null;
    const all = [...document.querySelectorAll(selector)];
    const node = all.find((one) => one.textContent.includes(text));
    node?.scrollIntoView({ block: "nearest" });
    const { x = 0, y = 0, width = 0, height = 0 } = node?.getBoundingClientRect() ?? {};
    const middle = [x + width / 2, y + height / 2];
    return node?.contains(document.elementFromPoint(...middle)) ? middle : null;
}"""
SAMPLES_ALONE = """() => {
    for (const layer of document.querySelectorAll(".cm-above, .cm-below")) layer.style.opacity = 0;
    return document.querySelector(".cm-scene").getBoundingClientRect().toJSON();
}"""
THROW = """() => {
    const text = "throw new Error('on purpose')";
    document.head.append(Object.assign(document.createElement("script"), { text }));
}"""


class Journey:
    def __init__(self, browser, url):
        self.browser, self.url = browser, url

    def sees(self, page="watch", **link):
        """Wait for this address, with controls and a picture that `cmeans.fit` bears out."""

        def look():
            screen = Screen(SimpleNamespace(page=self.browser, url=self.url))
            assert (screen.page, {name: screen.link.get(name) for name in link}) == (page, link)
            screen.check()
            return screen

        return eventually(look)

    def middle(self, selector, text=""):
        """Where an element is, once it is in view and has stopped moving."""
        seen = [None]

        def find():
            seen.append(self.browser.evaluate(MIDDLE, selector, text))
            assert seen[-2] == seen[-1] is not None, (selector, text)
            return seen[-1]

        return eventually(find)

    def click(self, selector, text=""):
        self.browser.drag(self.middle(selector, text))

    def sees_three_clusters(self):
        """On the screen itself, with the centers and their trails hidden."""

        def look():
            edges = self.browser.evaluate(SAMPLES_ALONE)
            image = Image.open(io.BytesIO(self.browser.screenshot())).convert("RGB")
            plot = image.crop([edges[side] for side in ("left", "top", "right", "bottom")])
            for color in PALETTE["light"]["clusters"][:3]:
                distance = np.abs(np.asarray(plot, int) - ImageColor.getrgb(color)).max(axis=2)
                assert (distance < 50).sum() > 150, (color, (distance < 50).sum())

        eventually(look)


def needs(start, found, packages):
    is_missing = not found and not os.environ.get("CMEANS_ALL_BROWSERS")
    skip = pytest.mark.skipif(is_missing, reason=f"it needs {packages}")
    return pytest.param(start, marks=skip, id=start.__name__)


@pytest.mark.parametrize(
    "start",
    [needs(firefox, FIREFOX, "Firefox"), needs(webkit, WEBKIT, "WebKitWebDriver and xvfb-run")],
)
def test_a_short_journey(start, server, tmp_path):
    with start(tmp_path) as browser:
        journey = Journey(browser, server.url)
        browser.load("url", url=server.url)
        journey.sees(step=None)
        browser.press("ArrowRight")
        journey.sees(step="1")
        journey.click("button", "New start")
        journey.sees(seed="1", step=None)
        journey.click(".cm-menu summary")
        journey.click('[data-action="last"]')
        journey.click(".cm-menu summary")
        last = str(int(journey.sees().seen["player"]["steps"]) - 1)
        journey.sees(seed="1", step=last)
        journey.sees_three_clusters()

        journey.click("a", "Lessons")
        journey.sees("lessons", seed="1")
        browser.send("back")
        journey.sees(seed="1", step=last)
        browser.load("refresh")
        journey.sees(seed="1", step=last)

        journey.click('.cmeans-data [value="moons"]')
        journey.sees(data="moons", step=None)
        journey.click('.cmeans-data [value="blobs"]')
        journey.sees(data="blobs")
        journey.click("summary", "Adjust the data")

        def choose_3d():
            """The fold's contents may yet shift under the pointer. A second click does no harm."""
            journey.click("button", "3D")
            assert "dim=3" in browser.evaluate("() => location.search")

        eventually(choose_3d)
        journey.sees(dim="3", step=None)
        browser.press("End")
        journey.sees_three_clusters()  # with WebGL, or else as a flat plot
        x, y = journey.middle(".cm-scene")
        browser.drag((x, y), (x + 30, y), (x + 60, y))
        eventually(lambda: journey.sees().link["camera"], KeyError)

        browser.evaluate(THROW)  # to show that errors are heard
        assert browser.errors() == ["Error: on purpose"]

"""Records watch.gif from the real app: `.venv/bin/python -m docs.animation`."""

import io
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from playwright.sync_api import sync_playwright

from tests.browser.driver import THRIFTY, Tab, launch, serve

SIZE = {"width": 1200, "height": 640}
ARROW = np.array([(0, 0), (0, 19), (5, 15), (8, 22), (11, 21), (8, 14), (14, 14)])
WAY = [(-5.6, 2.8), (-3.0, 0.5), (-0.5, -2.5), (1.0, -6.5), (-2.5, -1.5), (-1.5, 2.0)]


class Film:
    def __init__(self, tab: Tab) -> None:
        self.tab = tab
        self.frames: list[Image.Image] = []
        self.times: list[int] = []
        self.pointer = np.zeros(2)

    def shoot(self, milliseconds: int) -> None:
        frame = Image.open(io.BytesIO(self.tab.page.screenshot())).convert("RGB")
        corners = (ARROW + self.pointer).ravel().tolist()
        ImageDraw.Draw(frame).polygon(corners, "#1c2230", "white")
        self.frames.append(frame)
        self.times.append(milliseconds)

    def point_at(self, x: float, y: float) -> None:
        self.pointer = np.array([x, y])
        self.tab.page.mouse.move(x, y)

    def play(self, milliseconds: int) -> None:
        box = self.tab.action("forward").bounding_box()
        self.point_at(box["x"] + box["width"] - 25, box["y"] + 20)
        for step in range(self.tab.step + 1, self.tab.steps):
            self.shoot(milliseconds if step > 1 else 1300)
            self.tab.page.mouse.click(*self.pointer)
            self.tab.wait_for_step(step)
        self.tab.rest()
        self.shoot(1500)

    def drag(self, center: int, way: list[tuple[float, float]]) -> None:
        stops = [self.tab.pixel(*point) for point in [self.tab.centers()[center], *way]]
        self.point_at(*stops[0])
        self.shoot(600)
        self.tab.page.mouse.down()
        for stop in stops[1:]:
            for place in np.linspace(self.pointer, stop, 6)[1:]:
                self.point_at(*place)
                self.tab.page.wait_for_timeout(150)
                self.shoot(110)
            self.times[-1] = 900 if stop == stops[-3] else 110  # beyond the border
        self.times[-1] = 1800


def main() -> None:
    with serve() as server, sync_playwright() as playwright:
        tab = Tab(launch(playwright, THRIFTY), server.url, viewport=SIZE, reduced_motion="reduce")
        film = Film(tab.open())
        film.play(520)
        tab.press("Home", 0)
        film.drag(2, WAY)
    # One palette for all frames, so that the file holds only what changes.
    strip = Image.fromarray(np.vstack([np.asarray(one) for one in film.frames])).quantize(255)
    width, height = film.frames[0].size
    first, *rest = (strip.crop((0, y, width, y + height)) for y in range(0, strip.height, height))
    target = Path(__file__).with_name("watch.gif")
    first.save(target, save_all=True, append_images=rest, duration=film.times, loop=0)


if __name__ == "__main__":
    main()

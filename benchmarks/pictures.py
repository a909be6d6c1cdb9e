"""In Chromium: a phone's photo from its upload to its PNG, and steps of the photo and digits."""

from __future__ import annotations

import io
import time
from collections.abc import Iterator
from statistics import median

import numpy as np
from PIL import ExifTags, Image
from playwright.sync_api import sync_playwright
from sklearn.datasets import load_sample_image

from benchmarks.browser import STOPWATCH
from benchmarks.common import Row, duration
from tests.browser.driver import Tab, launch, serve

FIRST_STEP_SECONDS = 3
STEPS = 12
LINKS = {
    "the photo": "data=photo",
    "the photo, by transfers": "data=photo&algorithm=transfer",
    "5,000 other samples in 3D": "data=blobs&dim=3&n=5000&clusters=8&spread=2",
    "the digits": "data=digits",
}
# From the end of the upload's request until the photo is on screen.
SINCE_UPLOAD = """async () => {
  await new Promise((done) => {
    const look = () =>
      document.querySelector("[data-step] .cm-aside image") ? done() : setTimeout(look, 5);
    look();
  });
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const requests = performance.getEntriesByType("resource");
  const upload = requests.findLast(({ name }) => name.includes("upload_file"));
  return (performance.now() - upload.responseEnd) / 1000;
}"""


def phone_photo() -> bytes:
    """48 megapixels with a sensor's grain, stored on its side."""
    on_its_side = np.rot90(load_sample_image("china.jpg")[:, 60:380])
    large = np.array(Image.fromarray(on_its_side).resize((8000, 6000)))
    grain = np.random.default_rng(0).integers(0, 12, (500, 8000, 3), np.uint8)
    for band in np.split(large, 12):
        np.add(np.minimum(band, 243), grain, out=band)
    exif, file = Image.Exif(), io.BytesIO()
    exif[ExifTags.Base.Orientation] = 6
    Image.fromarray(large).save(file, "JPEG", quality=93, exif=exif)
    return file.getvalue()


def measure() -> Iterator[Row]:
    raw = phone_photo()
    with serve() as server, sync_playwright() as playwright:
        tab = Tab(launch(playwright), server.url, reduced_motion="reduce")
        tab.context.set_default_timeout(300_000)
        for case, link in LINKS.items():
            tab.open(f"/?{link}&step=2").rest()
            yield Row(f"A step of {case}", duration(median(_step(tab) for _ in range(STEPS))))
        tab.open("/?data=upload&k=8", player=False).rest()
        tab.send(raw, "phone.jpg")
        seconds = tab.page.evaluate(SINCE_UPLOAD)
        yield Row(
            f"A JPEG of 48 megapixels and {len(raw) / 1e6:.0f} MB, from its upload to step 0",
            duration(seconds),
            target=f"{FIRST_STEP_SECONDS} s",
            met=seconds < FIRST_STEP_SECONDS,
        )
        tab.unfold("Result")
        tab.page.wait_for_selector(".cm-savings")
        tab.rest()
        began = time.perf_counter()
        size = tab.download("Repainted photo").path().stat().st_size
        seconds = time.perf_counter() - began
        yield Row("Its PNG at full size", duration(seconds), result=f"{size / 1e6:.1f} MB")


def _step(tab: Tab) -> float:
    tab.page.evaluate(STOPWATCH, ["step", 0])
    tab.page.keyboard.press("ArrowRight")
    return float(tab.page.evaluate("window.seconds"))

"""Each algorithm's picture: the time and bytes of its frames, and a step until it is painted."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from statistics import mean
from urllib.parse import parse_qsl

from playwright.sync_api import sync_playwright

from benchmarks.browser import visit
from benchmarks.common import Row, duration, race
from cmeans.experiment import Query, from_query
from cmeans.experiment.model import Performed
from cmeans.text import words
from cmeans.view.packing import pack
from cmeans.view.player.spec import ShownRun, player
from cmeans.view.projection import project
from tests.browser.driver import launch, serve

BLOBS = "data=blobs&clusters=8&spread=2&k=8"
DATA = {
    "300 samples": f"{BLOBS}&n=300",
    "5,000 samples": f"{BLOBS}&n=5000",
    "5,000 samples in 3D": f"{BLOBS}&n=5000&dim=3",
}
# The first is the one that the others are set beside. Each is timed from this share of its steps.
RUNS = [
    ("batch", 0.0),
    ("mixture", 0.0),
    ("dbscan", 0.0),
    ("hierarchical", 0.5),
    ("hierarchical", 1),
]
STEPS = 6


def _packed(run: Performed) -> bytes:
    shown = ShownRun(run.experiment, run.history)
    return pack(player(run.dataset, project(run.dataset), [shown], words("en")))


def measure() -> Iterator[Row]:
    with serve() as ours, sync_playwright() as playwright:
        browser = launch(playwright)
        for name, data in DATA.items():
            usual = 0.0
            for algorithm, share in RUNS:
                link = f"{data}&algorithm={algorithm}"
                run = Performed.of(from_query(Query(dict(parse_qsl(link)))))
                count = min(STEPS, len(run.history) - 1)
                first = int(share * (len(run.history) - 1 - count))
                step = mean(visit(browser, f"{ours.url}/?{link}&step={first}", "step", count)[0])
                usual = usual or step
                case = f"{algorithm}, {name}: a step from step {first:,}, beside k-means"
                yield Row(case, duration(step), duration(usual), f"{step / usual:.1f}× the time")
                if share < 1:
                    [seconds] = race(partial(_packed, run), rounds=2)
                    size = f"{len(_packed(run)) / 1000:.0f} kB"
                    yield Row("… making its frames", duration(seconds), result=size)

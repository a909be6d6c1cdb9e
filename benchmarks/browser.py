"""In Chromium: a step until it is painted, websocket bytes, and a setting until its picture."""

from __future__ import annotations

from collections.abc import Iterator
from statistics import mean, median
from typing import Any
from urllib.parse import urlencode

from playwright.sync_api import sync_playwright

import cmeans
from benchmarks.common import Row, duration, speedup
from benchmarks.servers import serve_peers
from tests.browser.driver import Tab, launch, serve

LINK, K, STEPS = "data=blobs&n=5000&clusters=8&spread=2", 8, 40
CHANGES = 12
# What is changed, on which data, and how many times as fast as one scatter that should be.
SETTINGS = [
    ("New start", "restart", "blobs", 2),
    ("New start, at the end of a run", "restart_at_end", "blobs", 2),
    ("New start, in 3D", "restart", "gaussians-3d", 2),
    ("k", "k", "blobs", 1),
    ("k, on Iris", "k", "iris", 1),
    ("The algorithm", "algorithm", "blobs", 1),
    ("The start method", "start", "blobs", 1),
    ("The data", "data", "blobs", 1),
    ("The seed, under More", "seed", "blobs", 1),
]
LARGE = "compare?data=blobs&n=100000&clusters=8&spread=2"
PEERS = ("frames", "rerun", "scatter")
REST_MS, PRESS_MS = 600, 70  # before an action, and between a button's press and its release

# Starts a stopwatch for the seconds from the next action until the frame after `sign` is seen.
# Reading a pixel makes WebGL finish.
STOPWATCH = """([sign, index]) => {
  const plot = () => document.querySelector(".js-plotly-plot");
  const player = document.querySelector(".cmeans-player");
  const changed = (node, read) => new Promise((done) => {
    const before = read();
    new MutationObserver(() => read() !== before && done())
      .observe(node, { attributes: true, childList: true, subtree: true });
  });
  const centers = () => [...player.querySelectorAll(".cm-center")].map((g) => g.dataset.at).join();
  const instantly = { frame: { duration: 0, redraw: true }, transition: { duration: 0 } };
  const signs = {
    step: () => changed(player, () => player.dataset.step),
    count: () => changed(player, () => player.querySelector(".cm-count").textContent),
    headline: () => changed(player, () => player.querySelector(".cm-headline").textContent),
    centers: () => changed(player, centers),
    frames: () => Plotly.animate(plot(), [String(index + 1)], { ...instantly, mode: "immediate" }),
    plot: () => new Promise((done) => {
      const last = () => JSON.stringify(plot()?.data?.at(-1) ?? null), before = last();
      const look = () => (["null", before].includes(last()) ? setTimeout(look, 1) : done());
      look();
    }),
  };
  window.seconds = (async () => {
    const acted = new Promise((done) => {
      for (const type of ["click", "input", "keydown"]) addEventListener(type, done, true);
    });
    const start = performance.now();
    await signs[sign]();
    for (const canvas of document.querySelectorAll(".gl-canvas-context")) {
      const gl = canvas.getContext("webgl");
      gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    }
    await new Promise(requestAnimationFrame);
    await scheduler.postTask(() => {}, { priority: "user-blocking" });  // just after the paint
    return (performance.now() - (sign === "frames" ? start : (await acted).timeStamp)) / 1000;
  })();
}"""


def timed(tab: Tab, act: str, index: int) -> float:
    """One action, by the real mouse or keyboard, so that a button is painted as pressed too."""
    page = tab.page
    if before := {"restart_at_end": "End", "end": "Home"}.get(act):
        page.keyboard.press(before)
        page.wait_for_timeout(REST_MS)

    def in_turn(*values: str) -> str:
        return values[index % len(values)]

    sign, control = {
        "frames": ("frames", ""),
        "rerun": ("plot", "button:has-text('Next')"),
        "scatter": ("plot", "button:has-text('New start')"),
        "step": ("count", ""),
        "whole_step": ("step", ""),
        "end": ("step", ""),
        "restart": ("centers", "[data-action=restart]"),
        "restart_at_end": ("centers", "[data-action=restart]"),
        "k": ("centers", f"[data-action={in_turn(*['more'] * 3, *['fewer'] * 3)}]"),
        "algorithm": ("headline", ""),
        "start": ("centers", ""),
        "data": ("centers", f"input[value={in_turn('moons', 'stretched', 'blobs')}]"),
        "seed": ("centers", "[class*=st-key-seed] [data-testid$=StepUp]"),
    }[act]
    if control:
        page.locator(control).hover()
    page.wait_for_timeout(REST_MS)
    if control:
        page.mouse.down()
        page.wait_for_timeout(PRESS_MS)
    page.evaluate(STOPWATCH, [sign, index])
    if control:
        page.mouse.up()
    elif act == "algorithm":
        tab.choose_algorithm(in_turn("transfer", "sequential", "batch"))
    elif act == "start":
        tab.choose_start(in_turn("uniform", "partition", "random"))
    elif act != "frames":
        page.keyboard.press("End" if act == "end" else "ArrowRight")
    return page.evaluate("Promise.race([seconds, new Promise((_, fail) => setTimeout(fail, 2e4))])")


def visit(browser: Any, url: str, act: str, count: int) -> tuple[list[float], int]:
    """The time of each action, and the bytes that the websocket carried in all."""
    tab, sizes = Tab(browser, url), []

    def listen(socket: Any) -> None:
        for direction in ("framesent", "framereceived"):
            socket.on(direction, lambda frame: sizes.append(len(frame)))

    tab.page.on("websocket", listen)
    tab.open("", player=act not in PEERS)
    tab.page.wait_for_selector(".js-plotly-plot .main-svg")
    if act == "seed":
        tab.unfold("More")
    if act == "end":
        tab.page.wait_for_function("document.querySelectorAll('.cm-panel[data-step]').length === 3")
    tab.page.wait_for_timeout(1500)
    times = [timed(tab, act, index) for index in range(count)]
    tab.context.close()
    return times, sum(sizes)


def measure() -> Iterator[Row]:
    X = cmeans.example(LINK)
    seed = next(seed for seed in range(999) if len(cmeans.fit(X, K, seed=seed)) == STEPS)
    run = urlencode({"link": LINK, "k": K, "seed": seed})
    with serve() as ours, serve_peers() as peers, sync_playwright() as playwright:
        browser = launch(playwright)
        steps, sent = visit(browser, f"{ours.url}/?{LINK}&k={K}&seed={seed}", "step", STEPS - 1)
        for peer, name, faster, fewer in [
            ("frames", "Plotly frames", 2, 3),
            ("rerun", "a rerun", 8, 20),
        ]:
            theirs, size = visit(browser, f"{peers.url}/?peer={peer}&{run}", peer, STEPS - 1)
            yield speedup(
                f"A step until painted, against {name}", mean(steps), mean(theirs), faster
            )
            for phase, first in (("assign", 0), ("update", 1)):
                both = mean(steps[first::2]), mean(theirs[first::2])
                yield speedup(f"… {phase} steps alone", *both, 2 if peer == "frames" else None)
            sizes = (f"{sent / 1000:.0f} kB", f"{size / 1000:.0f} kB", f"{size / sent:.1f}×")
            yield Row(f"Websocket bytes, against {name}", *sizes, f"{fewer}×", size / sent >= fewer)
        whole = visit(browser, f"{ours.url}/?{LINK}&k={K}&seed={seed}", "whole_step", STEPS - 1)[0]
        yield Row("An assign step, until Plotly has redrawn all", duration(mean(whole[::2])))
        for case, act, data, faster in SETTINGS:
            # The peer is timed anew beside each case, since the machine's speed drifts.
            bare = visit(browser, f"{peers.url}/?peer=scatter", "scatter", CHANGES)[0]
            times = visit(browser, f"{ours.url}/?data={data}", act, CHANGES)[0]
            yield speedup(f"{case}, until its picture", median(times), median(bare), faster)
        slowest = max(visit(browser, f"{ours.url}/{LARGE}", "end", 3)[0])
        case = "End, on a Compare of three runs of 100,000 samples"
        yield Row(case, duration(slowest), target="1 s", met=slowest <= 1)

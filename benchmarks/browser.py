"""In Chromium: a step until it is painted, websocket bytes, and a setting until its picture."""

from __future__ import annotations

from collections.abc import Iterator
from statistics import mean, median
from typing import Any
from urllib.parse import urlencode

from playwright.sync_api import sync_playwright

import cmeans
from benchmarks.common import Row, speedup
from benchmarks.servers import serve_peers
from tests.browser.driver import Tab, launch, serve

LINK, K, STEPS = "data=blobs&n=5000&clusters=8&spread=2", 8, 40
CHANGES = 20

# Seconds from an action until the frame after its drawing. Reading a pixel makes WebGL finish.
TIMED = """async ([act, index]) => {
  const plot = () => document.querySelector(".js-plotly-plot");
  const player = document.querySelector(".cmeans-player");
  const click = (text) =>
    [...document.querySelectorAll("button")].find((b) => b.textContent === text).click();
  const changed = (name) => new Promise((done) => {
    const before = player.getAttribute(name);
    new MutationObserver(() => player.getAttribute(name) !== before && done())
      .observe(player, { attributeFilter: [name] });
  });
  const counted = () => new Promise((done) => {  // the counter changes last of all that is seen
    new MutationObserver(done).observe(player.querySelector(".cm-count"), { childList: true });
  });
  const recentered = () => new Promise((done) => {
    const at = () => [...player.querySelectorAll(".cm-center")].map((g) => g.dataset.at).join();
    const before = at();
    new MutationObserver(() => at() !== before && done())
      .observe(player.querySelector(".cm-above"), { childList: true, subtree: true });
  });
  const replotted = () => new Promise((done) => {
    const last = () => JSON.stringify(plot()?.data?.at(-1) ?? null), before = last();
    const look = () => (["null", before].includes(last()) ? setTimeout(look, 1) : done());
    look();
  });
  const instantly = { frame: { duration: 0, redraw: true }, transition: { duration: 0 } };
  const acts = {
    step: () => [counted(), player.querySelector("[data-action=forward]").click()],
    frames: () => [Plotly.animate(plot(), [String(index)], { ...instantly, mode: "immediate" })],
    rerun: () => [replotted(), click("Next")],
    setting: () => [changed("data-run"), click("New start")],
    picture: () => [recentered(), click("New start")],
    scatter: () => [replotted(), click("New start")],
  };
  await new Promise((done) => setTimeout(done, 600));
  const start = performance.now();
  await acts[act]()[0];
  for (const canvas of document.querySelectorAll(".gl-canvas-context")) {
    const gl = canvas.getContext("webgl");
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  }
  await new Promise(requestAnimationFrame);
  await scheduler.postTask(() => {}, { priority: "user-blocking" });  // the first task after paint
  return (performance.now() - start) / 1000;
}"""


def visit(browser: Any, url: str, act: str, count: int) -> tuple[list[float], int]:
    """The time of each action, and the bytes that the websocket carried in all."""
    tab, sizes = Tab(browser, url), []

    def listen(socket: Any) -> None:
        for direction in ("framesent", "framereceived"):
            socket.on(direction, lambda frame: sizes.append(len(frame)))

    tab.page.on("websocket", listen)
    tab.open("", player=act in ("step", "setting", "picture"))
    tab.page.wait_for_selector(".js-plotly-plot .main-svg")
    tab.page.wait_for_timeout(1500)
    times = [tab.page.evaluate(TIMED, [act, index + 1]) for index in range(count)]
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
                yield speedup(
                    f"… {phase} steps alone", mean(steps[first::2]), mean(theirs[first::2])
                )
            sizes = (f"{sent / 1000:.0f} kB", f"{size / 1000:.0f} kB", f"{size / sent:.1f}×")
            yield Row(f"Websocket bytes, against {name}", *sizes, f"{fewer}×", size / sent >= fewer)
        bare = median(visit(browser, f"{peers.url}/?peer=scatter", "scatter", CHANGES)[0])
        for data in ("blobs", "iris", "gaussians-3d"):
            times = visit(browser, f"{ours.url}/?data={data}", "picture", CHANGES)[0]
            yield speedup(f"A changed setting until its picture, {data}", median(times), bare, 1)
        times = visit(browser, ours.url, "setting", CHANGES)[0]
        yield speedup("… until the curve's new axes are painted too, blobs", median(times), bare)

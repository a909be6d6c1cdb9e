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
CHANGES = 20
# What is changed, on which page, and how many times as fast as one scatter that should be.
SETTINGS = [
    ("New start", "restart", "data=blobs", 2),
    ("New start, at the end of a run", "restart_at_end", "data=blobs", 2),
    ("New start, Iris", "restart", "data=iris", 2),
    ("New start, in 3D", "restart", "data=gaussians-3d", 2),
    ("k", "k", "data=blobs", 1),
    ("k, Iris", "k", "data=iris", 1),
    ("The algorithm", "algorithm", "data=blobs", 1),
    ("The start method", "start", "data=blobs", 1),
    ("The data", "data", "data=blobs", 1),
    ("The seed, under More", "seed", "data=blobs", 1),
]
LARGE = "compare?data=blobs&n=100000&clusters=8&spread=2"
PEERS = ("frames", "rerun", "scatter")

# Seconds from an action until the frame after its drawing. Reading a pixel makes WebGL finish.
TIMED = """async ([act, index]) => {
  const plot = () => document.querySelector(".js-plotly-plot");
  const player = document.querySelector(".cmeans-player");
  const click = (text) =>
    [...document.querySelectorAll("button")].find((b) => b.textContent === text).click();
  const find = (selector) => document.querySelector(selector);
  const press = (key) => dispatchEvent(new KeyboardEvent("keydown", { key }));
  const next = (values) => values[index % values.length];
  const choose = (name, values) =>
    Object.assign(find(`#cm-menu-${name}`), { value: next(values) })
      .dispatchEvent(new Event("change"));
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
    frames: () => [Plotly.animate(plot(), [String(index + 1)], { ...instantly, mode: "immediate" })],
    rerun: () => [replotted(), click("Next")],
    end: () => [changed("data-step"), press("End")],
    restart: () => [recentered(), click("New start")],
    restart_at_end: () => acts.restart(),
    k: () => [recentered(), find(`[data-action=${index % 10 < 5 ? "more" : "fewer"}]`).click()],
    algorithm: () => [counted(), choose("algorithm", ["transfer", "medians", "batch"])],
    start: () => [recentered(), choose("start", ["uniform", "partition", "random"])],
    data: () => [recentered(), find(`[value=${next(["moons", "stretched", "blobs"])}]`).click()],
    seed: () => [recentered(), find("[class*=st-key-seed] [data-testid$=StepUp]").click()],
    scatter: () => [replotted(), click("New start")],
  };
  const before = { restart_at_end: "End", end: "Home" }[act];
  if (before) press(before);
  await new Promise((done) => setTimeout(done, before ? 1500 : 600));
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
    tab.open("", player=act not in PEERS)
    tab.page.wait_for_selector(".js-plotly-plot .main-svg")
    if act == "seed":
        tab.unfold("More")
    if act == "end":
        tab.page.wait_for_function("document.querySelectorAll('.cm-panel[data-step]').length === 3")
    tab.page.wait_for_timeout(1500)
    times = [tab.page.evaluate(TIMED, [act, index]) for index in range(count)]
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
        for case, act, link, faster in SETTINGS:
            # The peer is timed anew beside each case, since the machine's speed drifts.
            bare = visit(browser, f"{peers.url}/?peer=scatter", "scatter", CHANGES // 2)[0]
            times = visit(browser, f"{ours.url}/?{link}", act, CHANGES)[0]
            yield speedup(f"{case}, until its picture", median(times), median(bare), faster)
        slowest = max(visit(browser, f"{ours.url}/{LARGE}", "end", 3)[0])
        case = "End, on a Compare of three runs of 100,000 samples"
        yield Row(case, duration(slowest), target="1 s", met=slowest <= 1)

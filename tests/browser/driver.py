"""A real server on loopback, and a real browser tab that knows the player."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

ROOT = Path(__file__).resolve().parents[2]
LAPTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {"viewport": {"width": 390, "height": 660}, "has_touch": True, "is_mobile": True}
MOTION = {"reduced_motion": "no-preference"}
FLAGS = [
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--ignore-gpu-blocklist",
    "--disable-background-networking",
    "--disable-component-update",
]
# A test's page lives for seconds and has no GPU. These halve its cost; benchmarks do without them.
THRIFTY = [
    "--disable-gpu-compositing",
    "--disable-gpu-rasterization",
    "--js-flags=--no-enable-lazy-source-positions --no-opt --no-maglev",
]
PATIENCE_MS = int(os.environ.get("CMEANS_PATIENCE_MS", 60_000))
QUIET_MS = 150
# Notes the websocket's traffic, and holds back what is sent, as a slow network would.
WATCH_SOCKET = """
window.WebSocket = class extends WebSocket {
    constructor(...given) {
        super(...given);
        Object.assign(window, { socket: this, unsent: 0 });
        this.addEventListener("message", () => (window.heardAt = performance.now()));
    }
    send(data) {
        const copy = data.slice();
        const send = () => {
            Object.assign(window, { unsent: unsent - 1, sentAt: performance.now() });
            super.send(copy);
        };
        window.unsent += 1;
        LAG ? setTimeout(send, LAG) : send();
    }
};"""
FOLDS_STILL = "[...document.querySelectorAll('details')].every(d => !d.getAnimations().length)"
AT_REST = """quiet => {
    const app = document.querySelector('[data-testid="stApp"]');
    const since = performance.now() - Math.max(window.heardAt, window.sentAt);
    return app?.dataset.testScriptState === "notRunning" && !unsent
        && since > (heardAt > sentAt ? quiet : 2000);
}"""
SCROLL_TO = """async node => {
    node.scrollIntoView({ block: "nearest" });
    await new Promise(done => requestAnimationFrame(() => setTimeout(done, 100)));
}"""
expect.set_options(timeout=PATIENCE_MS)


def launch(playwright, flags=()):
    path = os.environ.get("CMEANS_BROWSER") or shutil.which("chromium")
    return playwright.chromium.launch(executable_path=path, args=[*FLAGS, *flags])


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    def __init__(self, process, url, log):
        self.process, self.url, self._log = process, url, log

    def log(self):
        self._log.seek(0)
        return self._log.read().decode(errors="replace")


@contextmanager
def serve(*flags, command=None, port=None, prefix="", env=None, cwd=ROOT):
    """Start the app, by default as the `cmeans` command does."""
    port = port or free_port()
    command = command or [sys.executable, "-m", "cmeans.cli"]
    flags = [f"--server.port={port}", "--server.headless=true", *flags]
    flags += [f"--server.baseUrlPath={prefix}"] if prefix else []
    url = f"http://127.0.0.1:{port}/{prefix}".rstrip("/")
    with TemporaryFile("a+b") as log:
        environment = {**os.environ, **(env or {})}
        process = subprocess.Popen(
            [*command, *flags], cwd=cwd, env=environment, stdout=log, stderr=log
        )
        server = Server(process, url, log)
        try:
            _wait_until_healthy(server)
            yield server
        finally:
            process.terminate()
            try:
                process.wait(10)
            except subprocess.TimeoutExpired:
                process.kill()


def _wait_until_healthy(server):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    deadline = time.monotonic() + 600  # the first start compiles the kernels
    while server.process.poll() is None and time.monotonic() < deadline:
        try:
            opener.open(f"{server.url}/_stcore/health", timeout=5).close()
            return
        except OSError:
            time.sleep(0.2)
    raise RuntimeError(f"The server did not start:\n{server.log()}")


class Tab:
    """One visitor. `problems` collects script errors and requests to other hosts."""

    def __init__(self, browser, url, lag_ms=0, **options):
        self.url, self.problems = url, []
        self.context = browser.new_context(**{"locale": "en-US", **LAPTOP, **options})
        self.context.set_default_timeout(PATIENCE_MS)
        self.context.add_init_script(WATCH_SOCKET.replace("LAG", str(lag_ms)))
        self.page = self.context.new_page()
        self._size = self.page.viewport_size
        self.page.on("pageerror", lambda error: self.problems.append(error.stack or str(error)))
        self.page.on("request", self._note_request)
        self.player = self.page.locator(".cmeans-player").first

    def _note_request(self, request):
        if not request.url.startswith(("http://127.0.0.1", "blob:", "data:", "file:")):
            self.problems.append(f"a request to {request.url}")

    def emptied(self):
        """As a new visitor's, but for the browser's caches."""
        self.page.unroute_all(behavior="ignoreErrors")
        self.page.goto(f"{self.url}/_stcore/health")
        self.page.evaluate("sessionStorage.clear(), localStorage.clear()")
        self.context.clear_cookies()
        self.page.set_viewport_size(self._size)
        self.page.mouse.move(0, 0)
        return self

    def open(self, path="/", player=True):
        self.page.goto(self.url + path)
        if player:
            self.page.wait_for_selector(".cmeans-player[data-step]")
        self.settle()
        return self

    def settle(self):
        """Wait until the script has finished."""
        self.page.wait_for_selector('[data-testid="stApp"][data-test-script-state="notRunning"]')

    def rest(self):
        """Wait until the server has answered all that was sent, and nothing has followed."""
        self.page.wait_for_timeout(QUIET_MS)
        self.page.wait_for_function(AT_REST, arg=QUIET_MS, polling=30)

    @contextmanager
    def new_run(self):
        """Wait, after the block, until the player has drawn another run."""
        before = self.player.get_attribute("data-run")
        yield
        self.page.wait_for_selector(f'.cmeans-player[data-run]:not([data-run="{before}"])')
        self.settle()

    @property
    def step(self):
        return int(self.player.get_attribute("data-step"))

    @property
    def steps(self):
        return int(self.player.get_attribute("data-steps"))

    @property
    def jc(self):
        return float(self.player.get_attribute("data-jc"))

    def wait_for_step(self, step):
        expect(self.player).to_have_attribute("data-step", str(step))
        expect(self.player.locator("[data-gliding]")).to_have_count(0)

    def press(self, key, step):
        self.page.keyboard.press(key)
        self.wait_for_step(step)

    def to_end(self):
        self.press("End", self.steps - 1)

    def action(self, name):
        """One of the player's buttons. The menu Options is open only if the button is in it."""
        button = self.player.locator(f'[data-action="{name}"]')
        show = "(menu, name) => (menu.open = !!menu.querySelector(`[data-action=${name}]`))"
        self.player.locator(".cm-menu").evaluate(show, name)
        return button

    def open_menu(self, menu, **patience):
        """Scrolling closes a menu, so it must be over before the click."""
        self.page.wait_for_function(FOLDS_STILL, **patience)
        menu.evaluate(SCROLL_TO, **patience)
        menu.click(**patience)

    def choose(self, label, option):
        """Pick an option of a menu, which is the browser's own or Streamlit's."""
        menu = self.page.get_by_role("combobox", name=label, exact=True)
        if menu.evaluate("node => node.matches('select')"):
            menu.select_option(label=option)
        else:
            self.open_menu(menu)
            self.page.get_by_role("option", name=option, exact=True).click()

    def show_sidebar(self, wanted=True, **patience):
        """Open or close it, if the page has one."""
        sidebar = self.page.locator('[data-testid="stSidebar"]:has(.cmeans-data)')
        if sidebar.count() and (sidebar.get_attribute("data-collapsed") == "true") == wanted:
            closer = '[data-testid="stSidebarCollapseButton"] button'
            self.page.locator(".cm-opener" if wanted else closer).click(**patience)

    def choose_data(self, name, **patience):
        """By its picture. `name` is the one in a link."""
        picture = self.page.locator(f'.cmeans-data input[value="{name}"]')
        picture.wait_for(state="attached", **patience)
        self.show_sidebar(**patience)
        if picture.evaluate("node => node.closest('[hidden]') !== null"):
            self.page.locator(".cm-data-head button").click(**patience)
        picture.click(**patience)

    def choose_algorithm(self, name):
        self.page.locator("#cm-menu-algorithm").select_option(name)

    def choose_start(self, name):
        self.page.locator("#cm-menu-start").select_option(name)

    def choose_language(self, lang):
        self.page.locator(f'.cm-languages [value="{lang}"]').click()

    def go_to(self, page):
        """By the navigation."""
        self.page.get_by_role("link", name=page, exact=True).click()

    def send(self, text, name="data.csv"):
        """Give a file to the uploader."""
        raw = text if isinstance(text, bytes) else text.encode()
        file = {"name": name, "mimeType": "text/csv", "buffer": raw}
        self.page.locator("input[type=file]").set_input_files(file)

    def download(self, button):
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=button).first.click()
        return started.value

    def export(self, name, action="download"):
        """Choose in the open Export menu, by name or by label, and press a button."""
        menu = self.page.locator(".cmeans-export")
        menu.locator(f'input[value="{name}"], input[value="figure {name}"]').check()
        with self.page.expect_download() as started:
            menu.locator(f'[data-action="{action}"]').click()
        return started.value

    @property
    def link(self):
        return dict(parse_qsl(urlsplit(self.page.url).query))

    def unfold(self, label):
        """Open or close it. While it slides and fills, a click can land beside its button."""
        self.page.locator("summary").filter(has_text=label).first.click()
        self.rest()
        self.page.wait_for_function(FOLDS_STILL)

    def drawn(self, panel=-1):
        """The samples in Plotly's traces: {color number, or −1 for none: [point, …]}."""
        traces = (
            self.player.locator(".cm-samples")
            .nth(panel)
            .evaluate(
                "n => n.data.filter(t => t.name)"
                ".map(t => [t.name, [t.x, t.y, t.z].filter(Boolean).map(a => [...a])])"
            )
        )
        points = {}
        for name, axes in traces:
            if axes[0]:
                points.setdefault(int(name), []).extend(zip(*axes, strict=True))
        return points

    def centers(self, panel=-1):
        marks = self.player.locator(".cm-scene").nth(panel).locator(".cm-center")
        return marks.evaluate_all("all => all.map(g => g.dataset.at.split(' ').map(Number))")

    def pixel(self, x, y):
        """Where on the page a point of a 2D plot lies, by Plotly's own account."""
        return self.player.locator(".cm-samples").last.evaluate(
            """(node, [x, y]) => {
                const { left, top } = node.getBoundingClientRect();
                const { xaxis, yaxis } = node._fullLayout;
                return [left + xaxis._offset + xaxis.l2p(x), top + yaxis._offset + yaxis.l2p(y)];
            }""",
            [float(x), float(y)],
        )

    def drag(self, start, end):
        mouse = self.page.mouse
        mouse.move(*start)
        mouse.down()
        mouse.move(*end, steps=6)
        mouse.up()

"""Firefox and WebKit as Debian ships them, driven by the commands of the W3C's WebDriver.

Playwright needs its own builds of these two. Firefox takes the commands itself, on its Marionette
port, and WebKit takes them over HTTP, from WebKitWebDriver.
"""

import base64
import http.client
import json
import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager

from tests.browser.driver import LAPTOP, PATIENCE_MS, free_port

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
WEBKIT = shutil.which("xvfb-run") and shutil.which("WebKitWebDriver")
SECONDS = PATIENCE_MS / 1000
KEYS = {"End": "\ue010", "ArrowRight": "\ue014"}
# Each command's path over HTTP, and its name in Marionette.
COMMANDS = {
    "url": "Navigate",
    "back": "Back",
    "refresh": "Refresh",
    "actions": "PerformActions",
    "execute/sync": "ExecuteScript",
    "screenshot": "TakeScreenshot",
    "window/rect": "SetWindowRect",
}
NOTE_ERRORS = """() => {
    const note = (event) => {
        const text = event.message ?? event.reason;
        sessionStorage.errors = `${sessionStorage.errors ?? ""}${text}\\n`;
    };
    for (const type of ["error", "unhandledrejection"]) window.addEventListener(type, note);
}"""


class Browser:
    def __init__(self, send):
        self.send = send
        send("window/rect", **LAPTOP["viewport"])

    def load(self, command, **parameters):
        """Open an address, or reload. The app's own scripts run only after the page has loaded."""
        self.send(command, **parameters)
        self.evaluate(NOTE_ERRORS)

    def evaluate(self, function, *arguments):
        script = f"return ({function})(...arguments)"
        return self.send("execute/sync", script=script, args=arguments)

    def press(self, key):
        strokes = [{"type": kind, "value": KEYS[key]} for kind in ("keyDown", "keyUp")]
        self.send("actions", actions=[{"type": "key", "id": "keys", "actions": strokes}])

    def drag(self, *pixels):
        """Press the mouse at the first pixel and release it at the last. One pixel is a click."""
        first, *rest = ({"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in pixels)
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        mouse = {"type": "pointer", "id": "mouse", "actions": [first, down, *rest, up]}
        self.send("actions", actions=[mouse])

    def screenshot(self):
        return base64.b64decode(self.send("screenshot"))

    def errors(self):
        """What scripts have thrown since the first page was opened."""
        return self.evaluate("() => sessionStorage.errors ?? ''").splitlines()


def eventually(attempt, failure=AssertionError):
    """The result of the first attempt that does not fail."""
    deadline = time.monotonic() + SECONDS
    while True:
        try:
            return attempt()
        except failure:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.1)


@contextmanager
def _running(command, home):
    """A program with a home of its own. All that it starts ends with it."""
    environment = {name: text for name, text in os.environ.items() if not name.startswith("XDG_")}
    environment |= {"HOME": str(home), "TMPDIR": str(home)}
    process = subprocess.Popen(command, env=environment, start_new_session=True)
    try:
        yield
    finally:
        os.killpg(process.pid, signal.SIGTERM)
        process.wait()


@contextmanager
def firefox(home):
    port = free_port()
    preferences = {
        "marionette.port": port,
        "intl.accept_languages": "en-US",
        "network.dns.disabled": True,  # so it reaches no other host
        # A page that lives for seconds, with no GPU, is cheaper with few frames and processes.
        "layout.frame_rate": 10,
        "ui.prefersReducedMotion": 1,
        "dom.ipc.processPrelaunch.enabled": False,
        "javascript.options.ion": False,
    }
    lines = (f"user_pref({json.dumps(pair)[1:-1]});\n" for pair in preferences.items())
    (home / "user.js").write_text("".join(lines), "utf-8")
    with (
        _running([FIREFOX, "--headless", "--marionette", "--profile", home], home),
        eventually(lambda: socket.create_connection(("127.0.0.1", port), SECONDS), OSError) as link,
        link.makefile("rb") as answers,
    ):

        def receive():
            length = b""
            while (digit := answers.read(1)).isdigit():
                length += digit
            return json.loads(answers.read(int(length)))

        def send(command, **parameters):
            name = COMMANDS.get(command, command)
            message = json.dumps([0, 0, f"WebDriver:{name}", parameters]).encode()
            link.sendall(b"%d:%b" % (len(message), message))
            *_, error, result = receive()
            if error:
                raise RuntimeError(error)
            return result.get("value")

        receive()  # its greeting
        send("NewSession")
        yield Browser(send)


@contextmanager
def webkit(home):
    port = free_port()

    def request(path, parameters):
        link = http.client.HTTPConnection("127.0.0.1", port, timeout=SECONDS)
        if path.endswith("screenshot"):
            link.request("GET", path)
        else:
            link.request("POST", path, json.dumps(parameters).encode())
        with link.getresponse() as answer:
            value = json.load(answer)["value"]
        link.close()
        if answer.status != 200:
            raise RuntimeError(value)
        return value

    screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1400x900x24"]
    wanted = {"capabilities": {}}
    with _running([*screen, WEBKIT, f"--port={port}"], home):
        session = eventually(lambda: request("/session", wanted), ConnectionError)["sessionId"]
        yield Browser(lambda command, **given: request(f"/session/{session}/{command}", given))

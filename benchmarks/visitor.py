"""A visitor without a browser: it speaks Streamlit's protocol over the real websocket."""

from __future__ import annotations

import asyncio
import json
import math
import threading
import time
import zlib
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from typing import Any

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

TIMEOUT_SECONDS = 180
RECEIPT_BYTES = 16  # which ui/runtime/mount.py puts before a spec
# The key of the component that is each page's picture.
PICTURES = {
    "": "player-watch",
    "starts": "outcomes",
    "compare": "player-compare",
    "choose_k": "cm-partitions",
    "lessons": "lesson-player",
    "exercises": "answers",
}


@dataclass
class Screen:
    """What the last run of the page has drawn."""

    widgets: dict[str, str] = field(default_factory=dict)  # a label, key or "uploader" → its id
    folds: dict[str, str] = field(default_factory=dict)  # the closed ones, likewise
    links: dict[str, str] = field(default_factory=dict)  # a page → its script's hash
    components: dict[str, bytes] = field(default_factory=dict)  # a key → its packed spec
    alerts: list[str] = field(default_factory=list)
    timers: dict[str, float] = field(default_factory=dict)  # a fragment → its interval

    def note(self, delta: Any) -> None:
        element, fold = delta.new_element, delta.add_block.expandable
        if fold.label and not fold.expanded:
            self.folds[fold.label] = fold.id
        match element.WhichOneof("type"):
            case "button":
                self.widgets[element.button.label] = element.button.id
            case "file_uploader":
                self.widgets["uploader"] = element.file_uploader.id
            case "page_link":
                self.links[element.page_link.page] = element.page_link.page_script_hash
            case "bidi_component":
                component = element.bidi_component
                key = component.id.split("-", 2)[-1]
                self.widgets[key], self.components[key] = component.id, component.bytes
            case "alert":
                self.alerts.append(element.alert.body)
            case "exception":
                self.alerts.append("exception")

    def spec(self, key: str) -> dict[str, Any]:
        packed = self.components.get(key, b"")[RECEIPT_BYTES:]
        return json.loads(zlib.decompress(packed)) if packed else {}


class Visitor:
    def __init__(self, url: str, socket: ClientConnection, page: str, query: str) -> None:
        self.url, self.socket, self.page, self.query = url, socket, page, query
        self.session = self.script = ""
        self.screen = Screen()
        self.has_seen_progress = False
        self.stamp = 0  # of the last event

    @property
    def has_picture(self) -> bool:
        """Whether it shows the picture of the page that it means to be on. A player needs a run."""
        spec = self.screen.spec(PICTURES[self.page])
        return bool(spec) and all(run["steps"] for run in spec.get("runs", ()))

    async def run(self, widget: dict[str, Any] | None = None, fragment: str = "") -> float:
        """Run the page as a browser would, and return the seconds until it has finished."""
        message = BackMsg()
        state = message.rerun_script
        state.query_string, state.page_name = self.query, self.page
        state.page_script_hash = self.script  # without it, a rerun goes to the first page
        state.fragment_id, state.is_auto_rerun = fragment, bool(fragment)
        if widget:
            state.widget_states.widgets.add(**widget)
        start = time.perf_counter()
        await self.socket.send(message.SerializeToString())
        while True:
            answer = await self.receive()
            is_over = answer.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
            if answer.HasField("script_finished") and is_over:
                return time.perf_counter() - start

    async def receive(self) -> ForwardMsg:
        async with asyncio.timeout(TIMEOUT_SECONDS):
            answer = ForwardMsg.FromString(await self.socket.recv(decode=False))
        match answer.WhichOneof("type"):
            case "new_session":
                self.session = answer.new_session.initialize.session_id
            case "page_config_changed":  # the first thing in every run of a whole page
                self.screen = Screen()
            case "navigation":
                self.script = answer.navigation.page_script_hash
            case "page_info_changed":
                self.query = answer.page_info_changed.query_string
            case "auto_rerun" if answer.auto_rerun.interval < TIMEOUT_SECONDS:
                self.screen.timers[answer.auto_rerun.fragment_id] = answer.auto_rerun.interval
            case "delta":
                self.screen.note(answer.delta)
                self.has_seen_progress |= answer.delta.new_element.HasField("progress")
        return answer

    async def click(self, label: str) -> float:
        return await self.run({"id": self.screen.widgets[label], "trigger_value": True})

    async def send(self, key: str, event: Any, kind: str = "") -> float:
        """An event of a component, as ui/runtime/mount.js sends it."""
        self.stamp = max(self.stamp + 1, int(1000 * time.time()))
        events = json.dumps({"events": {kind: [self.stamp, event]}})
        return await self.run({"id": self.screen.widgets[key], "json_value": events})

    async def new_start(self) -> float:
        """Press the player's button."""
        key = PICTURES[self.page]
        seed = self.screen.spec(key)["restart"]["seed"] + 1
        return await self.send(key, {"kind": "restart", "seed": seed}, "restart")

    async def unfold(self, label: str) -> None:
        await self.run({"id": self.screen.folds[label], "bool_value": True})

    async def turn_to(self, page: str) -> None:
        self.page, self.script = page, self.screen.links[page]
        await self.run()

    async def poll(self) -> None:
        """As the browser's timers do, once."""
        screen = self.screen
        await asyncio.sleep(min(screen.timers.values()))
        for fragment in list(screen.timers):
            if screen is self.screen:
                await self.run(fragment=fragment)

    async def wait_for_jobs(self, until: float = math.inf) -> None:
        while self.screen.timers and time.monotonic() < until:
            await self.poll()

    async def wait_for_picture(self) -> bool:
        while not self.has_picture and self.screen.timers:
            await self.poll()
        return self.has_picture

    async def download(self, label: str) -> bytes:
        """The file, which is empty if the page did not offer one."""
        await self.click(label)
        while True:
            keys = {key for key in self.screen.components if key.startswith("cm-unseen-file-")}
            for key in keys:
                file = await asyncio.to_thread(self._get, self.screen.spec(key)["file"])
                await self.send(key, key)
                return file
            if not self.screen.timers:
                return b""
            await self.poll()

    async def upload(self, name: str, content: bytes) -> float:
        request = {"request_id": "1", "file_names": [name], "session_id": self.session}
        await self.socket.send(BackMsg(file_urls_request=request).SerializeToString())  # type: ignore[arg-type]
        while not (answer := await self.receive()).HasField("file_urls_response"):
            pass
        [urls] = answer.file_urls_response.file_urls
        await asyncio.to_thread(self._put, urls.upload_url, name, content)
        file = {"name": name, "size": len(content), "file_id": urls.file_id, "file_urls": urls}
        state = {"file_uploader_state_value": {"uploaded_file_info": [file]}}
        return await self.run({"id": self.screen.widgets["uploader"], **state})

    def _get(self, path: str) -> bytes:
        with _http() as http:
            response = http.get(f"{self.url}/{path}")
            response.raise_for_status()
            return response.content

    def _put(self, path: str, name: str, content: bytes) -> None:
        with _http() as http:
            token = http.get(f"{self.url}/_stcore/health").cookies["_streamlit_xsrf"]
            files, headers = {"file": (name, content)}, {"X-Xsrftoken": str(token)}
            http.put(self.url + path, files=files, headers=headers).raise_for_status()


def _http() -> requests.Session:
    http = requests.Session()
    http.trust_env = False
    return http


@asynccontextmanager
async def arrive(url: str, link: str) -> AsyncIterator[Visitor]:
    """A connected visitor of a link such as ``starts?data=iris``. Nothing has run yet."""
    page, _, query = link.partition("?")
    address = f"{url.replace('http', 'ws', 1)}/_stcore/stream"
    options: dict[str, Any] = {"max_size": None, "proxy": None, "open_timeout": TIMEOUT_SECONDS}
    async with connect(address, subprotocols=["streamlit"], **options) as socket:  # type: ignore[list-item]
        yield Visitor(url, socket, page, query)


@contextmanager
def crowd(url: str, count: int, seconds: float) -> Iterator[list[float]]:
    """Visitors who each ask for a new start every so many seconds. Gives their waits so far."""
    waits: list[float] = []
    over, deadline = threading.Event(), time.monotonic() + 600

    async def student(number: int) -> None:
        await asyncio.sleep(seconds * number / count)
        async with arrive(url, f"?seed={1000 * number}") as visitor:
            await visitor.run()
            while not over.is_set() and time.monotonic() < deadline:
                waits.append(await visitor.new_start())
                await asyncio.sleep(seconds - waits[-1])

    async def everyone() -> None:
        await asyncio.gather(*map(student, range(count)))

    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(asyncio.run, everyone())
        try:
            while len(waits) < count and not running.done():
                time.sleep(0.1)
            yield waits
        finally:
            over.set()
        running.result()

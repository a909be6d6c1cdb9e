"""A visitor without a browser: it speaks Streamlit's protocol over the real websocket."""

from __future__ import annotations

import asyncio
import threading
import time
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager
from typing import Any

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

TIMEOUT_SECONDS = 120


class Visitor:
    def __init__(self, url: str, socket: ClientConnection, page: str, query: str) -> None:
        self.url, self.socket, self.page, self.query = url, socket, page, query
        self.session = self.script = ""
        self.widgets: dict[str, str] = {}  # a button's label, or a kind of widget → its id
        self.alerts: list[str] = []
        self.pictures = 0
        self.polled = ""  # the fragment that the page wants run again and again

    async def run(self, widget: dict[str, Any] | None = None, fragment: str = "") -> float:
        """Run the page as a browser would, and return the seconds until it has finished."""
        message = BackMsg()
        state = message.rerun_script
        state.query_string, state.page_name = self.query, self.page
        state.page_script_hash = self.script  # without it, a rerun goes to the first page
        state.fragment_id, state.is_auto_rerun = fragment, bool(fragment)
        self.polled = fragment
        if widget:
            state.widget_states.widgets.add(**widget)
        start = time.perf_counter()
        await self.socket.send(message.SerializeToString())
        while True:
            answer = await self.receive()
            if not answer.HasField("script_finished"):
                continue
            if answer.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                return time.perf_counter() - start
            self.polled = ""  # the whole page runs again, and says anew what it polls

    async def receive(self) -> ForwardMsg:
        async with asyncio.timeout(TIMEOUT_SECONDS):
            answer = ForwardMsg.FromString(await self.socket.recv(decode=False))
        match answer.WhichOneof("type"):
            case "new_session":
                self.session = answer.new_session.initialize.session_id
            case "navigation":
                self.script = answer.navigation.page_script_hash
            case "page_info_changed":
                self.query = answer.page_info_changed.query_string
            case "auto_rerun" if answer.auto_rerun.interval < TIMEOUT_SECONDS:
                self.polled = answer.auto_rerun.fragment_id
            case "delta":
                self._note(answer.delta.new_element)
        return answer

    def _note(self, element: Any) -> None:
        match element.WhichOneof("type"):
            case "button":
                self.widgets[element.button.label] = element.button.id
            case "file_uploader":
                self.widgets["uploader"] = element.file_uploader.id
            case "bidi_component":
                self.pictures += 1
            case "alert":
                self.alerts.append(element.alert.body)
            case "exception":
                self.alerts.append("exception")

    async def click(self, label: str) -> float:
        return await self.run({"id": self.widgets[label], "trigger_value": True})

    async def wait_for_jobs(self, until: float = float("inf")) -> None:
        while self.polled and time.monotonic() < until:
            await asyncio.sleep(0.5)
            await self.run(fragment=self.polled)

    async def upload(self, name: str, content: bytes) -> float:
        request = {"request_id": "1", "file_names": [name], "session_id": self.session}
        await self.socket.send(BackMsg(file_urls_request=request).SerializeToString())  # type: ignore[arg-type]
        while not (answer := await self.receive()).HasField("file_urls_response"):
            pass
        [urls] = answer.file_urls_response.file_urls
        await asyncio.to_thread(self._put, urls.upload_url, name, content)
        file = {"name": name, "size": len(content), "file_id": urls.file_id, "file_urls": urls}
        state = {"file_uploader_state_value": {"uploaded_file_info": [file]}}
        return await self.run({"id": self.widgets["uploader"], **state})

    def _put(self, path: str, name: str, content: bytes) -> None:
        with requests.Session() as http:
            http.trust_env = False
            token = http.get(f"{self.url}/_stcore/health").cookies["_streamlit_xsrf"]
            files, headers = {"file": (name, content)}, {"X-Xsrftoken": str(token)}
            http.put(self.url + path, files=files, headers=headers).raise_for_status()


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
                waits.append(await visitor.click("New start"))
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

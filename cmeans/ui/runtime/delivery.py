"""Download buttons. A file is made only when its button is pressed, and stays until it is fetched.

Streamlit's own button ties a file made on demand to no session, and then any visitor's click
sweeps it away.
"""

from __future__ import annotations

import secrets
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from mimetypes import guess_type
from typing import Any

import streamlit as st
from streamlit import runtime

from cmeans.text import Words
from cmeans.ui.runtime import session
from cmeans.ui.runtime.mount import mount
from cmeans.ui.runtime.widgets import button
from cmeans.view.specs.widgets import FollowSpec

KEPT_SECONDS = 120
QUIET_SECONDS = 0.4  # a file that takes longer is announced
_makers = ThreadPoolExecutor(8, "cmeans-download")


@dataclass
class Orders:
    """The files that this visitor has asked for, and the browser has not yet saved."""

    pressed: set[str] = field(default_factory=set)
    files: dict[str, Future[str]] = field(default_factory=dict)  # each gives its address


def download_button(label: str, file_name: str, make: Callable[[], bytes]) -> None:
    """The file is made from the run after the press, which knows the latest step."""
    mine = session.own(Orders)
    if file_name in mine.pressed:
        mine.pressed.remove(file_name)
        mine.files[secrets.token_hex(8)] = _makers.submit(lambda: _offer(make(), file_name))
    button(label, f"download-{file_name}", lambda: mine.pressed.add(file_name))


def _offer(content: bytes, file_name: str) -> str:
    """Serve a file for a while, under a session of its own that no page ever clears."""
    files: Any = runtime.get_instance().media_file_mgr
    holder = secrets.token_hex(8)
    kind = guess_type(file_name)[0] or "application/octet-stream"
    with session.as_session(holder):
        address = files.add(content, kind, holder, file_name, is_for_static_download=True)

    def withdraw() -> None:
        files.clear_session_refs(holder)
        files.remove_orphaned_files()  # the first call only marks a download
        files.remove_orphaned_files()

    timer = threading.Timer(KEPT_SECONDS, withdraw)
    timer.daemon = True
    timer.start()
    return address.lstrip("/")


def deliver(t: Words) -> None:
    """At the end of every page: have the browser save what was asked for, here or a page ago."""
    mine = session.own(Orders)
    mine.pressed.clear()
    for order, file in list(mine.files.items()):
        if not session.wait(file, QUIET_SECONDS):
            st.toast(t("shell.preparing"))
            session.wait(file)
        if file.exception() is not None:
            del mine.files[order]
        spec: FollowSpec = {"kind": "follow", "id": order, "file": file.result()}
        mount(spec, f"cm-unseen-file-{order}", lambda done: mine.files.pop(done, None))

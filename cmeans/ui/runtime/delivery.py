"""Download buttons. A file is made by a job when its button is pressed, and stays for a while.

Streamlit's own button ties a file made on demand to no session, and then any visitor's click
sweeps it away.
"""

from __future__ import annotations

import math
import secrets
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from mimetypes import guess_type
from typing import Any

import streamlit as st
from streamlit import runtime

from cmeans.text import InputError, Words
from cmeans.ui.runtime import jobs, pool, session
from cmeans.ui.runtime.mount import mount
from cmeans.ui.runtime.pool import Allowance, Cost, Waiter, Work
from cmeans.ui.runtime.widgets import button, refuse
from cmeans.view.export.progress import Progress
from cmeans.view.specs.widgets import FollowSpec

KEPT_SECONDS = 120
SIZE_PER_BYTE = 10  # writing a file is slow for the memory that it takes
Make = Callable[[Progress], bytes]


@dataclass
class Orders:
    """The files that this visitor has asked for, and the browser has not yet saved."""

    pressed: set[str] = field(default_factory=set)
    files: dict[str, Waiter[str]] = field(default_factory=dict)  # each gives its address


class _UnwantedError(Exception):
    """Half a file is of no use, so its job ends at once."""


def download_button(label: str, file_name: str, make: Make, needs: float = 0) -> None:
    """The file is made from the run after the press, which knows the latest step.

    `needs` is the most memory that `make` takes, in bytes.
    """

    def compute(work: Work[str]) -> str:
        def progress(share: float) -> None:
            work.report(None, share)
            if work.pause_or_stop():
                raise _UnwantedError

        try:
            return _offer(make(progress), file_name)
        except _UnwantedError:
            return ""

    mine = session.own(Orders)
    if file_name in mine.pressed:
        mine.pressed.remove(file_name)
        # A table's size is limited, so its file needs no time limit. And its visitor may well
        # turn to another app meanwhile.
        cost = Cost(SIZE_PER_BYTE * needs, needs, Allowance(math.inf), False, KEPT_SECONDS)
        mine.files[secrets.token_hex(8)] = waiter = pool.join(None, compute, cost)
        jobs.wait_a_moment(waiter)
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
    if mine.files:
        with st.container(key="cm-orders"):
            for order, waiter in list(mine.files.items()):
                _deliver(order, waiter, mine, t)


def _deliver(order: str, waiter: Waiter[str], mine: Orders, t: Words) -> None:
    job = jobs.look_at(order, waiter)
    if job.running:
        jobs.show(job, t, doing="preparing")
    elif job.value and not job.ended_by:
        spec: FollowSpec = {"kind": "follow", "id": order, "file": job.value}
        mount(spec, f"cm-unseen-file-{order}", lambda done: mine.files.pop(done, None))
    else:
        del mine.files[order]
        if isinstance(error := waiter.work.future.exception(), InputError):
            refuse(error, t)
        elif error is not None:
            raise error
        elif job.ended_by != "stopped":
            st.error(t(f"shell.no_file.{job.ended_by}"))

"""Download buttons. A file is made by a job when its button is pressed, and stays for a while.

A file with pictures takes three turns: a job says what to draw, the browser draws it, and a second
job packs the pictures.

Streamlit's own button ties a file made on demand to no session, and then any visitor's click
sweeps it away.
"""

from __future__ import annotations

import logging
import math
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from mimetypes import guess_type
from time import monotonic
from typing import Any

import streamlit as st
from streamlit import runtime

from cmeans.text import InputError, Message, Words
from cmeans.ui.capacity import pool
from cmeans.ui.capacity.pool import Allowance, Cost, Waiter, Work
from cmeans.ui.runtime import jobs, session
from cmeans.ui.runtime.mount import mount
from cmeans.ui.runtime.widgets import button, md
from cmeans.view.export.album import Album, Pictures
from cmeans.view.export.progress import Progress
from cmeans.view.specs.export import StudioEvent, StudioSpec
from cmeans.view.specs.widgets import FollowSpec

KEPT_SECONDS, FETCH_SECONDS = 120, 10
SIZE_PER_BYTE = 10  # writing a file is slow for the memory that it takes
PACKING_SECONDS = 1.5  # so long the page waits for a file, with the full bar of its pictures
ORDERS_AT_ONCE = 3  # of one visitor
Make = Callable[[Progress], bytes | Album]


@dataclass
class Served:
    address: str
    made_at: float
    followed_at: float = math.inf  # when the browser said that it had begun to fetch the file


_offers: dict[str, Served] = {}  # by the session that holds each


@dataclass
class OrderedFile:
    file_name: str
    waiter: Waiter[Served | Pictures | None]
    refusal: Message | None = None


@dataclass
class Orders:
    """The files that this visitor has asked for, and the browser has not yet saved."""

    requests: dict[str, Any] = field(default_factory=dict)  # by control, for this run to act on
    files: dict[str, OrderedFile] = field(default_factory=dict)


class _UnwantedError(Exception):
    """Half a file is of no use, so its job ends at once."""


def request(control: str, details: object = True) -> None:
    """Note a press. The file is made from the run after it, which knows the latest settings."""
    session.own(Orders).requests[control] = details


def take_request(control: str) -> Any:
    return session.own(Orders).requests.pop(control, None)


def download_button(label: str, file_name: str, make: Make, needs: float = 0) -> None:
    if take_request(file_name):
        order(file_name, make, needs)
    button(label, f"download-{file_name}", lambda: request(file_name))


def order(file_name: str, make: Make, needs: float = 0) -> None:
    """Have a file made and saved. `needs` is the most memory that `make` takes, in bytes."""
    files = session.own(Orders).files
    # Pictures wait in memory for the rest of their file, so one visitor cannot pile them up.
    drawn = [key for key, one in files.items() if isinstance(one.waiter.work.value, Pictures)]
    for key in drawn[: max(len(drawn) + 1 - ORDERS_AT_ONCE, 0)]:
        _refuse(files[key], Message("export.too_many", limit=ORDERS_AT_ONCE))
    files[secrets.token_hex(8)] = ordered = OrderedFile(file_name, _job(file_name, make, needs))
    session.wait(ordered.waiter.work.future, jobs.PATIENCE_SECONDS)


def _job(file_name: str, make: Make, needs: float) -> Waiter[Served | Pictures | None]:
    def compute(work: Work[Served | Pictures | None]) -> Served | Pictures | None:
        def progress(share: float) -> None:
            work.report(None, share)
            if work.pause_or_stop():
                raise _UnwantedError

        try:
            made = make(progress)
        except _UnwantedError:
            return None
        return Pictures(made) if isinstance(made, Album) else _offer(made, file_name)

    # A table's size is limited, so its file needs no time limit. And its visitor may well turn to
    # another app meanwhile.
    cost = Cost(SIZE_PER_BYTE * needs, needs, Allowance(math.inf), abandoned_seconds=KEPT_SECONDS)
    return pool.join(None, compute, cost)


def _offer(content: bytes, file_name: str) -> Served:
    """Serve a file for a while, under a session of its own that no page ever clears."""
    holder = secrets.token_hex(8)
    kind = guess_type(file_name)[0] or "application/octet-stream"
    with session.as_session(holder):
        address = _files().add(content, kind, holder, file_name, is_for_static_download=True)
    _offers[holder] = offer = Served(address.lstrip("/"), monotonic())
    return offer


def _files() -> Any:
    return runtime.get_instance().media_file_mgr


def withdraw_old() -> bool:
    return _withdraw(lambda offer: offer.made_at + KEPT_SECONDS)


def withdraw_saved(_short: int = 0) -> bool:
    """When memory is short. A transfer that has begun goes on. Returns whether there were any."""
    return _withdraw(lambda offer: offer.followed_at + FETCH_SECONDS)


def _withdraw(due: Callable[[Served], float]) -> bool:
    holders = [holder for holder, offer in _offers.copy().items() if due(offer) < monotonic()]
    for holder in holders:
        _offers.pop(holder, None)
        _files().clear_session_refs(holder)
    for _ in range(2 * bool(holders)):  # the first call only marks a download
        _files().remove_orphaned_files()
    return bool(holders)


def deliver(t: Words) -> None:
    """At the end of every page: have the browser save what was asked for, here or a page ago."""
    mine = session.own(Orders)
    mine.requests.clear()
    if mine.files:
        with st.container(key="cm-orders"):
            for key in list(mine.files):
                _deliver(key, mine, t)


def _deliver(key: str, mine: Orders, t: Words) -> None:
    ordered = mine.files[key]
    name, pictures = ordered.file_name, ordered.waiter.work.value
    if isinstance(pictures, Pictures) and pictures.are_whole:
        album, needs = pictures.album, pictures.album.needs + 4 * pictures.size
        ordered.waiter = _job(name, partial(album.pack, pictures.files), needs)
        session.wait(ordered.waiter.work.future, PACKING_SECONDS)
    job = jobs.look_at(key, ordered.waiter)

    def forget() -> None:
        mine.files.pop(key, None)

    if job.running:
        jobs.show(job, t, doing=t("shell.job.preparing", name=name))
    elif isinstance(job.value, Pictures):
        _studio(key, ordered, job.value, forget, t)
    elif (offer := job.value) is not None:

        def followed(_: str) -> None:
            offer.followed_at = monotonic()
            forget()

        spec: FollowSpec = {"kind": "follow", "id": key, "file": offer.address}
        mount(spec, f"cm-unseen-file-{key}", followed)
    elif job.ended_by == "stopped":
        forget()
    else:
        why = t.show(ordered.refusal) if ordered.refusal else _why_not(ordered.waiter, t)
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            st.error(md(t("shell.no_file.refused", name=name, why=why)))
            button(t("shell.close"), f"close-{key}", forget)


def _studio(
    key: str, ordered: OrderedFile, pictures: Pictures, forget: Callable[[], None], t: Words
) -> None:
    """Have the browser draw the pictures, and take them in."""

    def heard(event: StudioEvent) -> None:
        try:
            if event["kind"] == "pictures":
                pictures.add(event["first"], event["pictures"])
            elif event["kind"] == "stopped":
                forget()
            else:
                raise InputError("export.ui.failed")
        except InputError as error:
            _refuse(ordered, error.message)

    album, received = pictures.album, len(pictures.files)
    spec: StudioSpec = {
        "kind": "studio",
        "id": key,
        "subjects": [] if received else album.subjects,  # by then the browser has them
        "scale": album.scale,
        "count": album.count,
        "received": received,
        "doing": t("export.drawing", name=ordered.file_name),
        "stop": t("shell.job.stop"),
    }
    mount(spec, f"studio-{key}", heard)


def _refuse(ordered: OrderedFile, why: Message) -> None:
    ordered.refusal, ordered.waiter.work.value = why, None


def _why_not(waiter: Waiter[Any], t: Words) -> str:
    if isinstance(error := waiter.work.future.exception(), InputError):
        return t.show(error.message)
    if error is not None:
        logging.getLogger(__name__).error("A download failed", exc_info=error)
        return t("shell.failed")
    return t("shell.no_file.dropped")

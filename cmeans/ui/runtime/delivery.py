"""Download buttons. A file is made by a job when its button is pressed, and stays for a while.

Streamlit's own button ties a file made on demand to no session, and then any visitor's click
sweeps it away.
"""

from __future__ import annotations

import logging
import math
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from mimetypes import guess_type
from time import monotonic
from typing import Any

import streamlit as st
from streamlit import runtime

from cmeans.text import InputError, Words
from cmeans.ui.capacity import pool
from cmeans.ui.capacity.pool import Allowance, Cost, Waiter, Work
from cmeans.ui.runtime import jobs, session
from cmeans.ui.runtime.mount import mount
from cmeans.ui.runtime.widgets import button, md
from cmeans.view.export.progress import Progress
from cmeans.view.specs.widgets import FollowSpec

KEPT_SECONDS, FETCH_SECONDS = 120, 10
SIZE_PER_BYTE = 10  # writing a file is slow for the memory that it takes
Make = Callable[[Progress], bytes]


@dataclass
class Offer:
    address: str
    made_at: float
    followed_at: float = math.inf  # when the browser said that it had begun to fetch the file


_offers: dict[str, Offer] = {}  # by the session that holds each


@dataclass(frozen=True)
class OrderedFile:
    file_name: str
    waiter: Waiter[Offer | None]


@dataclass
class Orders:
    """The files that this visitor has asked for, and the browser has not yet saved."""

    pressed: set[str] = field(default_factory=set)
    files: dict[str, OrderedFile] = field(default_factory=dict)


class _UnwantedError(Exception):
    """Half a file is of no use, so its job ends at once."""


def download_button(label: str, file_name: str, make: Make, needs: float = 0) -> None:
    """The file is made from the run after the press, which knows the latest step.

    `needs` is the most memory that `make` takes, in bytes.
    """

    def compute(work: Work[Offer | None]) -> Offer | None:
        def progress(share: float) -> None:
            work.report(None, share)
            if work.pause_or_stop():
                raise _UnwantedError

        try:
            return _offer(make(progress), file_name)
        except _UnwantedError:
            return None

    mine = session.own(Orders)
    if file_name in mine.pressed:
        mine.pressed.remove(file_name)
        # A table's size is limited, so its file needs no time limit. And its visitor may well
        # turn to another app meanwhile.
        cost = Cost(
            SIZE_PER_BYTE * needs, needs, Allowance(math.inf), abandoned_seconds=KEPT_SECONDS
        )
        waiter = pool.join(None, compute, cost)
        mine.files[secrets.token_hex(8)] = OrderedFile(file_name, waiter)
        session.wait(waiter.work.future, jobs.PATIENCE_SECONDS)
    button(label, f"download-{file_name}", lambda: mine.pressed.add(file_name))


def _offer(content: bytes, file_name: str) -> Offer:
    """Serve a file for a while, under a session of its own that no page ever clears."""
    holder = secrets.token_hex(8)
    kind = guess_type(file_name)[0] or "application/octet-stream"
    with session.as_session(holder):
        address = _files().add(content, kind, holder, file_name, is_for_static_download=True)
    _offers[holder] = offer = Offer(address.lstrip("/"), monotonic())
    return offer


def _files() -> Any:
    return runtime.get_instance().media_file_mgr


def withdraw_old() -> bool:
    return _withdraw(lambda offer: offer.made_at + KEPT_SECONDS)


def withdraw_saved(_short: int = 0) -> bool:
    """When memory is short. A transfer that has begun goes on. Returns whether there were any."""
    return _withdraw(lambda offer: offer.followed_at + FETCH_SECONDS)


def _withdraw(due: Callable[[Offer], float]) -> bool:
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
    mine.pressed.clear()
    if mine.files:
        with st.container(key="cm-orders"):
            for order in list(mine.files):
                _deliver(order, mine, t)


def _deliver(order: str, mine: Orders, t: Words) -> None:
    name, waiter = mine.files[order].file_name, mine.files[order].waiter
    job = jobs.look_at(order, waiter)
    if job.running:
        jobs.show(job, t, doing=t("shell.job.preparing", name=name))
    elif (offer := job.value) is not None:

        def followed(_: str) -> None:
            offer.followed_at = monotonic()
            mine.files.pop(order, None)

        spec: FollowSpec = {"kind": "follow", "id": order, "file": offer.address}
        mount(spec, f"cm-unseen-file-{order}", followed)
    elif job.ended_by == "stopped":
        del mine.files[order]
    else:
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            st.error(md(t("shell.no_file.refused", name=name, why=_why_not(waiter, t))))
            button(t("shell.close"), f"close-{order}", lambda: mine.files.pop(order, None))


def _why_not(waiter: Waiter[Any], t: Words) -> str:
    if isinstance(error := waiter.work.future.exception(), InputError):
        return t.show(error.message)
    if error is not None:
        logging.getLogger(__name__).error("A download failed", exc_info=error)
        return t("shell.failed")
    return t("shell.no_file.dropped")

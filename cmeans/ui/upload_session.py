"""This visitor's upload, and the callbacks that change it. A change that fails changes nothing."""

from __future__ import annotations

import gc
import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import pyarrow as pa
import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.typing import UploadedFile

from cmeans.data.reading.sizes import MB
from cmeans.limits import limits
from cmeans.text import InputError, Message
from cmeans.ui import state
from cmeans.ui.upload_store import SWEEP_SECONDS, Owner, Store, Upload

# What an answer makes meaningless: row 5 of one sheet is nothing to another.
_RESETS = {
    "sheet": ("samples", "first_row", "header", "last_row", "decimal", "totals"),
    "samples": ("first_row", "header", "last_row"),
    "first_row": ("header", "last_row"),
}
_store = Store()
# Streamlit's server would otherwise pass a file above 1 MB through the disk.
MultiPartParser.spool_max_size = (limits().max_file_mb + 1) * MB


@dataclass
class Desk:
    """What the session itself holds, which is none of the data."""

    owner: Owner
    expects_table: bool  # then the page must explain why there is none
    problems: dict[str, Message] = field(default_factory=dict)  # by the control that caused it
    # These two stand in widgets' keys, so that each file and each table gets fresh widgets.
    file_id: str = ""
    tables: int = 0
    lock: threading.RLock = field(default_factory=threading.RLock)


@cache
def _begin_sweeping() -> None:
    def sweep() -> None:
        while True:
            time.sleep(SWEEP_SECONDS)
            if _store.sweep():
                time.sleep(1)  # for the sessions to close
                gc.collect()
                pa.default_memory_pool().release_unused()

    threading.Thread(target=sweep, name="cmeans-uploads", daemon=True).start()


def desk() -> Desk:
    session = st.session_state
    if "upload" not in session:
        # Whoever picks the upload from the menu has changed the experiment; a link has not.
        session["upload"] = Desk(_owner(), expects_table="player_request" not in session)
    return session["upload"]


def _owner() -> Owner:
    context = get_script_run_ctx()
    if context is None or not runtime.exists():
        return Owner(lambda: True, lambda: None)
    server: Any = runtime.get_instance()
    session_id = context.session_id

    def close() -> None:
        """Streamlit ends a disconnected session only when another visitor comes or goes."""
        if not server.is_active_session(session_id):
            server.close_session(session_id)

    return Owner(
        lambda: server.is_active_session(session_id),
        lambda: server.stopped.get_loop().call_soon_threadsafe(close),
    )


def current() -> Upload | None:
    mine = desk()
    with mine.lock:  # a click during a long read starts a second run, which waits here
        return _store.get(mine.owner)


@contextmanager
def _attempt(control: str) -> Iterator[Desk]:
    state.keep()
    mine = desk()
    with mine.lock:
        mine.problems = {}
        try:
            yield mine
        except InputError as error:
            mine.problems[control] = error.message
        except Exception:  # callbacks run before the page's own safety net is up
            logging.getLogger(__name__).exception("An upload failed")
            mine.problems[control] = Message("shell.failed")


def take_file(key: str) -> None:
    file, mine = st.session_state.get(key), desk()
    # A click during a long read calls this again, with the same file or with its tombstone.
    if not isinstance(file, UploadedFile) or file.file_id == mine.file_id:
        state.keep()
        return
    with _attempt("file"):
        mine.file_id = file.file_id
        # Streamlit would keep its own copy, outside the budget, for as long as the session lives.
        context: Any = get_script_run_ctx()
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)
        _take(mine, file.name, file.getvalue())


def take_text(key: str) -> None:
    with _attempt("file") as mine:
        _take(mine, Message("upload.pasted"), st.session_state[key].encode(errors="replace"))


def _take(mine: Desk, title: str, raw: bytes) -> None:
    _store.check_room(mine.owner, len(raw))
    before, upload = _store.get(mine.owner), Upload.of(title, raw)
    _store.put(mine.owner, upload)
    mine.expects_table, mine.tables = True, mine.tables + 1
    _begin_sweeping()
    if before is not None:  # the first file keeps all settings, since a link may be made for it
        _forget_space()


def reread(key: str | None, value: Any = None) -> None:
    """Overrule one of the reader's decisions, or with no key, take all of them back."""
    with _attempt("reading") as mine:
        if before := _store.get(mine.owner):
            dropped = _RESETS.get(key, ()) if key else before.overrides
            overrides = {name: one for name, one in before.overrides.items() if name not in dropped}
            upload = Upload.of(
                before.title, before.raw, **overrides | ({key: value} if key else {})
            )
            if upload.table.kinds == before.table.kinds:
                upload = replace(upload, choices=before.choices)
            _revise(mine, before, upload)


def choose(key: str, value: Any) -> None:
    """Set ``features``, ``label``, ``name`` or ``missing``. The class is never also a feature."""
    with _attempt("columns") as mine:
        if before := _store.get(mine.owner):
            choices = {"features": before.chosen("features"), **before.choices, key: value}
            if key == "label":
                choices["features"] = [name for name in choices["features"] if name != value]
            elif before.chosen("label") in choices["features"]:
                choices["label"] = None
            _revise(mine, before, replace(before, choices=choices))


def remove() -> None:
    with _attempt("file") as mine:
        _store.remove(mine.owner)
        mine.expects_table = False


def _revise(mine: Desk, before: Upload, after: Upload) -> None:
    _store.put(mine.owner, after)
    if before.chosen("features") != after.chosen("features"):
        _forget_space()


def _forget_space() -> None:
    """Placed centers and chosen axes belong to the features that they were made for."""
    state.change(
        lambda old: old if isinstance(old.init, str) else old.but(init="random"), axes=None
    )

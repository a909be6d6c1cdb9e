"""One visitor's session, and all that the app needs of Streamlit's run behind its public API.

Streamlit may end a run wherever `st.session_state` is touched. What `own` keeps is reached
without it, so a change is never left half made.
"""

from __future__ import annotations

import asyncio
import gc
import threading
import time
from collections.abc import Iterator
from concurrent import futures
from concurrent.futures import Future
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.scriptrunner_utils.script_run_context import (
    SCRIPT_RUN_CONTEXT_ATTR_NAME,
    ThreadState,
)

from cmeans.ui.capacity import door
from cmeans.ui.runtime.resending import Sent

T = TypeVar("T")
CHECK_SECONDS = 0.03  # how often `wait` looks whether the visitor has asked for another run


@dataclass
class _Session:
    parts: dict[type, Any] = field(default_factory=dict)
    was_closed: bool = False


_sessions: WeakValueDictionary[str, _Session] = WeakValueDictionary()
_is_closing = threading.Event()


def context() -> Any:
    """Streamlit's record of the run in progress."""
    return get_script_run_ctx()


def begin() -> None:
    """Call this first in every run. What `own` keeps lives as long as Streamlit's session."""
    run = context()
    _sessions[run.session_id] = st.session_state.setdefault("session", _Session())
    run.cached_message_hashes = own(Sent).begin_run(run.cached_message_hashes)


def own(kind: type[T]) -> T:
    """This visitor's one object of that class, made when it is first needed."""
    parts = _sessions[context().session_id].parts
    if kind not in parts:
        parts[kind] = kind()
    return parts[kind]


def is_present(session_id: str) -> bool:
    return not runtime.exists() or runtime.get_instance().is_active_session(session_id)


def close(session_id: str) -> None:
    """End the session of a visitor who has left. Streamlit would keep it for minutes."""
    if runtime.exists():
        _loop().call_soon_threadsafe(_close_if_gone, session_id)
        _is_closing.set()


def _close_if_gone(session_id: str) -> None:
    if not is_present(session_id):
        runtime.get_instance().close_session(session_id)


def _loop() -> asyncio.AbstractEventLoop:
    server: Any = runtime.get_instance()
    return server.stopped.get_loop()


def close_those_who_left(_short: int = 0) -> bool:
    """Whether there were any. The address and the ticket bring back all that matters."""
    gone = {name: one for name, one in _sessions.copy().items() if not is_present(name)}
    gone = {name: one for name, one in gone.items() if not one.was_closed}
    for session_id, one in gone.items():
        one.was_closed = True
        close(session_id)
    return bool(gone)


def finish_closing() -> None:
    """Wait until the memory of the closed sessions is free."""
    if _is_closing.is_set():
        _is_closing.clear()
        futures.wait([asyncio.run_coroutine_threadsafe(asyncio.sleep(0), _loop())], 1)
        gc.collect()  # a session is full of cycles


def script() -> str:
    """Which page's elements are being drawn. Streamlit makes this part of a widget's identity."""
    return ThreadState.get().active_script_hash or ""


def on_every_page() -> AbstractContextManager[None]:
    """What is drawn in here stays in the browser, and can be used, while the page changes."""
    return context().run_with_active_hash(context().pages_manager.main_script_hash)


@contextmanager
def as_session(session_id: str) -> Iterator[None]:
    """Let a thread that runs no page count as this session, for the files that it adds."""
    thread = threading.current_thread()
    setattr(thread, SCRIPT_RUN_CONTEXT_ATTR_NAME, SimpleNamespace(session_id=session_id))
    try:
        yield
    finally:
        delattr(thread, SCRIPT_RUN_CONTEXT_ATTR_NAME)


def wait(future: Future[Any], seconds: float = float("inf"), every: float = CHECK_SECONDS) -> bool:
    """Whether the work ended in time. If the visitor asks for another run, this one ends."""
    deadline = time.monotonic() + seconds
    if seconds > 0 and not future.done():
        with door.outside():
            while not future.done() and (left := deadline - time.monotonic()) > 0:
                futures.wait([future], min(left, every))
                context().yield_check()
    return future.done()


def rerun() -> None:
    """Run the page again, unless the visitor has already asked for something newer."""
    context().yield_check()
    st.rerun()

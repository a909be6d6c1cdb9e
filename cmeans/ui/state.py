"""The visitor's settings. They live in the URL; the session only carries a change to it.

A widget's callback edits the session's copy of the query, and the run that follows writes it to
the URL. Any other run reads the URL. The browser's copy lags by one round trip, so reading it
after every callback would undo the first of two quick changes.
"""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from cmeans.experiment import Experiment, Query, from_query, is_run_param, to_query
from cmeans.experiment.params import spell
from cmeans.text import Message

LINK_CHARACTERS = 6_000  # common proxies refuse a request line above 8 kB
MOST_HELD = 12
HELD = "held-"


def read() -> dict[str, str]:
    """This run's query. Call it once, before anything is drawn."""
    session = st.session_state
    if session.get("query_changed"):
        write(session["query"])
        return session["query"]
    query, held = st.query_params.to_dict(), session.get("held", {})
    lost = [name for name, text in query.items() if text.startswith(HELD) and text not in held]
    query = {name: held.get(text, text) for name, text in query.items() if name not in lost}
    if query != session.get("query"):
        session["problems"] = [Message("link.too_large", name=name) for name in lost]
    session["query"] = query
    return query


def write(query: dict[str, str]) -> None:
    st.session_state["query"] = query
    shown = for_url(query)
    if shown != st.query_params.to_dict():
        st.query_params.from_dict(shown)
    st.session_state["query_changed"] = False


def for_url(query: Mapping[str, str]) -> dict[str, str]:
    """Values too long for a link stay in the session, and the URL holds their names."""
    shown = dict(query)
    while sum(map(len, shown.values())) > 1000 and len(urlencode(shown)) > LINK_CHARACTERS:
        name = max(shown, key=lambda candidate: len(shown[candidate]))
        if len(shown[name]) < 100:
            break
        token = HELD + hashlib.sha256(shown[name].encode()).hexdigest()[:12]
        others = [pair for pair in st.session_state.get("held", {}).items() if pair[0] != token]
        st.session_state["held"] = dict([*others[1 - MOST_HELD :], (token, shown[name])])
        shown[name] = token
    return shown


def merged(
    query: Mapping[str, str], experiment: Experiment | None, **options: Any
) -> dict[str, str]:
    """A query with another experiment and other options. None removes an option."""
    run = {} if experiment is None else to_query(experiment)
    kept = {name: text for name, text in query.items() if not (run and is_run_param(name))}
    kept.pop("step", None)
    kept |= {name: spell(value) for name, value in options.items()}
    return run | {name: text for name, text in kept.items() if options.get(name, "") is not None}


def change(edit: Callable[[Experiment], Experiment] | None = None, **options: Any) -> None:
    """For callbacks: edit the experiment, and set or remove options of the page."""
    session = st.session_state
    query = session.get("query", {})
    experiment = edit(from_query(Query(query))) if edit else None
    session["query"] = merged(query, experiment, **options)
    session["problems"] = []
    if edit:
        session["player_request"] = {}
    keep()


def keep() -> None:
    """For callbacks that change no setting."""
    st.session_state["query_changed"] = "query" in st.session_state


def visit(page: str, experiment: Experiment, *, autoplay: bool = False, **options: Any) -> None:
    """For callbacks: go to another page, with this experiment."""
    change(lambda _: experiment, **options)
    st.session_state["next_page"] = page
    ask_player(autoplay=autoplay)


def ask_player(**request: Any) -> None:
    """Have Watch's player take a ``mode``, or ``autoplay``, until the experiment changes."""
    st.session_state["player_request"] = request


def player_request() -> dict[str, Any]:
    return st.session_state.get("player_request", {})

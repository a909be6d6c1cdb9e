"""What every page has: its settings from the URL, its language, the navigation, a safety net."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from cmeans.experiment import Experiment, Query, from_query
from cmeans.experiment.params import Choice, Param
from cmeans.text import LANGUAGES, InputError, Words, words
from cmeans.ui import startup, state
from cmeans.ui.widgets import bound, md, refuse

PAGES = {
    "watch": "app.py",
    "starts": "pages/starts.py",
    "compare": "pages/compare.py",
    "choose_k": "pages/choose_k.py",
    "lessons": "pages/lessons.py",
    "exercises": "pages/exercises.py",
}
LANGUAGE_NAMES = {"en": "EN", "zh": "中文"}
ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">'
    '<circle cx="9" cy="22" r="7" fill="#0072b2"/><circle cx="24" cy="23" r="6" fill="#e08e00"/>'
    '<circle cx="17" cy="8" r="6" fill="#009e73"/></svg>'
)


@dataclass(frozen=True)
class Page:
    name: str
    t: Words
    query: Query
    experiment: Experiment
    notices: DeltaGenerator  # above the page's picture; writing here moves nothing else

    def option(self, name: str, param: Param, default: Any) -> Any:
        """A setting of this page, from the URL. `state.change(name=value)` sets it."""
        return self.query.get(name, param, default)

    def link(self, experiment: Experiment | None = None, **options: Any) -> dict[str, str]:
        """The query for a link to any page, with these settings or others."""
        return state.for_url(state.merged(self.query.given, experiment, **options))


@contextmanager
def page(name: str) -> Iterator[Page]:
    """Every page's script runs inside this, because a deep link does not pass through app.py."""
    startup.begin()
    if target := st.session_state.pop("next_page", None):
        st.switch_page(PAGES[target], query_params=state.for_url(st.session_state["query"]))
    query = Query(state.read())
    browser = "zh" if (st.context.locale or "").lower().startswith("zh") else "en"
    t = words(query.get("lang", Choice(LANGUAGES), browser))
    title = f"{t(f'shell.page.{name}')} · {t('shell.title')}"
    st.set_page_config(title, ICON, "wide", initial_sidebar_state=280)
    experiment = from_query(query)
    bar = st.container(
        horizontal=True, wrap=False, vertical_alignment="center", gap=None, key="cm-bar"
    )
    current = Page(name, t, query, experiment, st.container(key="cm-notices"))
    _navigation(bar, current)
    try:
        yield current
    except InputError as error:
        refuse(error, t)
    except Exception:
        logging.getLogger(__name__).exception("The page %s failed", name)
        st.error(t("shell.failed"))
    _report_problems(current)
    _rerun_on_reconnect()
    st.session_state.pop("unsent", None)  # see `bound`


@st.fragment(run_every="1d")
def _rerun_on_reconnect() -> None:
    """Streamlit reruns a page that reconnects only if the page has a timer, so this is one.

    Otherwise a restarted server would first hear of an open tab by a click, and lose that click.
    """


@cache
def _styles() -> str:
    sheets = sorted(Path(__file__).parent.glob("*.css"))
    return "<style>" + "".join(path.read_text("utf-8") for path in sheets) + "</style>"


def _navigation(bar: DeltaGenerator, current: Page) -> None:
    t, link = current.t, current.link()
    st.html(_styles())
    with bar:
        with st.container(horizontal=True, wrap=False, gap=None, key=f"cm-pages-{current.name}"):
            for name, script in PAGES.items():
                st.page_link(script, label=t(f"shell.page.{name}"), query_params=link)
        bound(
            st.segmented_control,
            "lang",
            t.lang,
            lambda lang: state.change(lang=lang),
            t("shell.language"),
            LANGUAGES,
            format_func=LANGUAGE_NAMES.get,
            required=True,
            label_visibility="collapsed",
        )


def _report_problems(current: Page) -> None:
    """Bad values leave the URL, and their messages stay until the next change."""
    problems = st.session_state.setdefault("problems", [])
    if found := current.query.problems:
        problems += [problem for problem in found if problem not in problems]
        bad = {problem.values["name"] for problem in found}
        state.write({name: text for name, text in current.query.given.items() if name not in bad})
    for problem in problems:
        current.notices.warning(md(current.t.show(problem)))

"""What every page has: its settings from the URL, its language, the navigation, a safety net."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from cmeans.experiment import Experiment, Query, from_query
from cmeans.experiment.params import Param
from cmeans.text import LANGUAGES, InputError, Message, Words
from cmeans.ui.capacity import door
from cmeans.ui.runtime import (
    controls,
    embedding,
    housekeeping,
    jobs,
    line,
    session,
    state,
    tab_data,
)
from cmeans.ui.runtime.delivery import deliver
from cmeans.ui.runtime.mount import mount
from cmeans.ui.runtime.tab import serve_tab
from cmeans.ui.runtime.widgets import choices, md, refuse
from cmeans.ui.serving import updates
from cmeans.view.palette import css_colors
from cmeans.view.specs.sidebar import BarSpec

PAGES = {
    "watch": "app.py",
    "starts": "pages/starts.py",
    "compare": "pages/compare.py",
    "choose_k": "pages/choose_k.py",
    "lessons": "pages/lessons.py",
    "exercises": "pages/exercises.py",
}
# What the sidebar holds, on the pages that have one.
SIDEBARS = dict.fromkeys(("watch", "starts", "compare"), "shell.sidebar") | {
    "choose_k": "settings.data"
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
    updates.follow(*PAGES.values())
    housekeeping.begin()
    session.begin()
    embedding.begin(name)
    line.tell_in(None)
    with door.inside(is_opening=jobs.begin() or not state.is_on(name)), _drawn(name) as current:
        yield current


@contextmanager
def _drawn(name: str) -> Iterator[Page]:
    state.arrive(name)
    controls.act()
    state.publish()
    query = Query(state.read())
    t = state.language(query)
    title = f"{t(f'shell.page.{name}')} · {t('shell.title')}"
    st.set_page_config(title, ICON, "wide", initial_sidebar_state=280)
    experiment = from_query(query)
    with session.on_every_page():
        st.html(_styles(name in SIDEBARS))
        if embedding.is_alone():
            mount({"kind": "exit", "label": t("shell.exit"), "params": embedding.PARAMS}, "cm-exit")
        else:
            _navigation(name, t, state.for_url(state.merged(query.given, None)))
        serve_tab(t, experiment)
    current = Page(name, t, query, experiment, st.container(key="cm-notices"))
    line.tell_in(current.notices, t("shell.job.in_line"))
    _follow_link()
    with _safety_net(t):
        yield current
    _report_problems(current)
    _rerun_on_reconnect()
    with _safety_net(t, current.notices):
        deliver(t)
    jobs.finish()
    if controls.finish():
        current.notices.error(t("shell.failed"))


@contextmanager
def sidebar() -> Iterator[None]:
    """The sidebar. Its controls stay, and lose no click, while the page changes."""
    with st.sidebar, session.on_every_page():
        yield


def link_to(name: str, label: str, query: dict[str, str]) -> None:
    """A link to another page, with settings of its own."""
    state.offer(name, query)
    st.page_link(PAGES[name], label=label, query_params=query)


@contextmanager
def _safety_net(t: Words, where: DeltaGenerator | None = None) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        refuse(error, t, where)
    except Exception:
        logging.getLogger(__name__).exception("A page failed")
        (where or st).error(t("shell.failed"))


def _follow_link() -> None:
    """Carry out `state.visit`, by having the browser click a hidden link.

    `st.switch_page` would first put the new settings into the address of the page that it leaves.
    """
    with st.container(key="cm-unseen-going"):
        if going := state.going():
            name, query, serial = going
            st.page_link(PAGES[name], label=f"go-{serial}", query_params=query)
            mount({"kind": "follow", "id": f"go-{serial}"}, f"go-{serial}")


@st.fragment(run_every="1d")
def _rerun_on_reconnect() -> None:
    """Streamlit reruns a page that reconnects only if the page has a timer, so this is one.

    Otherwise a restarted server would first hear of an open tab by a click, and lose that click.
    """


@cache
def _styles(has_sidebar: bool) -> str:
    sheets = sorted(Path(__file__).parent.rglob("*.css"))
    written = "".join(path.read_text("utf-8") for path in sheets)
    rules = " ".join(re.sub(r"(?s)/\*.*?\*/", "", written).split())  # every visit is sent them anew
    indent = "0px" if has_sidebar else "174px"  # the room for the app's name, before the links
    return f"<style>{rules}{css_colors()}:root{{--cm-indent:{indent}}}</style>"


def _navigation(current: str, t: Words, link: dict[str, str]) -> None:
    with st.container(horizontal=True, wrap=False, gap=None, key="cm-pages"):
        for name, script in PAGES.items():
            st.page_link(script, label=t(f"shell.page.{name}"), query_params=link)
    bar: BarSpec = {
        "kind": "bar",
        "title": t("shell.title"),
        "drawer": t(SIDEBARS[current]) if current in SIDEBARS else "",
        "label": t("shell.language"),
        "languages": LANGUAGE_NAMES,
        "chosen": t.lang,
    }
    choices(bar, "cm-bar", lang=(LANGUAGES, lambda lang: state.change(lang=lang)))


def _report_problems(current: Page) -> None:
    lost = state.lost() if tab_data.has_answered() else []
    found = [*current.query.problems, *(Message("link.too_large", name=name) for name in lost)]
    for problem in state.report(found):
        current.notices.warning(md(current.t.show(problem)))

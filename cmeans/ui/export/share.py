"""The link to what is on screen with its QR code, and the run as files and as code."""

from __future__ import annotations

import io
import ipaddress
import os
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import urlencode, urlsplit

import numpy as np
import streamlit as st

from cmeans.experiment import Experiment, Query, to_query
from cmeans.experiment.link import VERSION
from cmeans.limits import MB
from cmeans.ui.player.position import Position, spell_colors
from cmeans.ui.player.shown import Shown
from cmeans.ui.runtime import embedding, state
from cmeans.ui.runtime.delivery import download_button
from cmeans.ui.runtime.mount import mount
from cmeans.ui.shell import Page
from cmeans.view.describe import describe_with_data
from cmeans.view.export.offline import offline_page
from cmeans.view.export.progress import Progress
from cmeans.view.export.python_code import python_code
from cmeans.view.export.qr import QR_CHARACTERS, qr_code
from cmeans.view.markup import Html, tag
from cmeans.view.player.spec import ShownRun, player, section

FRAME_HEIGHT = 600  # pixels
OFFLINE_NEEDS = 80 * MB  # for Plotly.js as text, a few times over


def page_url(name: str) -> str:
    """Where others reach a page: below CMEANS_PUBLIC_URL, or else as this visitor did."""
    if public := os.environ.get("CMEANS_PUBLIC_URL"):
        return f"{public.rstrip('/')}/{'' if name == 'watch' else name}"
    return st.context.url or "http://localhost/"


def is_local(url: str) -> bool:
    host = urlsplit(url).hostname or "localhost"
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def without_settings(page: Page) -> Page:
    """The page with an empty query, for a link that holds nothing but its own options."""
    return replace(page, query=Query({}))


def address(page: Page, query: dict[str, str]) -> str:
    return f"{page_url(page.name)}?{urlencode({'v': VERSION, **query})}"


def link_box(page: Page, experiment: Experiment | None, **options: Any) -> None:
    """The link to this page, with `options` added to its settings, its QR code and its frame."""
    t = page.t
    query = page.link(experiment, **options)
    link = address(page, query)
    words = section(t.lang, "share.ui.")
    too_large = any(text.startswith(state.HELD) for text in query.values())
    offered = None if too_large else link
    needs_file = query.get("data") == "upload"
    can_embed = page.name in embedding.PAGES and not too_large and not needs_file
    snippet = _frame(page, query) if can_embed else None
    mount({"kind": "share", "link": offered, "snippet": snippet, "words": words}, "share")
    if needs_file:
        st.caption(t("share.no_file"))
    if too_large:
        st.warning(t("share.too_large", limit=state.LINK_CHARACTERS))
    elif is_local(link):
        st.caption(t("share.local"))
    elif len(link) > QR_CHARACTERS:
        st.caption(t("share.too_long_for_qr"))
    else:
        st.html(qr_code(link, t("share.qr")))


def _frame(page: Page, query: dict[str, str]) -> Html:
    """It names the language, since a frame has no switch for that."""
    source = address(page, query | {"lang": page.t.lang, "embed": "true"})
    look = {"width": "100%", "height": str(FRAME_HEIGHT), "style": "border:0"}
    return tag("iframe", src=source, title=page.t("shell.title"), allow="fullscreen", **look)


def share_panel(page: Page, shown: Shown, position: Position) -> None:
    t, dataset, experiment = page.t, shown.dataset, shown.experiment
    link_box(page, experiment, colors=spell_colors(shown.colors), **position.options)

    def offline_copy(progress: Progress) -> bytes:
        runs = [ShownRun(experiment, shown.history, colors=shown.colors)]
        pause = partial(progress, 0.5)
        spec = player(dataset, shown.projection, runs, t, step=position.step, pause_or_stop=pause)
        heading = describe_with_data(experiment, t, dataset.n)
        return offline_page({**spec, **position.options}, heading, to_query(experiment), t)

    def samples(_: Progress) -> bytes:
        buffer = io.BytesIO()
        np.save(buffer, dataset.X)
        return buffer.getvalue()

    code = python_code(experiment, dataset, t)
    with st.container(horizontal=True):
        download_button(t("share.html"), "cmeans-run.html", offline_copy, OFFLINE_NEEDS)
        if "samples.npy" in code:
            download_button(t("share.samples"), "samples.npy", samples, 2 * dataset.X.nbytes)
    st.caption(t("share.code"))
    st.code(code, wrap_lines=True)

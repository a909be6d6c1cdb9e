"""The link to what is on screen, with its QR code and the snippet that embeds it."""

from __future__ import annotations

import ipaddress
import os
from dataclasses import replace
from typing import Any
from urllib.parse import urlencode, urlsplit

import streamlit as st

from cmeans.experiment import Experiment, Query
from cmeans.experiment.link import VERSION
from cmeans.ui.runtime import embedding, state
from cmeans.ui.runtime.mount import mount
from cmeans.ui.shell import Page
from cmeans.view.export.qr import QR_CHARACTERS, qr_code
from cmeans.view.markup import Html, tag
from cmeans.view.player.spec import section

FRAME_HEIGHT = 600  # pixels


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


def shared_query(page: Page, experiment: Experiment | None, **options: Any) -> dict[str, str]:
    """The names of clusters may be private, so only the page that shows them passes them on."""
    unused = {} if page.name == "watch" else dict.fromkeys(state.NAMING)
    return page.link(experiment, **unused, **options)


def link_box(page: Page, experiment: Experiment | None, **options: Any) -> None:
    """The link to this page, with `options` added to its settings, its QR code and its frame."""
    t = page.t
    query = shared_query(page, experiment, **options)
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

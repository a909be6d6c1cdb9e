"""Opens the app in the host's browser, which Streamlit does for a script but not for `st.App`."""

from __future__ import annotations

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from streamlit import cli_util, config
from streamlit.web.server import server_util


@asynccontextmanager
async def open_browser(_app: st.App) -> AsyncIterator[None]:
    if not st.get_option("server.headless"):
        named = config.is_manually_set("browser.serverAddress")
        host = st.get_option("browser.serverAddress" if named else "server.address")
        cli_util.open_browser(
            server_util.get_url(server_util.get_display_address(host or "localhost"))
        )
    yield

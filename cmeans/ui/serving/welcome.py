"""Opens the app in the host's browser, which Streamlit does for a script but not for `st.App`."""

from __future__ import annotations

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from streamlit import App, cli_util, config
from streamlit.web.server import server_util


@asynccontextmanager
async def open_browser(_app: App) -> AsyncIterator[None]:
    if not config.get_option("server.headless"):
        named = config.is_manually_set("browser.serverAddress")
        host = config.get_option("browser.serverAddress" if named else "server.address")
        cli_util.open_browser(
            server_util.get_url(server_util.get_display_address(host or "localhost"))
        )
    yield

"""The server around the pages, which the ``cmeans`` command runs.

``streamlit run app.py`` serves the same pages without it, so no page may depend on what is here.
"""

from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware
from starlette.routing import BaseRoute

from cmeans.ui.serving import previews
from cmeans.ui.serving.arrivals import NewcomersWaitOutside, UploadsWaitOutside
from cmeans.ui.serving.files import StaticFiles
from cmeans.ui.serving.welcome import open_browser
from cmeans.ui.shell import PAGES

# Streamlit does not add --server.baseUrlPath to these, so every path begins with ROOT.
ROOT = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/") + "/"

# They are tried before Streamlit's own.
ROUTES: list[BaseRoute] = [previews.route(ROOT)]

# A request passes through these from the top, and then reaches the routes.
MIDDLEWARE = [
    Middleware(StaticFiles, root=ROOT, pages=PAGES.values()),
    Middleware(NewcomersWaitOutside),
    Middleware(UploadsWaitOutside),
]

app = st.App(
    Path(__file__).with_name("app.py"), routes=ROUTES, middleware=MIDDLEWARE, lifespan=open_browser
)

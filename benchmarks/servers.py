"""The peers' server, with the product's own configuration."""

import sys
from contextlib import AbstractContextManager

from tests.browser.driver import ROOT, Server, serve


def serve_peers() -> AbstractContextManager[Server]:
    # Streamlit reads .streamlit/config.toml from the working folder, which is the project's.
    command = [sys.executable, "-m", "streamlit", "run", str(ROOT / "benchmarks/peers/app.py")]
    return serve(command=command)

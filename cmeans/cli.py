"""The ``cmeans`` command. Flags that it does not know go to ``streamlit run``."""

from __future__ import annotations

import argparse
import os
import signal
import socket
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import urlsplit

from cmeans.limits import limits

NO_NETWORK = (
    "this computer seems to be on no network; join the class's network, "
    "or give its address there as --public-url http://ADDRESS:8501"
)


def server_script() -> Path:
    """A wheel carries the pages and their configuration in site/; a checkout has them on top."""
    package = Path(__file__).resolve().parent
    installed = package / "site" / "serve.py"
    return installed if installed.exists() else package.parent / "serve.py"


def network_address() -> str:
    """This machine's address on its network. Choosing a route sends no packet."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(("192.0.2.1", 9))  # reserved for documentation
        return str(probe.getsockname()[0])


def plan(arguments: Sequence[str], environment: Mapping[str, str]) -> tuple[list[str], str | None]:
    """Streamlit's flags, and the address that shared links get, if it is not the visitor's own."""
    parser = argparse.ArgumentParser("cmeans", description=__doc__, allow_abbrev=False)
    parser.add_argument("--classroom", action="store_true", help="serve the local network")
    parser.add_argument("--public-url", help="the address that links and QR codes point to")
    parser.add_argument("--server.port", dest="port", help="8501 unless given")
    parser.add_argument("--server.baseUrlPath", dest="path", help="a prefix for every page")
    own, rest = parser.parse_known_args(arguments)
    port = own.port or environment.get("STREAMLIT_SERVER_PORT")
    path = own.path or environment.get("STREAMLIT_SERVER_BASE_URL_PATH")
    public = own.public_url or environment.get("CMEANS_PUBLIC_URL")
    flags = [f"--server.maxUploadSize={limits().max_file_mb}"]
    if own.classroom:
        port = port or "8501"  # Streamlit would move on from a busy default port, but links not
        try:
            address = network_address()
        except OSError:
            # A network with no way out has no default route, and serves a class all the same.
            address = urlsplit(public or "").hostname or parser.error(NO_NETWORK)
        flags += ["--server.address=0.0.0.0", f"--browser.serverAddress={address}"]
        public = public or f"http://{address}:{port}/{(path or '').strip('/')}"
    flags += [f"--server.port={port}"] if port else []
    flags += [f"--server.baseUrlPath={path}"] if path else []
    return [*flags, *rest], public


def main() -> None:
    flags, public = plan(sys.argv[1:], os.environ)
    if public:
        os.environ["CMEANS_PUBLIC_URL"] = public

    from streamlit.web import cli

    from cmeans.ui.runtime import startup
    from cmeans.ui.serving import updates

    updates.restarts = False  # the host chooses when, because a restart loses every upload
    print("Loading the kernels; the first start compiles them, which takes a minute.", flush=True)
    startup.prepare()
    # The server raises the signal again once it has stopped, which would leave temporary files.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: sys.exit())
    cli.main(["run", str(server_script()), *flags], prog_name="streamlit")


if __name__ == "__main__":
    main()

"""Starts the server again when its code changes on disk, as it does with a push to Community Cloud.

Streamlit reads a page's script anew from time to time, while Python keeps the modules that it has
imported. A new script would so meet old modules. Streamlit's file watcher is no cure: it is too
slow for a class, and it sees nothing while no visitor is there.
"""

from __future__ import annotations

import functools
import logging
import os
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from streamlit import config, runtime

import cmeans

POLL_SECONDS = 1.0
SUFFIXES = {".py", ".js", ".css", ".toml", ".json"}
restarts = os.name == "posix"  # elsewhere a process cannot take the place of another


@functools.cache
def follow(*pages: str) -> None:
    """Call this in every run, with the pages' scripts. Only the first call does anything."""
    if config._server_mode is None:  # the page runs in a test, with no server
        return
    server = runtime.get_instance()
    scripts = [Path(server._main_script_path).parent / page for page in pages]
    # This process keeps the scripts that belong to its modules.
    server._script_cache.clear = lambda: None  # type: ignore[method-assign]
    for script in scripts:
        server._script_cache.get_bytecode(str(script))
    if restarts:
        watch = functools.partial(_restart_on_change, scripts, _stamps(scripts))
        threading.Thread(target=watch, name="cmeans-updates", daemon=True).start()


def _stamps(scripts: list[Path]) -> dict[Path, int] | None:
    """When each file was written, or None while files come and go."""
    package = Path(cmeans.__file__).parent
    try:
        sources = [path for path in package.rglob("*") if path.suffix in SUFFIXES]
        return {path: path.stat().st_mtime_ns for path in sources + scripts if path.exists()}
    except OSError:
        return None


def _restart_on_change(scripts: list[Path], running: dict[Path, int] | None) -> None:
    latest = running
    while True:
        time.sleep(POLL_SECONDS)
        before, latest = latest, _stamps(scripts)
        if latest and latest == before != running:  # changed, and now at rest
            _restart()


def _restart() -> None:
    logging.getLogger(__name__).warning("The code has changed, so the server starts again.")
    # Streamlit's socket would outlive this program, and keep the port from the next.
    for descriptor in {int(path.name) for path in Path("/dev/fd").iterdir()} - {0, 1, 2}:
        with suppress(OSError):  # it was closed meanwhile
            os.set_inheritable(descriptor, False)
    os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])

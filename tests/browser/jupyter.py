"""A real JupyterLab on loopback, which keeps its files in one folder and asks nobody for news."""

import json
import os
import secrets
import subprocess
import sys
import time
from contextlib import contextmanager

import nbformat

from tests.browser.driver import ROOT, free_port

FOLDERS = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")


def write_notebook(path, *cells):
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    cells = [nbformat.v4.new_code_cell(cell) for cell in cells]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), path)


@contextmanager
def jupyter_lab(folder):
    """Gives a function from a notebook's name to the address of its page."""
    port, token, own = free_port(), secrets.token_hex(16), folder / ".jupyter"
    config = {
        "ServerApp": {
            "ip": "127.0.0.1",
            "port": port,
            "root_dir": str(folder),
            "allow_root": True,
            "terminals_enabled": False,
            "jpserver_extensions": {"jupyterlab": True, "jupyter_lsp": False},
        },
        "IdentityProvider": {"token": token},
        "LabApp": {
            "open_browser": False,
            "news_url": None,
            "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
            "extension_manager": "readonly",
            "expose_app_in_browser": True,
        },
    }
    news = own / "lab/user-settings/@jupyterlab/apputils-extension"
    news.mkdir(parents=True)
    (news / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
    (own / "config.json").write_text(json.dumps(config))
    environment = os.environ | dict.fromkeys(FOLDERS, str(own)) | {"PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-m", "jupyterlab", f"--config={own / 'config.json'}"]
    with (log := own / "log").open("wb") as output:
        process = subprocess.Popen(command, env=environment, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + 120
        while b"is running at" not in log.read_bytes():
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield lambda name: f"http://127.0.0.1:{port}/lab/tree/{name}?token={token}"
    finally:
        process.terminate()  # it ends its kernels first
        process.wait(30)


def command(page, name, **arguments):
    page.evaluate(
        "async ([name, given]) => void await jupyterapp.commands.execute(name, given)",
        [name, arguments],
    )


def wait_for_kernel(page):
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
    )

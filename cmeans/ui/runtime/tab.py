"""The server's side of tab.js, which every page carries."""

from __future__ import annotations

import gzip
import hashlib
import tempfile
from pathlib import Path

import streamlit as st
from streamlit.components.v1 import declare_component

from cmeans.data.reading.sizes import MB
from cmeans.experiment import Experiment
from cmeans.limits import limits
from cmeans.text import Words
from cmeans.ui.runtime import keeping, session, state
from cmeans.ui.runtime.mount import draw
from cmeans.ui.upload import actions as upload_session
from cmeans.view import bundle
from cmeans.view.specs.widgets import TabEvent, TabSpec


@st.cache_resource(show_spinner=False, validate=lambda served: served[0].exists())
def _served() -> tuple[Path, str, object]:
    """The script that draws: its file, its address, and the folder that must stay alive."""
    script = bundle.script().encode()
    folder = tempfile.TemporaryDirectory(prefix="cmeans-")
    path = Path(folder.name, f"{hashlib.sha256(script).hexdigest()[:16]}.js.gz")
    path.write_bytes(gzip.compress(script, 5))
    return path, f"component/{declare_component('web', path=folder.name).name}/{path.name}", folder


def _heard(event: TabEvent) -> None:
    match event:
        case {"kind": "ticket", "ticket": str(ticket)}:
            keeping.claim(ticket)
        case {"kind": "too_large", "name": str(name), "size": int(size)}:
            upload_session.refuse_large(name, size)


def serve_tab(t: Words, experiment: Experiment) -> None:
    keeping.shelf().note(experiment)
    no_table = experiment.source.name == "upload" and upload_session.current() is None
    data: TabSpec = {
        "script": _served()[1],
        "lang": t.html_lang,
        "offline": t("shell.offline"),
        "mostBytes": limits().max_file_mb * MB,
        "session": session.context().session_id[:8],
        "ticket": keeping.ticket(),
        "answered": keeping.has_answered(),
        "waiting": no_table or bool(state.lost()),
    }
    draw("tab", data, "cm-tab", _heard)

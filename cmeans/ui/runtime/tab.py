"""The server's side of tab.js, which fetches the drawing script and keeps the tab's ticket."""

from __future__ import annotations

import tempfile
from pathlib import Path

import streamlit as st
from streamlit.components.v1 import declare_component

from cmeans.data.reading.decisions import excerpt
from cmeans.experiment import Experiment
from cmeans.limits import MB, limits
from cmeans.text import Message, Words
from cmeans.ui.runtime import controls, embedding, session, state, tab_data
from cmeans.ui.runtime.mount import draw
from cmeans.view import browsers, bundle
from cmeans.view.specs.widgets import TabEvent, TabSpec

UPLOADER = "upload-file"  # the control whose files tab.js weighs before they are sent


@st.cache_resource(show_spinner=False, validate=lambda served: served[0].exists())
def _served() -> tuple[Path, str, object]:
    """The file of the script that draws, its folder's address, and the folder, to keep it alive.

    A browser comes here under plain `streamlit run`, or when serving/early.js has failed.
    """
    folder = tempfile.TemporaryDirectory(prefix="cmeans-")
    path = Path(folder.name, f"{bundle.name()}.gz")
    path.write_bytes(bundle.compressed())
    path.with_name("browsers.js").write_text(browsers.script(), "utf-8")
    return path, f"component/{declare_component('web', path=folder.name).name}", folder


def _on_event(event: TabEvent) -> None:
    match event:
        case {"kind": "ticket", "ticket": str(ticket)}:
            tab_data.claim(ticket)
        case {"kind": "too_large", "name": str(name), "size": int(size)}:
            facts = {"size": -(-size // MB), "limit": limits().max_file_mb}
            controls.refuse(UPLOADER, Message("upload.too_large", name=excerpt(name, 60), **facts))


def serve_tab(t: Words, experiment: Experiment) -> None:
    tab_data.current().remember_run(experiment)
    no_table = experiment.source.name == "upload" and not tab_data.current().uploads
    script, address, _ = _served()
    data: TabSpec = {
        "script": f"{address}/{script.name}",
        "browsers": f"{address}/browsers.js",
        "lang": t.html_lang,
        "offline": t("shell.offline"),
        "mostBytes": limits().max_file_mb * MB,
        "alone": embedding.is_alone(),
        "session": session.context().session_id[:8],
        "ticket": tab_data.ticket(),
        "answered": tab_data.has_answered(),
        "waiting": no_table or bool(state.lost()),
    }
    draw("tab", data, "cm-tab", _on_event)

"""The one Streamlit component. It shows whatever web/main.js can draw: the player, a chart, …"""

from __future__ import annotations

import gzip
import hashlib
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.components.v1 import declare_component

from cmeans.ui import state
from cmeans.view import bundle
from cmeans.view.packing import Spec, pack

# Only this loader travels with each message. The script comes once, over HTTP, and is cached.
# It is compressed beforehand, or the server would compress its 5 MB again for every student.
_LOADER = """
async function load() {
  const response = await fetch("%s", { cache: "force-cache" });
  const stream = response.body.pipeThrough(new DecompressionStream("gzip"));
  const script = document.createElement("script");
  const code = new Blob([await new Response(stream).blob()], { type: "text/javascript" });
  script.src = URL.createObjectURL(code);
  await new Promise((done) => document.head.append(Object.assign(script, { onload: done })));
}
export default function ({ data, parentElement: host, setTriggerValue }) {
  const send = (value) => setTriggerValue("event", value);
  const ready = (window.cmeansReady ??= load());
  ready.then(() => cmeans.mount(host, data, send), () => (window.cmeansReady = null));
  return () => ready.then(() => cmeans.unmount(host));
}
"""


@st.cache_resource(show_spinner=False, validate=lambda served: served[0].exists())
def _served() -> tuple[Path, Callable[..., Any], object]:
    script = bundle.script().encode()
    folder = tempfile.TemporaryDirectory(prefix="cmeans-")
    path = Path(folder.name, f"{hashlib.sha256(script).hexdigest()[:16]}.js.gz")
    path.write_bytes(gzip.compress(script, 5))
    files = declare_component("web", path=folder.name)
    loader = _LOADER % f"component/{files.name}/{path.name}"
    return path, st.components.v2.component("cmeans", js=loader, isolate_styles=False), folder


def mount(spec: Spec | bytes, key: str, on_event: Callable[[Any], object] | None = None) -> None:
    """Draw a spec, packed or not. `on_event` is a callback for what the user does in it."""

    def happened() -> None:
        state.keep()
        event = st.session_state[key].get("event")
        if on_event is not None and event is not None:
            on_event(event)

    data = spec if isinstance(spec, bytes) else pack(spec)
    _served()[1](key=key, data=data, on_event_change=happened)

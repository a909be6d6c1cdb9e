"""The curve of each measure against k."""

from __future__ import annotations

from collections.abc import Sequence

import streamlit as st

from cmeans.ui.choose_k.closeup import open_at
from cmeans.ui.choose_k.search import KSearch
from cmeans.view.choose_k.curves import measure_chart
from cmeans.view.choose_k.labels import measure_heading


def measures(found: KSearch, names: Sequence[str]) -> None:
    """Curves, three abreast. A click on one opens that k up close."""
    for start in range(0, len(names), 3):
        for name, column in zip(names[start : start + 3], st.columns(3), strict=False):
            with column:
                _measure(found, name)


def _measure(found: KSearch, name: str) -> None:
    t, curves = found.page.t, found.curves
    st.html(measure_heading(name, found.suggestion, t))
    found.draw(
        f"curve-{name}",
        lambda: measure_chart(curves, name, found.suggestion, t),
        on_event=lambda click: open_at(int(click["x"])),
    )
    found.note_sample(curves.sampled.get(name, found.dataset.n))

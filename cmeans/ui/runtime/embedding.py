"""`embed=true` in a link: the player alone, for a frame on another page."""

from __future__ import annotations

from dataclasses import dataclass

import streamlit as st

from cmeans.ui.runtime import session

PAGES = ("watch", "compare", "lessons")
PARAMS = (
    "embed",
    "embed_options",
)  # Streamlit keeps these in the address, and lets no app set them


@dataclass
class Embedding:
    is_alone: bool | None = None


def begin(page: str) -> None:
    """The first page decides. Whoever embeds another gets the whole app, with all its pages."""
    mine = session.own(Embedding)
    if mine.is_alone is None:
        mine.is_alone = bool(st.context.is_embedded) and page in PAGES


def is_alone() -> bool:
    return bool(session.own(Embedding).is_alone)

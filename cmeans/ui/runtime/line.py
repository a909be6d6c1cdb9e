"""Tells a visitor that their page waits in line."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from streamlit.delta_generator import DeltaGenerator

from cmeans.ui.runtime import session


@dataclass
class Notice:
    where: DeltaGenerator | None = None
    text: str = ""


def tell_in(where: DeltaGenerator | None, text: str = "") -> None:
    """For the rest of this run. With None, the page waits without a word."""
    mine = session.own(Notice)
    mine.where, mine.text = where, text


@contextmanager
def told() -> Iterator[None]:
    mine = session.own(Notice)
    bar = None if mine.where is None else mine.where.progress(0, mine.text)
    yield
    if bar is not None:
        bar.empty()

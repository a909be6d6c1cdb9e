"""What the Export menu offers of a player's runs, and a run as Python."""

from __future__ import annotations

import io
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from cmeans.analysis.matching import disagreements
from cmeans.data.dataset import Dataset
from cmeans.experiment import Query, to_query
from cmeans.limits import MB
from cmeans.text import Words
from cmeans.ui.export.menu import PlayerOffer
from cmeans.ui.player.position import Position
from cmeans.ui.player.shown import Shown
from cmeans.ui.runtime.delivery import Make, download_button
from cmeans.view.describe import describe_with_data
from cmeans.view.export.album import Album
from cmeans.view.export.films import Film, as_gif, as_pdf, steps_between
from cmeans.view.export.offline import offline_page
from cmeans.view.export.progress import Progress
from cmeans.view.export.python_code import python_code
from cmeans.view.export.slides import as_slides
from cmeans.view.player.frames import memory_for_frames
from cmeans.view.player.spec import ShownRun, player
from cmeans.view.projection import Projection
from cmeans.view.specs.export import FileOrdered
from cmeans.view.specs.player import PlayerSpec

OFFLINE_NEEDS = 80 * MB  # for Plotly.js as text, a few times over


def run_offers(
    dataset: Dataset, projection: Projection, runs: Sequence[ShownRun], t: Words
) -> list[PlayerOffer]:
    first, count = runs[0].experiment, max(len(run.history) for run in runs)
    title = describe_with_data(first, t, dataset.n)
    title = title if len(runs) == 1 else title.partition(" · ")[0]

    def playing(asked: FileOrdered, progress: Progress, only: Sequence[int] = ()) -> PlayerSpec:
        position = Position.read(Query(asked["link"]))
        position = replace(position, step=min(position.step or 0, count - 1))
        disputed = disagreements([run.history.labels for run in runs]) if len(runs) > 1 else None
        spec = player(
            dataset,
            projection,
            runs,
            t,
            step=position.step,
            only=only,
            filmed=True,
            disputed=disputed,
            pause_or_stop=partial(progress, 0.1),
        )
        return {**spec, **position.options}

    def filmed(as_album: Callable[[Film], Album], asked: FileOrdered) -> Make:
        steps = steps_between(asked["first"], asked["last"], asked["stride"], count)
        return lambda progress: as_album(Film(playing(asked, progress, steps), steps, title))

    def offline(asked: FileOrdered) -> Make:
        settings = to_query(first) if len(runs) == 1 else {}
        return lambda progress: offline_page(playing(asked, progress), title, settings, t)

    shown = len(projection.shown)
    needs = sum(memory_for_frames(run.history, dataset.n, shown) for run in runs)
    albums: dict[str, Callable[[Film], Album]] = {
        "gif": as_gif,
        "pptx": partial(as_slides, t=t),
        "pdf": as_pdf,
    }
    return [
        *(
            PlayerOffer(kind, f"cmeans-run.{kind}", partial(filmed, as_album), needs, count)
            for kind, as_album in albums.items()
        ),
        PlayerOffer("offline", "cmeans-run.html", offline, needs + OFFLINE_NEEDS),
    ]


def python_box(shown: Shown, t: Words) -> None:
    dataset = shown.dataset

    def samples(_: Progress) -> bytes:
        buffer = io.BytesIO()
        np.save(buffer, dataset.X)
        return buffer.getvalue()

    code = python_code(shown.experiment, dataset, t)
    st.caption(t("share.code"))
    st.code(code, wrap_lines=True)
    if "samples.npy" in code:
        download_button(t("share.samples"), "samples.npy", samples, 2 * dataset.X.nbytes)

"""A page's main player: its runs are turned into frames, as a job if there are many."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Unpack

from cmeans.analysis.matching import disagreements
from cmeans.data.dataset import Dataset
from cmeans.ui.capacity.cache import cached
from cmeans.ui.capacity.pool import Work
from cmeans.ui.player.position import Position
from cmeans.ui.runtime import jobs
from cmeans.ui.runtime.mount import mount
from cmeans.ui.shell import Page
from cmeans.view.packing import pack
from cmeans.view.player.curve import Ghost
from cmeans.view.player.frames import MOST_FRAMES, memory_for_frames
from cmeans.view.player.spec import ShownRun, player
from cmeans.view.projection import Projection
from cmeans.view.specs.player import Abilities, PlayerEvent

FRAME_SIZE = 5_000  # the fixed cost of a frame, in the units of a job's size


def play(
    page: Page,
    dataset: Dataset,
    projection: Projection,
    runs: Sequence[ShownRun],
    message: str,
    *,
    ghosts: Sequence[Ghost] = (),
    on_event: Callable[[PlayerEvent], object] | None = None,
    **abilities: Unpack[Abilities],
) -> None:
    """With no runs, the samples stand beside `message`. `abilities` are added to the spec."""
    t, position = page.t, Position.read(page.query)
    picture = ("player", dataset.token, projection.axes, t.lang)

    def build(work: Work[bytes]) -> bytes:
        options: dict[str, Any] = {
            "ghosts": ghosts,
            "message": message,
            "pause_or_stop": work.pause_or_stop,
        }
        if len(runs) > 1:
            options["disputed"] = disagreements([run.history.labels for run in runs])
        spec = player(dataset, projection, runs, t, step=position.step, **options)
        return pack({**spec, **position.options, "linked": True, **abilities})

    def samples_alone() -> bytes:
        return pack(player(dataset, projection, [], t, message=working))

    key, working = f"player-{page.name}", t("shell.job.working")
    if message == working and not runs and not abilities.get("editable"):
        mount(cached(picture, samples_alone), key)
        return
    # An experiment alone does not name its history, which a visitor may have stopped.
    shown = tuple(
        (run.experiment, len(run.history), run.history.stop_reason, run.label, run.colors)
        for run in runs
    )
    earlier = tuple((ghost.experiment, ghost.steps) for ghost in ghosts)
    question = (*picture, shown, earlier, message, position, *abilities.items())
    frames = sum(min(len(run.history), MOST_FRAMES) for run in runs)
    needs = sum(memory_for_frames(run.history, dataset.n, len(projection.shown)) for run in runs)
    job = jobs.ask("frames", question, build, frames * (dataset.n + FRAME_SIZE), needs=needs)
    mount(job.value or cached(picture, samples_alone), key, on_event)
    with page.notices:
        jobs.show(job, t, quiet=True)

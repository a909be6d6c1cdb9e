"""A page's main player: its runs are turned into frames, as a job if there are many."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from cmeans.analysis.matching import disagreements
from cmeans.data.dataset import Dataset
from cmeans.text import Words
from cmeans.ui.capacity.cache import cached
from cmeans.ui.player import restart
from cmeans.ui.player.position import Position
from cmeans.ui.runtime import jobs
from cmeans.ui.runtime.mount import mount
from cmeans.ui.shell import Page
from cmeans.view.packing import pack
from cmeans.view.player.curve import Ghost
from cmeans.view.player.frames import MOST_FRAMES, memory_for_frames
from cmeans.view.player.naming import renamed
from cmeans.view.player.spec import ShownRun, player
from cmeans.view.projection import Projection
from cmeans.view.specs.player import Abilities, PlayerEvent

FRAME_SIZE = 5_000  # the fixed cost of a frame, in the units of a job's size
UNPACKED = 20  # the memory that a packed player takes while it is changed, for each of its bytes


@dataclass(frozen=True)
class Picture:
    """All that a page's player depends on. With no runs, the samples stand beside `message`."""

    dataset: Dataset
    projection: Projection
    runs: Sequence[ShownRun]
    t: Words
    abilities: Abilities
    message: str = ""
    ghosts: Sequence[Ghost] = ()
    position: Position = field(default_factory=Position)

    @property
    def question(self) -> Hashable:
        # An experiment alone does not name its history, which a visitor may have stopped.
        shown = tuple(
            (run.experiment, len(run.history), run.history.stop_reason, run.label, run.colors)
            for run in self.runs
        )
        earlier = tuple((ghost.experiment, ghost.steps) for ghost in self.ghosts)
        samples = (self.dataset.token, self.projection.axes, len(self.projection.shown))
        look = (self.t.lang, self.position, repr(self.abilities))
        return ("player", *samples, shown or self.message, earlier, *look)

    @property
    def size(self) -> int:
        frames = sum(min(len(run.history), MOST_FRAMES) for run in self.runs)
        return frames * (self.dataset.n + FRAME_SIZE)

    def packed(self, pause_or_stop: Callable[[], object] = bool) -> bytes:
        """Without the clusters' names, so that a new name needs no new frames."""
        labels = [run.history.labels for run in self.runs]
        spec = player(
            self.dataset,
            self.projection,
            [replace(run, names=()) for run in self.runs],
            self.t,
            step=self.position.step,
            ghosts=self.ghosts,
            disputed=disagreements(labels) if len(labels) > 1 else None,
            message=self.message,
            pause_or_stop=pause_or_stop,
        )
        return pack({**spec, **self.position.options, "linked": True, **self.abilities})

    def ask(self, name: str) -> jobs.Job[bytes]:
        n, shown = self.dataset.n, len(self.projection.shown)
        needs = sum(memory_for_frames(run.history, n, shown) for run in self.runs)
        return jobs.ask(
            name,
            self.question,
            lambda work: self.packed(work.pause_or_stop),
            self.size,
            needs=needs,
        )


def play(
    page: Page, picture: Picture, on_event: Callable[[PlayerEvent], object] | None = None
) -> None:
    def heard(event: PlayerEvent) -> None:
        if event["kind"] == "k" or event["kind"] == "reach" or event["kind"] == "restart":
            restart.act(event, picture.dataset)
        elif on_event is not None:
            on_event(event)

    job = picture.ask("frames")
    if (packed := job.value) is None:
        beside: Abilities = {"restart": picture.abilities["restart"]}
        working = page.t("shell.job.working")
        alone = replace(picture, runs=[], ghosts=(), abilities=beside, message=working)
        packed = cached(alone.question, alone.packed)
    elif any(names := tuple(run.names for run in picture.runs)):
        name = partial(renamed, packed, names, page.t)
        packed = cached((picture.question, names), name, UNPACKED * len(packed))
    mount(packed, f"player-{page.name}", heard)
    with page.notices:
        jobs.show(job, page.t, quiet=True)

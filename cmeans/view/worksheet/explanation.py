"""What it takes to show an algorithm's steps, and the phases that several algorithms share."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

from cmeans.engine import ALGORITHMS, Step
from cmeans.view.markup import Html
from cmeans.view.worksheet import iterations, sentences, tables, visits
from cmeans.view.worksheet.sheet import Block, Sheet
from cmeans.view.worksheet.story import Story


@dataclass(frozen=True, kw_only=True)
class Phase:
    """How one kind of step is shown."""

    title: Callable[[Story, Step], str] = sentences.iteration_title
    caption: Callable[[Story, Step], str]  # what happened and why, with the numbers
    writer: Callable[[Sheet], Iterator[Block]]  # the arithmetic, on the worksheet
    by_nearest_center: bool  # whether samples go by that; if not, the player draws no cells


@dataclass(frozen=True, kw_only=True)
class Explanation:
    # The lines in order, as entries of `worksheet.code`, each with whether the step lights it.
    pseudocode: Callable[[Sheet], Mapping[str, bool]]
    phases: Mapping[str, Phase]  # "start", and each phase in the algorithm's row
    state: Callable[[Sheet], Html] = tables.matrices  # how things stand, below the arithmetic


START = Phase(
    title=sentences.start_title,
    caption=sentences.started,
    writer=iterations.start,
    by_nearest_center=True,
)
ASSIGN = Phase(caption=sentences.assigned, writer=iterations.assign, by_nearest_center=True)
# Only for centers that are the plain means of all their members: it writes out that sum, and then
# the recorded center, whether or not they agree. Any other rule replaces the writer and the words,
# as algorithms/medians.py does. Likewise, ASSIGN is only for samples that join the nearest center.
UPDATE = Phase(caption=sentences.updated, writer=iterations.update, by_nearest_center=True)


def sweep_phases(algorithm: str) -> dict[str, Phase]:
    """The phases of an algorithm that visits one sample at a time."""
    visit = Phase(
        title=sentences.sweep_title,
        caption=sentences.visited,
        writer=visits.visit,
        by_nearest_center=not ALGORITHMS[algorithm].weighs_sizes,
    )
    sweep = replace(visit, caption=sentences.swept, writer=visits.sweep)
    return {"move": visit, "stay": visit, "sweep": sweep}

"""What a lesson is made of: slides, each with its runs, its question and its numbers."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl

import numpy as np

from cmeans.analysis.scores import class_means, purity
from cmeans.data.examples import Points
from cmeans.experiment import Experiment, Query, from_query
from cmeans.experiment.model import Performed
from cmeans.text import InputError, Words, percent
from cmeans.view.player.spec import PLAIN_VIEW
from cmeans.view.specs.lessons import TableSpec
from cmeans.view.specs.widgets import ChartSpec

CELLS = (*PLAIN_VIEW, "cells")
LINES = (*PLAIN_VIEW, "lines")
STRAY = "data=points&points=1~2~3~7~8~9~26&names=1_2_3_7_8_9_26"
BRISK_FRAMES = 24


class Trial(Performed):
    """One of a slide's runs."""

    @property
    def handover(self) -> int:
        """The last step of the first stage."""
        return self.history.stages[1].first_step - 1

    @property
    def purity(self) -> float:
        assert self.dataset.classes is not None
        return purity(self.history.labels, self.dataset.classes)

    @property
    def accuracy(self) -> str:
        return percent(self.purity, 2)

    @property
    def true_jc(self) -> float:
        """What the known classes would score as clusters."""
        X, classes = self.dataset.X, self.dataset.classes
        assert classes is not None
        return float(np.square(X - class_means(X, classes)[classes]).sum())


def experiment(link: str) -> Experiment:
    query = Query(dict(parse_qsl(link)))
    named = from_query(query)
    if query.problems:
        raise InputError(query.problems[0])
    return named


def trial(link: str) -> Trial:
    return Trial.of(experiment(link))


@dataclass(frozen=True)
class Slide:
    """The player opens at the step `opens`, and goes no further than `hold` until the answer.

    The words are in the catalog, under the name of the function that makes the slide.
    """

    trials: Sequence[Trial]  # on the same data
    right: str = ""  # "a", "b" or "c"; a slide with none is a task
    facts: Mapping[str, Any] = field(default_factory=dict)  # for the placeholders of its words
    picks: bool = False  # whether it first shows how the start is picked
    opens: int = 0
    hold: int = 0
    end: int | None = None  # later steps would answer the next slide's question
    plays: bool = True  # whether the answer plays to the end, or takes one step
    brisk: bool = False  # whether the answer shows only some steps of a long run
    view: tuple[str, ...] = PLAIN_VIEW
    asides: bool = True  # whether the pictures beside the plot are shown, such as a dendrogram
    axes: tuple[str, ...] = ()
    proof: ChartSpec | TableSpec | None = None  # comes with the answer, in the curve's place
    page: str = ""  # another page that goes on from here
    cure: Callable[[Words], Slide] | None = None  # the slide that mends what fails on this one
    moved: Callable[[Points], Slide] | None = None  # the slide again, from the user's centers
    stand_in: Callable[[], Slide] | None = None  # for a file, in which nothing can be run again
    name: str = ""  # of its words, if it has no place of its own

    @property
    def last(self) -> int:
        longest = max(len(each.history) for each in self.trials)
        return longest - 1 if self.end is None else self.end

    @property
    def steps(self) -> list[int]:
        """The steps that are shown. Of a brisk answer, more lie where more happens."""
        count = self.last - self.hold
        if not self.brisk or count <= BRISK_FRAMES:
            return list(range(self.opens, self.last + 1))
        # Centers settle as a run goes on, while merges grow larger.
        along = np.linspace(0, 1, BRISK_FRAMES)
        along = along**2 if self.trials[0].history.tree is None else 1 - (1 - along) ** 2
        answer = self.hold + 1 + np.rint(along * (count - 1)).astype(int)
        endings = [len(each.history) - back for each in self.trials for back in (1, 2)]
        return sorted({*range(self.opens, self.hold + 1), *answer.tolist(), *endings})

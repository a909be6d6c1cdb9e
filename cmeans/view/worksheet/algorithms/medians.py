"""k-medians: batch with the city-block distance, and the median of each coordinate, or the mean."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from cmeans.engine import Step
from cmeans.view.worksheet.explanation import ASSIGN, START, UPDATE, Explanation
from cmeans.view.worksheet.iterations import (
    MOST_TERMS,
    from_members,
    mean_lines,
    nearest_centers,
    new_centers,
    sum_of_distances,
)
from cmeans.view.worksheet.sentences import updated, with_empties
from cmeans.view.worksheet.sheet import MOST_FEATURES, Block, Formulas, Sheet, center, tex
from cmeans.view.worksheet.story import Story, stage_at


def pseudocode(sheet: Sheet) -> dict[str, bool]:
    phase = sheet.step.phase
    return {
        "start": phase == "start",
        "city_block": phase == "assign",
        "stop": sheet.has_converged,
        "update" if _by_means(sheet.settings) else "median": phase == "update",
        "repeat": False,
    }


def _by_means(settings: dict[str, Any]) -> bool:
    return settings.get("center") == "mean"


def moved(story: Story, step: Step) -> str:
    if not _by_means(stage_at(story.history, step.index).settings):
        return updated(story, step)
    shift = step.event.shift
    said = story.t(f"captions.mean.{'moved' if shift else 'still'}", shift=shift)
    return with_empties(story, step, said)


def assign(sheet: Sheet) -> Iterator[Block]:
    yield from nearest_centers(sheet)
    yield _criterion(sheet)


def update(sheet: Sheet) -> Iterator[Block]:
    lines = mean_lines if _by_means(sheet.settings) else _median_lines
    yield from new_centers(sheet, lambda j: from_members(sheet, j, lines))
    yield _criterion(sheet)


def _criterion(sheet: Sheet) -> Formulas:
    return sum_of_distances(sheet, "J_L", sheet.metric, sheet.step.criterion)


def _median_lines(sheet: Sheet, j: int, members: np.ndarray) -> Iterator[str]:
    """Each coordinate's values in order; of a long list, the five or six in the middle."""
    step = sheet.step
    ordered = np.sort(sheet.dataset.X[members, :MOST_FEATURES], axis=0)
    cut = 0 if len(members) <= MOST_TERMS else (len(members) - 5) // 2
    dots = [r"\dots"] * bool(cut)
    for axis, (median, digits) in enumerate(sheet.coordinates(step.centers[j])):
        values = [tex(value, digits) for value in ordered[cut : len(members) - cut, axis]]
        listed = r",\allowbreak\,".join([*dots, *values, *dots])
        yield rf"\operatorname{{med}}\{{{listed}\}} = {tex(median, digits)}"
    yield f"{center(step, j)} = {sheet.point(step.centers[j])}"


EXPLANATION = Explanation(
    pseudocode=pseudocode,
    phases={
        "start": START,
        "assign": replace(ASSIGN, writer=assign),
        "update": replace(UPDATE, caption=moved, writer=update),
    },
)

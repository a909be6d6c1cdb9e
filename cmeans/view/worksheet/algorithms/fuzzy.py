"""Fuzzy C-means: each sample is shared among the centers, which are weighted means."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cmeans.engine import SETTLED, Shared, Step
from cmeans.text import number
from cmeans.view.worksheet.explanation import ASSIGN, START, UPDATE, Explanation
from cmeans.view.worksheet.iterations import (
    assignment_table,
    cluster_heading,
    distance_lines,
    new_centers,
    sample_term,
    written_samples,
)
from cmeans.view.worksheet.sentences import written_out
from cmeans.view.worksheet.sheet import (
    Block,
    Formulas,
    Sheet,
    abridged,
    center,
    cheapest,
    numeral,
    tex,
)
from cmeans.view.worksheet.story import Story, stage_at


def pseudocode(sheet: Sheet) -> dict[str, bool]:
    phase = sheet.step.phase
    return {
        "start": phase == "start",
        "memberships": phase == "assign",
        "settled": sheet.has_converged,
        "weighted": phase == "update",
        "repeat": False,
    }


def shared(story: Story, step: Step) -> str:
    event: Shared = step.event
    if event.change is None:
        m = stage_at(story.history, step.index).settings["m"]
        return story.t("captions.share.first", count=story.dataset.n, m=number(m, 12))
    key = "settled" if event.change <= SETTLED else "changed" if event.changed else "same"
    return story.t(f"captions.share.{key}", count=event.changed, change=written_out(event.change))


def assign(sheet: Sheet) -> Iterator[Block]:
    sample = sheet.focus
    yield sheet.introduce(sample)
    yield Formulas([*distance_lines(sheet, sample, -1), *_membership_lines(sheet, sample)])
    title = sheet.t("worksheet.table.memberships")
    yield assignment_table(sheet, title, sheet.memberships(sheet.rows))
    yield _criterion(sheet)


def _membership_lines(sheet: Sheet, sample: int) -> Iterator[str]:
    step, m = sheet.step, sheet.settings["m"]
    distances, u = sheet.distances([sample], step)[0], sheet.memberships([sample])[0]
    clusters = cheapest(distances)
    power = "" if m == 2 else f"^{{{tex(1 / (m - 1))}}}"
    for j in clusters:
        name, value = f"u_{{{numeral(step, j)}}}", tex(u[j])
        if distances.min() == 0:  # a sample on a center belongs wholly to it
            yield f"{name} = {value}"
            continue
        ratios = (rf"\frac{{{tex(distances[j])}}}{{{tex(distances[i])}}}" for i in clusters)
        terms = (rf"\left({ratio}\right){power}" if power else ratio for ratio in ratios)
        yield rf"{name} = 1 \Big/ \Big[{abridged(terms, len(distances))}\Big] = {value}"


def update(sheet: Sheet) -> Iterator[Block]:
    weights = sheet.total_weights(sheet.settings["m"])
    yield from new_centers(sheet, lambda j: _weighted_mean(sheet, j, float(weights[j])))
    yield _criterion(sheet)


def _weighted_mean(sheet: Sheet, j: int, weight: float) -> Iterator[Block]:
    step, n, m = sheet.step, sheet.dataset.n, sheet.settings["m"]
    name, result = center(step, j), sheet.point(step.centers[j])
    key = "worksheet.weighted" if weight else "worksheet.empty"
    yield cluster_heading(sheet, j, sheet.t(key, m=m))
    if not weight:
        yield Formulas([f"{name} = {result}"])
        return
    written = written_samples(sheet, np.arange(n))
    pairs = zip(written, sheet.memberships(written)[:, j], strict=True)
    terms = (rf"({tex(u, 3)})^{{{tex(m)}}} \cdot {sample_term(sheet, i)}" for i, u in pairs)
    rule = r"\frac{\sum_i u_i^m x_i}{\sum_i u_i^m}"
    share = rf"\frac{{1}}{{{tex(weight)}}}"
    yield Formulas([rf"{name} = {rule} = {share} \big[{abridged(terms, n)}\big] = {result}"])


def _criterion(sheet: Sheet) -> Formulas:
    total = tex(sheet.step.criterion, 6)
    return Formulas([rf"J_m = \sum_j \sum_i u_{{ji}}^m \lVert x_i - z_j \rVert^2 = {total}"])


EXPLANATION = Explanation(
    pseudocode=pseudocode,
    phases={
        "start": START,
        "assign": replace(ASSIGN, caption=shared, writer=assign),
        "update": replace(UPDATE, writer=update),
    },
)

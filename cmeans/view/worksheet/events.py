"""The steps that rearrange the centers: a swap, and ISODATA's delete, split and merge."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from cmeans.engine import Step
from cmeans.view.worksheet.batch import assignments
from cmeans.view.worksheet.sheet import MOST_CLUSTERS, Block, Formulas, Sheet, center, numeral, tex


def swap(sheet: Sheet) -> Iterator[Block]:
    before, step, j = sheet.before, sheet.step, sheet.step.event.center
    yield sheet.say("swap", center=numeral(step, j))
    old, new = sheet.point(before.centers[j]), sheet.point(step.centers[j])
    jcs = rf"J_c\colon {tex(before.jc, 6)} \to {tex(step.jc, 6)}"
    yield Formulas([rf"{center(step, j)}\colon {old} \to {new}", jcs])
    yield assignments(sheet)


def _place(state: Step, identity: int) -> int:
    return state.ids.tolist().index(identity)


def delete(sheet: Sheet) -> Iterator[Block]:
    event = sheet.step.event
    yield sheet.say("delete", clusters=[identity + 1 for identity in event.clusters])
    gone = list(zip(event.clusters, event.sizes, strict=True))[:MOST_CLUSTERS]
    yield Formulas(f"n_{{{identity + 1}}} = {size} < {event.min_size}" for identity, size in gone)
    yield assignments(sheet)


def split(sheet: Sheet) -> Iterator[Block]:
    before, step, event = sheet.before, sheet.step, sheet.step.event
    for cut in event.cuts[:MOST_CLUSTERS]:
        feature, old = sheet.dataset.features[cut.axis], _place(before, cut.cluster)
        why = "few" if event.overall_reach is None else "wide"
        yield sheet.say(f"split.{why}", cluster=cut.cluster + 1, feature=feature)
        lines = [rf"\sigma = {tex(cut.deviation)} > {tex(event.max_std)}"]
        if event.overall_reach is not None:
            reach = f"{tex(cut.reach)} > {tex(event.overall_reach)}"
            lines.append(rf"\bar D_{{{cut.cluster + 1}}} = {reach} = \bar D")
        shift = np.eye(1, sheet.dataset.d, cut.axis)[0] * cut.deviation / 2
        for sign, identity in zip("-+", sorted([cut.cluster, cut.new]), strict=True):
            j = _place(step, identity)
            moved = f"{sheet.point(before.centers[old])} {sign} {sheet.point(shift)}"
            lines.append(f"{center(step, j)} = {moved} = {sheet.point(step.centers[j])}")
        yield Formulas(lines)
    yield assignments(sheet)


def merge(sheet: Sheet) -> Iterator[Block]:
    before, step, event = sheet.before, sheet.step, sheet.step.event
    for pair in event.pairs[:MOST_CLUSTERS]:
        a, b, j = _place(before, pair.kept), _place(before, pair.gone), _place(step, pair.kept)
        yield sheet.say("merge", kept=pair.kept + 1, gone=pair.gone + 1)
        gap = rf"\lVert {center(before, a)} - {center(before, b)} \rVert = {tex(pair.distance)}"
        terms = " + ".join(
            rf"{before.sizes[i]} \cdot {sheet.point(before.centers[i])}" for i in (a, b)
        )
        mean = rf"\frac{{1}}{{{step.sizes[j]}}} \big[{terms}\big] = {sheet.point(step.centers[j])}"
        yield Formulas([f"{gap} < {tex(event.min_distance)}", f"{center(step, j)} = {mean}"])
    yield assignments(sheet)

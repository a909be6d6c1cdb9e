"""The steps that treat one sample: why it moves or stays, and what a move does to the means."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from cmeans.engine import ALGORITHMS, Visit, weigh_visit
from cmeans.text import apart
from cmeans.view.markup import Html, tag
from cmeans.view.worksheet.iterations import distance_lines
from cmeans.view.worksheet.sheet import Block, Formulas, Sheet, center, cheapest, numeral, tex
from cmeans.view.worksheet.tables import badge, sample_table


def _weighs_sizes(sheet: Sheet) -> bool:
    return ALGORITHMS[sheet.step.algorithm].weighs_sizes


def weigh(sheet: Sheet, sample: int) -> tuple[np.ndarray, int]:
    """The engine's view of a visit before this step: what it compares, and where it would end."""
    state = sheet.before
    own, distances = int(state.labels[sample]), sheet.distances([sample], state)[0]
    return weigh_visit(sheet.step.algorithm, own, state.sizes, distances)


def visit(sheet: Sheet) -> Iterator[Block]:
    event: Visit = sheet.step.event
    yield from _work_out(sheet, event.sample, int(sheet.step.labels[event.sample]))
    if sheet.step.phase == "move":
        yield Formulas(_move_lines(sheet, event))
    if sheet.picked not in (None, event.sample):
        yield from _work_out(sheet, sheet.focus)
    yield _table(sheet)


def sweep(sheet: Sheet) -> Iterator[Block]:
    yield sheet.say("worksheet.sweep.again" if sheet.step.event.moves else "worksheet.sweep.done")
    yield from _work_out(sheet, sheet.focus)
    yield _table(sheet)


def _work_out(sheet: Sheet, sample: int, went: int | None = None) -> Iterator[Block]:
    """One sample's arithmetic and its conclusion. `went` is its cluster after a real visit."""
    state, (row, choice) = sheet.before, weigh(sheet, sample)
    own = int(state.labels[sample])
    winner = choice if went is None else went
    yield sheet.introduce(sample)
    if _weighs_sizes(sheet):
        clusters = cheapest(row, own, winner)
        yield Formulas(_rho_line(sheet, sample, j, row[j], j == winner) for j in clusters)
    else:
        yield distance_lines(sheet, sample, winner, before=True)
    target = numeral(state, winner)
    if own < 0:
        if went is not None:
            yield sheet.say("worksheet.verdict.joins", target=target)
    elif state.sizes[own] == 1 or len(row) == 1:
        yield sheet.say(f"worksheet.verdict.{'only' if len(row) == 1 else 'last'}", target=target)
    else:
        stay, go = apart(float(row[own]), float(np.delete(row, own).min()))
        kind = "stays" if winner == own else "would_move" if went is None else "moves"
        yield sheet.say(f"worksheet.verdict.{kind}", stay=stay, go=go, target=target)


def _rho_line(sheet: Sheet, sample: int, j: int, value: float, wins: bool) -> str:
    state = sheet.before
    own, n = state.labels[sample], int(state.sizes[j])
    pair = numeral(state, own), numeral(state, j)
    name = rf"\rho_{{{pair[0]}{',' * (max(pair) > 9)}{pair[1]}}}"
    result = rf"\boxed{{{tex(value)}}}" if wins else tex(value)
    if j == own and n == 1:
        return f"{name} = {result}"
    sign = -1 if j == own else 1
    written = rf"\frac{{{n}}}{{{n} {'-' if j == own else '+'} 1}}"
    distance = rf"\frac{{{n}}}{{{n + sign}}} \times {tex(sheet.distances([sample], state)[0, j])}"
    return (
        rf"{name} = {written} \big[{sheet.distance(sample, state, j)}\big] = {distance} = {result}"
    )


def _move_lines(sheet: Sheet, event: Visit) -> Iterator[str]:
    before, step = sheet.before, sheet.step
    x = sheet.point(sheet.dataset.X[event.sample])
    for j, sign, change in ((event.source, "+", -1), (int(step.labels[event.sample]), "-", 1)):
        if j is not None:
            z, size = sheet.point(before.centers[j]), before.sizes[j] + change
            shift = rf"\frac{{1}}{{{size}}} \big[{z} - {x}\big]"
            result = sheet.point(step.centers[j])
            yield rf"{center(step, j)} \leftarrow {z} {sign} {shift} = {result}"
    if _weighs_sizes(sheet):
        gain = f"({tex(event.stay)} - {tex(event.go)})"
        yield rf"J_c \leftarrow {tex(before.jc, 6)} - {gain} = {tex(step.jc, 6)}"


def _table(sheet: Sheet) -> Html:
    state, t = sheet.before, sheet.t
    costs, choices = zip(*(weigh(sheet, sample) for sample in sheet.rows), strict=True)
    values, visited = np.array(costs), getattr(sheet.step.event, "sample", None)
    winners, outcomes = [], []
    for sample, choice in zip(sheet.rows, choices, strict=True):
        own = state.labels[sample]
        winner = sheet.step.labels[sample] if sample == visited else choice
        kind = "stays" if winner == own else "moves" if sample == visited else "would_move"
        kind = "waits" if own < 0 and sample != visited else kind
        target = [" ", badge(state, winner)] if kind in ("moves", "would_move") else []
        words = t(f"worksheet.outcome.{kind}")
        outcomes.append(tag("b" if sample == visited else "span", words, *target))
        winners.append(int(winner))
    title = t("worksheet.table.rho" if _weighs_sizes(sheet) else "worksheet.table.own")
    return sample_table(sheet, state, title, values, winners, outcomes, underline_own=True)

"""The steps that treat all samples at once: the start, assign and update."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from cmeans.view.markup import Html, tag
from cmeans.view.player.captions import symbol_of
from cmeans.view.worksheet.sheet import (
    MOST_CLUSTERS,
    MOST_FEATURES,
    Block,
    Formulas,
    Sheet,
    abridged,
    center,
    cheapest,
    numeral,
    tex,
)
from cmeans.view.worksheet.tables import badge, sample_table

_MOST_TERMS = 20  # of a sum that is written out in full
_FIRST_TERMS = 3  # of a longer one


def start(sheet: Sheet) -> Iterator[Block]:
    step = sheet.step
    yield sheet.say("start")
    shown = step.centers[:MOST_CLUSTERS]
    yield Formulas(f"{center(step, j)} = {sheet.point(z)}" for j, z in enumerate(shown))
    if sheet.picked is not None:
        yield sheet.introduce(sheet.picked)


def assign(sheet: Sheet) -> Iterator[Block]:
    step, sample = sheet.step, sheet.focus
    yield sheet.introduce(sample)
    if not sheet.fuzzy:
        yield distance_lines(sheet, sample, step.labels[sample])
    else:
        yield Formulas([*distance_lines(sheet, sample, -1), *_membership_lines(sheet, sample)])
    yield assignments(sheet)
    yield _criterion(sheet)


def distance_lines(sheet: Sheet, sample: int, nearest: int, *, before: bool = False) -> Formulas:
    state = sheet.before if before else sheet.step
    distances, lines = sheet.distances([sample], state)[0], []
    for j in cheapest(distances, nearest, sheet.before.labels[sample] if before else -1):
        norm = rf"\lVert x - {center(state, j)} \rVert" + ("_1" if sheet.city_block else "^2")
        value = rf"\boxed{{{tex(distances[j])}}}" if j == nearest else tex(distances[j])
        lines.append(f"{norm} = {sheet.distance(sample, state, j)} = {value}")
    return Formulas(lines)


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


def assignments(sheet: Sheet) -> Html:
    """Each sample's distances or memberships, with its cluster marked."""
    step, before, rows = sheet.step, sheet.before, sheet.rows
    winners = step.labels[rows].tolist()
    outcomes = [
        tag("b", badge(before, before.labels[sample]), " → ", badge(step, j))
        if moved
        else badge(step, j)
        for sample, j, moved in zip(rows, winners, np.isin(rows, sheet.changed), strict=True)
    ]
    kind, values = "city_block" if sheet.city_block else "distances", sheet.distances(rows, step)
    if step.phase != "assign":  # only some samples have been placed anew
        kind = "rearranged"
    elif sheet.fuzzy:
        kind, values = "memberships", sheet.memberships(rows)
    return sample_table(sheet, step, sheet.t(f"worksheet.table.{kind}"), values, winners, outcomes)


def _criterion(sheet: Sheet) -> Formulas:
    step, X = sheet.step, sheet.dataset.X
    rule, total = r"\sum_j \sum_{x \in \omega_j} \lVert x - z_j \rVert", tex(step.criterion, 6)
    if sheet.fuzzy:
        return Formulas([rf"J_m = \sum_j \sum_i u_{{ji}}^m \lVert x_i - z_j \rVert^2 = {total}"])
    count = _first(len(X))
    errors = sheet.distances(range(count), step)[np.arange(count), step.labels[:count]]
    rule += "_1" if sheet.city_block else "^2"
    terms = abridged(map(tex, errors), len(X))
    return Formulas([f"{symbol_of(step.algorithm)} = {rule} = {terms} = {total}"])


def _first(count: int) -> int:
    return count if count <= _MOST_TERMS else _FIRST_TERMS


def update(sheet: Sheet) -> Iterator[Block]:
    step, k = sheet.step, len(sheet.step.centers)
    shifts = np.square(step.centers - sheet.before.centers).sum(axis=1)
    own = -1 if sheet.picked is None else step.labels[sheet.picked]
    if sheet.picked is not None:
        yield sheet.introduce(sheet.picked)
    for j in cheapest(-shifts, own, most=MOST_CLUSTERS):
        yield from _weighted_mean(sheet, j) if sheet.fuzzy else _center(sheet, j)
    if k > MOST_CLUSTERS:
        yield sheet.say("farthest_moved", count=MOST_CLUSTERS, k=k)
    yield _criterion(sheet)


def _written(sheet: Sheet, members: np.ndarray) -> list[int]:
    """The members whose terms are written out. The picked one is always among them."""
    first = members[: _first(len(members))].tolist()
    if sheet.picked is not None and sheet.picked not in first and sheet.picked in members:
        first[-1] = sheet.picked
    return first


def _term(sheet: Sheet, sample: int) -> str:
    point = sheet.point(sheet.dataset.X[sample])
    return rf"\boxed{{{point}}}" if sample == sheet.picked else point


def _heading(sheet: Sheet, cluster: int, words: str) -> Html:
    return tag("p", tag("b", sheet.cluster(sheet.step, cluster)), " · ", words)


def _center(sheet: Sheet, j: int) -> Iterator[Block]:
    step, X, t = sheet.step, sheet.dataset.X, sheet.t
    members = np.flatnonzero(step.labels == j)
    name, result, count = center(step, j), sheet.point(step.centers[j]), len(members)
    if not count:
        kept = np.array_equal(step.centers[j], sheet.before.centers[j])
        yield _heading(sheet, j, t("worksheet.empty" if kept else "worksheet.relocated"))
        yield Formulas([f"{name} = {result}"])
        return
    written = _written(sheet, members)
    names = [sheet.dataset.name(sample) for sample in written] + ["…"] * (len(written) < count)
    yield _heading(sheet, j, t("worksheet.members", count=count, names=names))
    if sheet.city_block:
        yield Formulas([*_median_lines(sheet, j, members), f"{name} = {result}"])
        return
    share = rf"\frac{{1}}{{{count}}}"
    terms = abridged((_term(sheet, sample) for sample in written), count)
    total = rf"{share} \cdot {sheet.point(X[members].sum(axis=0))}"
    line = rf"{share} \big[{terms}\big] = {total} = {result}" if count > 1 else terms
    yield Formulas([f"{name} = {line}"])


def _median_lines(sheet: Sheet, j: int, members: np.ndarray) -> Iterator[str]:
    """Each coordinate's values in order; of a long list, those in the middle."""
    ordered = np.sort(sheet.dataset.X[members, :MOST_FEATURES], axis=0)
    cut = 0 if len(members) <= _MOST_TERMS else (len(members) - 5) // 2
    dots = [r"\dots"] * bool(cut)
    for axis, (median, digits) in enumerate(sheet.coordinates(sheet.step.centers[j])):
        values = [tex(value, digits) for value in ordered[cut : len(members) - cut, axis]]
        listed = r",\allowbreak\,".join([*dots, *values, *dots])
        yield rf"\operatorname{{med}}\{{{listed}\}} = {tex(median, digits)}"


def _weighted_mean(sheet: Sheet, j: int) -> Iterator[Block]:
    step, X, m = sheet.step, sheet.dataset.X, sheet.settings["m"]
    weight, name, result = float(sheet.weights[j]), center(step, j), sheet.point(step.centers[j])
    yield _heading(sheet, j, sheet.t("worksheet.weighted" if weight else "worksheet.empty", m=m))
    if not weight:
        yield Formulas([f"{name} = {result}"])
        return
    written = _written(sheet, np.arange(len(X)))
    pairs = zip(written, sheet.memberships(written)[:, j], strict=True)
    terms = (rf"({tex(u, 3)})^{{{tex(m)}}} \cdot {_term(sheet, i)}" for i, u in pairs)
    rule = r"\frac{\sum_i u_i^m x_i}{\sum_i u_i^m}"
    share = rf"\frac{{1}}{{{tex(weight)}}}"
    yield Formulas([rf"{name} = {rule} = {share} \big[{abridged(terms, len(X))}\big] = {result}"])

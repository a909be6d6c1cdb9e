"""The arithmetic of the steps that treat all samples at once: the start, assign and update."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from cmeans.view.markup import Html, tag
from cmeans.view.worksheet.metrics import EUCLIDEAN, Metric
from cmeans.view.worksheet.sheet import (
    MOST_CLUSTERS,
    Block,
    Formulas,
    Sheet,
    abridged,
    center,
    cheapest,
    tex,
)
from cmeans.view.worksheet.tables import badge, sample_table

MOST_TERMS = 20  # of a sum that is written out in full
_FIRST_TERMS = 3  # of a longer one


def start(sheet: Sheet) -> Iterator[Block]:
    step = sheet.step
    yield sheet.say("worksheet.start")
    shown = step.centers[:MOST_CLUSTERS]
    yield Formulas(f"{center(step, j)} = {sheet.point(z)}" for j, z in enumerate(shown))
    if sheet.picked is not None:
        yield sheet.introduce(sheet.picked)


def assign(sheet: Sheet) -> Iterator[Block]:
    yield from nearest_centers(sheet)
    yield _jc(sheet)


def update(sheet: Sheet) -> Iterator[Block]:
    yield from new_centers(sheet, lambda j: from_members(sheet, j, mean_lines))
    yield _jc(sheet)


def nearest_centers(sheet: Sheet) -> Iterator[Block]:
    """One sample's distances written out, and a table of those of the others."""
    sample = sheet.focus
    yield sheet.introduce(sample)
    yield distance_lines(sheet, sample, sheet.step.labels[sample])
    yield distance_table(sheet, "distances")


def distance_lines(sheet: Sheet, sample: int, nearest: int, *, before: bool = False) -> Formulas:
    """From a sample to the closest centers. The distance to `nearest` gets a box."""
    state = sheet.before if before else sheet.step
    distances, lines = sheet.distances([sample], state)[0], []
    for j in cheapest(distances, nearest, sheet.before.labels[sample] if before else -1):
        norm = sheet.metric.norm.format(f"x - {center(state, j)}")
        value = rf"\boxed{{{tex(distances[j])}}}" if j == nearest else tex(distances[j])
        lines.append(f"{norm} = {sheet.distance(sample, state, j)} = {value}")
    return Formulas(lines)


def distance_table(sheet: Sheet, title: str) -> Html:
    """`title` is "distances", or "rearranged" after a step that placed only some samples anew."""
    distance = sheet.t(f"worksheet.distance.{sheet.metric.name}")
    words = sheet.t(f"worksheet.table.{title}", distance=distance)
    return assignment_table(sheet, words, sheet.distances(sheet.rows, sheet.step))


def assignment_table(sheet: Sheet, title: str, values: np.ndarray) -> Html:
    """A value for each of the sheet's rows and each cluster, with the sample's cluster marked."""
    step, before, rows = sheet.step, sheet.before, sheet.rows
    winners = step.labels[rows].tolist()
    outcomes = [
        tag("b", badge(before, before.labels[sample]), " → ", badge(step, j))
        if moved
        else badge(step, j)
        for sample, j, moved in zip(rows, winners, np.isin(rows, sheet.changed), strict=True)
    ]
    return sample_table(sheet, step, title, values, winners, outcomes)


def new_centers(sheet: Sheet, write: Callable[[int], Iterator[Block]]) -> Iterator[Block]:
    """`write(j)` for each cluster; of many, for those whose centers moved farthest."""
    step, k = sheet.step, len(sheet.step.centers)
    shifts = np.square(step.centers - sheet.before.centers).sum(axis=1)
    own = -1 if sheet.picked is None else step.labels[sheet.picked]
    if sheet.picked is not None:
        yield sheet.introduce(sheet.picked)
    for j in cheapest(-shifts, own, most=MOST_CLUSTERS):
        yield from write(j)
    if k > MOST_CLUSTERS:
        yield sheet.say("worksheet.farthest_moved", count=MOST_CLUSTERS, k=k)


def from_members(
    sheet: Sheet, j: int, lines: Callable[[Sheet, int, np.ndarray], Iterator[str]]
) -> Iterator[Block]:
    """Cluster j's members, and the `lines` that make its center from them."""
    step, t = sheet.step, sheet.t
    members = np.flatnonzero(step.labels == j)
    if not len(members):
        kept = np.array_equal(step.centers[j], sheet.before.centers[j])
        yield cluster_heading(sheet, j, t("worksheet.empty" if kept else "worksheet.relocated"))
        yield Formulas([f"{center(step, j)} = {sheet.point(step.centers[j])}"])
        return
    names = [sheet.dataset.name(sample) for sample in written_samples(sheet, members)]
    names += ["…"] * (len(names) < len(members))
    yield cluster_heading(sheet, j, t("worksheet.members", count=len(members), names=names))
    yield Formulas(lines(sheet, j, members))


def mean_lines(sheet: Sheet, j: int, members: np.ndarray) -> Iterator[str]:
    step, count = sheet.step, len(members)
    share, result = rf"\frac{{1}}{{{count}}}", sheet.point(step.centers[j])
    terms = abridged((sample_term(sheet, i) for i in written_samples(sheet, members)), count)
    total = rf"{share} \cdot {sheet.point(sheet.dataset.X[members].sum(axis=0))}"
    line = rf"{share} \big[{terms}\big] = {total} = {result}" if count > 1 else terms
    yield f"{center(step, j)} = {line}"


def _jc(sheet: Sheet) -> Formulas:
    return sum_of_distances(sheet, "J_c", EUCLIDEAN, sheet.step.jc)


def sum_of_distances(sheet: Sheet, symbol: str, metric: Metric, total: float) -> Formulas:
    """A criterion that adds up each sample's distance to its own center."""
    step, n = sheet.step, sheet.dataset.n
    first = slice(_terms_written(n))
    distances = metric.measure(sheet.dataset.X[first] - step.centers[step.labels[first]])
    rule = r"\sum_j \sum_{x \in \omega_j} " + metric.norm.format("x - z_j")
    return Formulas([f"{symbol} = {rule} = {abridged(map(tex, distances), n)} = {tex(total, 6)}"])


def _terms_written(count: int) -> int:
    return count if count <= MOST_TERMS else _FIRST_TERMS


def written_samples(sheet: Sheet, members: np.ndarray) -> list[int]:
    """The members whose terms are written out. The picked one is always among them."""
    first = members[: _terms_written(len(members))].tolist()
    if sheet.picked is not None and sheet.picked not in first and sheet.picked in members:
        first[-1] = sheet.picked
    return first


def sample_term(sheet: Sheet, sample: int) -> str:
    point = sheet.point(sheet.dataset.X[sample])
    return rf"\boxed{{{point}}}" if sample == sheet.picked else point


def cluster_heading(sheet: Sheet, cluster: int, words: str) -> Html:
    return tag("p", tag("b", sheet.cluster(sheet.step, cluster)), " · ", words)

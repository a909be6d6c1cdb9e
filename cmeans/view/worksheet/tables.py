"""The worksheet's tables: a value for each sample and cluster, and the matrices U and P."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from cmeans.engine import Step
from cmeans.text import number
from cmeans.view.markup import Html, swatch, tag
from cmeans.view.worksheet.sheet import MOST_CLUSTERS, MOST_FEATURES, Sheet, cheapest, numeral

_RIVALS = 3  # the values shown for a sample, where there are too many clusters for a column each


def badge(state: Step, cluster: int) -> Html:
    return swatch(int(state.ids[cluster]), numeral(state, cluster))


def _digits(values: np.ndarray) -> int:
    """Enough to tell the two least values apart, unless they are tied."""
    low, high = np.sort(values)[:2] if len(values) > 1 else (0.0, 0.0)
    gap = (high - low) / high if high > 0 else 0.0
    return max(4, int(2 - np.log10(gap))) if gap > 1e-11 else 4


def sample_table(
    sheet: Sheet,
    state: Step,
    title: str,
    values: np.ndarray,
    winners: Sequence[int],
    outcomes: Sequence[Html],
    *,
    underline_own: bool = False,
) -> Html:
    """`values` has a row for each of the sheet's rows and a column for each cluster of `state`."""
    t, k = sheet.t, len(state.centers)
    wide = k > MOST_CLUSTERS
    heads = [tag("th", sheet.cluster(state, j), scope="col") for j in range(0 if wide else k)]
    heads = heads or [tag("th", t("worksheet.rivals"), colspan=str(_RIVALS))]
    head = tag("tr", tag("th", t("worksheet.samples")), tag("th", "x"), *heads, tag("td"))
    visited, body = getattr(sheet.step.event, "sample", None), []
    for sample, row, winner, outcome in zip(sheet.rows, values, winners, outcomes, strict=True):
        own, digits = int(state.labels[sample]) if underline_own else -1, _digits(row)
        columns: Iterable[int] = range(k)
        if wide:
            columns = cheapest(sheet.distances([sample], state)[0], own, winner, most=_RIVALS)
        cells = []
        for j in columns:
            value = tag("u" if j == own else "span", number(float(row[j]), digits))
            label = [badge(state, j), ": "] if wide else []
            cells.append(tag("td", *label, tag("mark", value) if j == winner else value))
        name = tag("th", sheet.dataset.name(sample), scope="row")
        x = tag("td", sheet.plain_point(sheet.dataset.X[sample]))
        mark = "cm-picked" if sample == sheet.picked else "cm-visited" if sample == visited else ""
        body.append(tag("tr", name, x, *cells, tag("td", outcome), class_=mark))
    notes = [title]
    if len(body) < sheet.dataset.n:
        notes.append(t("worksheet.some_rows", count=len(body), n=sheet.dataset.n))
    whole = tag("table", tag("thead", head), tag("tbody", *body))
    caption = tag("p", t("common.space").join(notes))
    return tag("div", caption, tag("div", whole, class_="cm-table cm-rows"))


def matrices(sheet: Sheet) -> Html:
    """U, with a column for each sample, and P, with a row for each center."""
    step, t, dataset = sheet.step, sheet.t, sheet.dataset
    k, assigned = len(step.centers), step.labels.max() >= 0
    own = step.labels[sheet.rows].tolist()
    clusters = cheapest(np.zeros(k), *own, most=max(MOST_CLUSTERS, len(set(own))))
    features = [t.show(name) for name in dataset.features[:MOST_FEATURES]]
    earlier = dict(zip(sheet.before.ids, sheet.before.centers, strict=True))
    moved = np.array(
        [z != earlier.get(i, np.nan) for i, z in zip(step.ids, step.centers, strict=True)]
    )
    coordinates = [
        [_entry(number(*pair), moved[j, a]) for a, pair in enumerate(sheet.coordinates(z))]
        for j, z in zip(clusters, step.centers[clusters], strict=True)
    ]
    parts = [_matrix("P", step, clusters, features, coordinates, dataset.d)]
    if assigned:
        parts.insert(0, _memberships(sheet, clusters))
    kind = "start" if not assigned else "fuzzy" if sheet.has_memberships else "hard"
    notes = [t(f"worksheet.matrices.{kind}")]
    if len(clusters) < k:
        notes.append(t("worksheet.some_clusters", count=len(clusters), k=k))
    caption = tag("p", t("common.space").join(notes))
    return tag("div", caption, tag("div", *parts, class_="cm-tables"))


def _entry(value: object, changed: bool, picked: bool = False) -> Html:
    return tag("td", tag("mark", value) if changed else value, class_="cm-picked" * picked)


def _memberships(sheet: Sheet, clusters: list[int]) -> Html:
    step, rows = sheet.step, sheet.rows
    changed = np.isin(rows, sheet.changed)
    shares = dict(zip(rows, sheet.memberships(rows), strict=True)) if sheet.has_memberships else {}

    def entry(j: int, sample: int, moved: bool) -> Html:
        member = step.labels[sample] == j
        value = f"{shares[sample][j]:.3f}" if shares else int(member)
        return _entry(
            tag("b", value) if member else value, moved and member, sample == sheet.picked
        )

    cells = [[entry(j, *pair) for pair in zip(rows, changed, strict=True)] for j in clusters]
    names = [sheet.dataset.name(sample) for sample in rows]
    return _matrix("U", step, clusters, names, cells, sheet.dataset.n)


def _matrix(
    name: str, step: Step, clusters: list[int], heads: list[str], cells: list[list[Html]], of: int
) -> Html:
    dots = [tag("td", "⋯")] * (len(heads) < of)
    head = tag("tr", tag("td"), *(tag("th", text, scope="col") for text in heads), *dots)
    rows = (
        tag("tr", tag("th", badge(step, j), scope="row"), *row, *dots)
        for j, row in zip(clusters, cells, strict=True)
    )
    body = tag("table", tag("thead", head), tag("tbody", *rows))
    return tag("div", tag("span", tag("i", name), " ="), body, class_=f"cm-matrix cm-matrix-{name}")

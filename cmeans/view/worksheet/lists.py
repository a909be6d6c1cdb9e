"""Clusters written as lists of their members, for algorithms that do not work from centers."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from cmeans.data.dataset import Dataset
from cmeans.data.reading.decisions import excerpt
from cmeans.view.markup import Html, table, tag
from cmeans.view.worksheet.sheet import ALL_ROWS_UP_TO, CHOSEN_ROWS, MOST_CLUSTERS, Sheet, cheapest

_LONGEST_NAME = 20  # characters


def names_of(dataset: Dataset, samples: Sequence[int] | np.ndarray, most: int) -> list[str]:
    """Of the first so many, with dots for the rest."""
    names = [excerpt(dataset.name(sample), _LONGEST_NAME) for sample in samples[:most]]
    return names + ["…"] * (len(samples) > most)


def titled(title: str, header: Sequence[object], rows: Sequence[Sequence[object]]) -> Html:
    return tag("div", tag("p", title), table(header, rows), class_="cm-worked")


def member_lists(sheet: Sheet) -> Html:
    """Each cluster's members after the step, and the samples that are in none."""
    step, t, k = sheet.step, sheet.t, len(sheet.step.sizes)
    most = ALL_ROWS_UP_TO if sheet.dataset.n <= ALL_ROWS_UP_TO else CHOSEN_ROWS

    def line(name: object, label: int) -> Html:
        members = np.flatnonzero(step.labels == label)
        names = names_of(sheet.dataset, members, most)
        said = t("worksheet.members", count=len(members), names=names)
        return tag("p", tag("b", name), " · ", said)

    shown = cheapest(-step.sizes, most=MOST_CLUSTERS)
    lines = [line(sheet.cluster(step, j), j) for j in shown]
    if (step.labels < 0).any():
        lines.append(
            line(t("result.noise" if sheet.has_converged else "worksheet.lists.waiting"), -1)
        )
    key = "none" if not k else "largest" if len(shown) < k else "title"
    return tag("div", tag("p", t(f"worksheet.lists.{key}", count=len(shown), k=k)), *lines)

"""The tables of a finished run: its centers, and what its clusters hold."""

from __future__ import annotations

import numpy as np

from cmeans.analysis import scores
from cmeans.data.dataset import Dataset, Grouping
from cmeans.data.scaling import original_units
from cmeans.engine import History
from cmeans.text import Words, number, percent
from cmeans.view.markup import Html, table, tag
from cmeans.view.projection import digits_needed

MOST_COLUMNS = 30


def share_text(share: float) -> str:
    """In whole percents, but "0%" means none and "100%" all."""
    if 0 < share < 0.01 or 0.99 < share < 1 - 1e-12:
        return "<1%" if share < 0.5 else ">99%"
    return percent(share, 0)


def centers(dataset: Dataset, history: History, names: list[Html], t: Words) -> Html:
    original = original_units(dataset, history.centers)
    points, samples = (history.centers, dataset.X) if original is None else (original, dataset.raw)
    points, samples = points[:, :MOST_COLUMNS], samples[:, :MOST_COLUMNS]
    digits = digits_needed(samples)
    rows = (
        [name, f"{size:,}", *map(number, center.tolist(), digits.tolist())]
        for name, size, center in zip(names, history[-1].sizes, points, strict=True)
    )
    header = ["", t("result.size"), *map(t.show, dataset.features[:MOST_COLUMNS])]
    title = t("result.directions" if original is None else "result.centers")
    rest = [tag("small", t("result.more_features"))] if dataset.d > MOST_COLUMNS else []
    return tag("section", tag("b", title), table(header, rows), *rest)


def mix(grouping: Grouping, labels: np.ndarray, names: list[Html], t: Words) -> Html:
    """The share of each value in each cluster, and in all samples for comparison."""
    counts = scores.confusion(labels, grouping.codes, len(names), len(grouping.values))
    rows = (
        [name, *(share_text(n / row.sum()) if n else "–" for n in row)]
        for name, row in zip([*names, t("result.all")], [*counts, counts.sum(axis=0)], strict=True)
    )
    title = tag("b", t("result.mix", name=grouping.name))
    return tag("section", title, table(["", *grouping.values], rows))


def confusion(
    dataset: Dataset, labels: np.ndarray, classes: np.ndarray, names: list[Html], t: Words
) -> Html:
    counts = scores.confusion(labels, classes, len(names), len(dataset.class_names))
    rows = (
        [name, *(tag("b", n) if n and c == row.argmax() else n for c, n in enumerate(row))]
        for name, row in zip(names, counts, strict=True)
    )
    header = ["", *map(t.show, dataset.class_names)]
    return tag("section", tag("b", t("result.confusion")), table(header, rows))

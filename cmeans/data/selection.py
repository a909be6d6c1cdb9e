"""From a table and the user's choices to the samples that are clustered."""

from __future__ import annotations

from collections.abc import Sequence
from types import EllipsisType

import numpy as np
import pandas as pd

from cmeans.data.dataset import Dataset, Grouping
from cmeans.data.reading import Table
from cmeans.data.reading.decisions import excerpt
from cmeans.data.reading.numbers import plain
from cmeans.text import InputError, Message

MISSING = ("drop", "mean", "zero")
MOST_CLASSES, MOST_GROUPINGS = 1000, 8


def select(
    table: Table,
    features: Sequence[str] | None = None,
    label: str | EllipsisType | None = ...,
    name: str | EllipsisType | None = ...,
    missing: str = "drop",
) -> Dataset:
    """The chosen columns as samples. What is not given is the table's own choice.

    The result's `rows` are positions in `table.frame`. Everywhere on screen, they count from 1.
    """
    label = table.label if label is ... else label
    name = table.name if name is ... else name
    if features is None:
        features = [column for column in usual_features(table, missing) if column != label]
    features = list(features)
    _check(table, features, [label, name], missing)
    gaps = table.frame[features].isna().to_numpy()
    rows = np.flatnonzero(~rows_lost(gaps, missing)).astype(np.int32)
    emptiest = excerpt(features[gaps.sum(axis=0).argmax()])
    if not len(rows):
        raise InputError("reading.select.no_complete_row", name=emptiest)
    notes = []
    if len(rows) < len(gaps):
        counts = {"count": len(gaps) - len(rows), "total": len(gaps)}
        notes.append(Message("reading.select.dropped", name=emptiest, **counts))
    raw, gaps = np.empty((len(rows), len(features))), gaps[rows]
    for j, column in enumerate(features):  # one at a time, so that the table is copied only once
        raw[:, j] = table.frame[column].to_numpy(dtype=float)[rows]
    if gaps.any():
        raw[gaps] = 0
        if missing == "mean":
            np.copyto(raw, raw.sum(axis=0) / (~gaps).sum(axis=0), where=gaps)
        notes.append(Message(f"reading.select.{missing}", count=int(gaps.sum())))
    classes, class_names = (None, ()) if label is None else classes_in(table, label, rows)
    names = None if name is None else _names(table, name, rows)
    groupings = []
    for column in [one for one in table.groups if one not in (*features, label)][:MOST_GROUPINGS]:
        codes, values = classes_in(table, column, rows)
        if codes is not None:
            groupings.append(Grouping(column, codes, values))
    known = (names, classes, class_names, rows, tuple(notes))
    return Dataset(raw, tuple(features), *known, groupings=tuple(groupings))


def rows_lost(gaps: np.ndarray, missing: str) -> np.ndarray:
    """A row with no number at all is not filled with means: it would be nothing else."""
    lost = gaps.any(axis=1) if missing == "drop" else gaps.all(axis=1) & (missing == "mean")
    return np.asarray(lost)


def usual_features(table: Table, missing: str) -> list[str]:
    """Where blanks mean zero, a column that is mostly blank is a feature like any other."""
    kinds = ("feature", "sparse") if missing == "zero" else ("feature",)
    return [name for name, kind in table.kinds.items() if kind in kinds]


def _check(table: Table, features: list[str], others: list[str | None], missing: str) -> None:
    if missing not in MISSING:
        raise InputError("reading.bad_setting", name="missing", value=missing, choices=MISSING)
    if not features:
        raise InputError("reading.select.no_features")
    for column in [*features, *others]:
        if column is not None and column not in table.kinds:
            raise InputError("reading.select.no_column", name=excerpt(str(column)))
    for column in set(features) - set(table.numeric):
        raise InputError("reading.select.not_numeric", name=excerpt(column))


def classes_in(
    table: Table, label: str, rows: np.ndarray
) -> tuple[np.ndarray | None, tuple[str, ...]]:
    """Class indices and names. Male, male and "Male." are one class; A and a are two."""
    column, text = table.frame[label].iloc[rows], table.text(label).iloc[rows]
    numeric = label in table.numeric
    codes, values = pd.factorize(column, sort=numeric)
    if len(values) > MOST_CLASSES:
        sizes = {"count": len(values), "limit": MOST_CLASSES}
        raise InputError("reading.select.many_classes", name=excerpt(label), **sizes)
    if not len(values):
        return None, ()
    written = text[codes >= 0].groupby(codes[codes >= 0]).first().tolist()
    keys = [plain(one).rstrip(".").casefold() if len(one) > 2 else one for one in written]
    merged = pd.factorize(np.array(keys, dtype=object))[0]
    counts = np.bincount(codes[codes >= 0])
    usual = [np.where(merged == j, counts, 0).argmax() for j in range(merged.max() + 1)]
    return np.where(codes < 0, -1, merged[codes]), tuple(written[at] for at in usual)


def _names(table: Table, name: str, rows: np.ndarray) -> Sequence[str]:
    names = table.text(name).iloc[rows]
    unnamed = (names == "").to_numpy()
    names[unnamed] = [f"#{row + 1}" for row in rows[unnamed]]
    return names.array

"""The tables of a run: the samples with their clusters, the centers, and the steps."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from cmeans.data.dataset import Dataset
from cmeans.data.outline import Outline
from cmeans.data.reading import Table
from cmeans.data.reading.headers import distinct
from cmeans.data.scaling import original_units
from cmeans.engine import History, Visit
from cmeans.text import Words
from cmeans.view.export.spreadsheets import FRAGILE_DIGITS
from cmeans.view.names import Names, cluster_name, given_name

# Details of each step cost a copy of its labels, and a cell for each coordinate of each center.
_MOST_LABELS_WALKED, _MOST_CENTER_CELLS = 200_000_000, 200_000


def sample_cells(dataset: Dataset, outline: Outline | None = None) -> int:
    """The size of `labeled_frame`, less any names and classes that it adds."""
    return dataset.n + (dataset.raw.size if outline is None else outline.cells)


def step_cells(dataset: Dataset, history: History) -> int:
    """The most that `steps_frame` can have."""
    return 8 * len(history) + min(len(history) * history.k * dataset.d, _MOST_CENTER_CELLS)


def labeled_frame(
    t: Words, dataset: Dataset, labels: np.ndarray, table: Table | None = None, names: Names = ()
) -> pd.DataFrame:
    """Every row of the data with its cluster, from 1. A row that was left out has none."""
    if table is None:
        frame, rows = _own_frame(t, dataset), np.arange(dataset.n)
    else:
        frame = pd.DataFrame({name: _as_written(table, name) for name in table.kinds}, copy=False)
        rows = table.kept if dataset.rows is None else table.kept[dataset.rows]
    clusters = pd.Series(labels + 1, index=rows, dtype="Int64")[labels >= 0]
    return _named([*frame.items(), *_clusters(t, clusters.reindex(frame.index), names)])


def _clusters(t: Words, numbers: pd.Series, names: Names) -> list[tuple[str, Any]]:
    """The clusters' numbers, and beside them their names if the user has given any."""
    columns: list[tuple[str, Any]] = [(t("downloads.cluster"), numbers)]
    if any(names):
        ids = numbers.dropna().unique() - 1
        called = {i + 1: given_name(names, i) or cluster_name((), i, t) for i in ids.tolist()}
        columns.append((t("downloads.cluster_name"), numbers.map(called)))
    return columns


def _own_frame(t: Words, dataset: Dataset) -> pd.DataFrame:
    names = np.arange(1, dataset.n + 1) if dataset.names is None else list(dataset.names)
    columns = [(t("downloads.sample"), names), *_features(t, dataset, dataset.raw)]
    if dataset.classes is not None:
        classes = np.array([*map(t.show, dataset.class_names), ""], dtype=object)
        columns.append((t("downloads.class"), classes[dataset.classes]))
    return _named(columns)


def _as_written(table: Table, name: str) -> pd.Series:
    """Plain numbers as numbers, which every locale reads; ids, units and words as they were."""
    text = table.cells[name].reset_index(drop=True)
    if name not in table.numeric or name in table.units:
        return text
    if table.kinds[name] != "feature" and text.str.strip().str.fullmatch(FRAGILE_DIGITS).any():
        return text.str.strip()
    numbers = table.frame[name].set_axis(table.kept).reindex(text.index)
    if (numbers.dropna() % 1 == 0).all() and numbers.abs().max() < 2**53:
        numbers = numbers.astype("Int64")
    unread = numbers.isna() & (text.str.strip() != "")
    if not unread.any():
        return numbers
    rest = text[unread]
    if table.decisions["decimal"].value == ".":  # totals were never parsed, but are numbers
        rest = pd.to_numeric(rest, errors="coerce").astype(object).fillna(rest)
    return numbers.astype(object).mask(unread, rest)


def centers_frame(
    t: Words,
    dataset: Dataset,
    centers: np.ndarray,
    labels: np.ndarray,
    ids: np.ndarray | None = None,
    names: Names = (),
) -> pd.DataFrame:
    """Each cluster's size and center: in the original units where it has them, and as scaled."""
    columns: list[tuple[str, Any]] = [
        *_clusters(t, pd.Series(np.arange(len(centers)) if ids is None else ids) + 1, names),
        (t("downloads.size"), np.bincount(labels[labels >= 0], minlength=len(centers))),
    ]
    original = original_units(dataset, centers)
    if original is not None:
        columns += _features(t, dataset, original)
    if dataset.scale != "none":
        columns += _scaled_features(t, dataset, centers)
    return _named(columns)


def steps_frame(t: Words, history: History, dataset: Dataset | None = None) -> pd.DataFrame:
    """One row a step. With its dataset, a run that is not huge also shows moves and centers."""
    columns: list[tuple[str, Any]] = [
        (t("downloads.step"), np.arange(len(history))),
        (t("downloads.iteration"), history.iterations),
        (t("downloads.phase"), _phase_names(t, history)),
        ("J_c", history.jcs),
    ]
    if not np.array_equal(history.criteria, history.jcs, equal_nan=True):
        columns.append((t("downloads.criterion"), history.criteria))
    if dataset is not None and len(history) * dataset.n <= _MOST_LABELS_WALKED:
        columns += _step_details(t, history, dataset)
    return _named(columns)


def _phase_names(t: Words, history: History) -> pd.Series:
    """Each step's phase, as the algorithm of its stage calls it."""
    parts = np.split(history.phases, [stage.first_step for stage in history.stages[1:]])
    columns = []
    for stage, phases in zip(history.stages, parts, strict=True):
        own = t.about(stage.algorithm)
        names = {phase: own(f"downloads.phases.{phase}") for phase in set(phases.tolist())}
        columns.append(pd.Series(phases).map(names))
    return pd.concat(columns, ignore_index=True)


def _step_details(t: Words, history: History, dataset: Dataset) -> list[tuple[str, Any]]:
    # A new cluster takes the lowest free id, so no id reaches the largest number of clusters.
    k = int(history.ks.max())
    fits = len(history) * k * dataset.d <= _MOST_CENTER_CELLS and k * dataset.d <= 1000
    centers = np.full((len(history), k if fits else 0, dataset.d), np.nan)
    moves = {}
    for step in history:
        if fits:
            centers[step.index, step.ids] = step.centers
        if step.phase == "move" and isinstance(visit := step.event, Visit):
            ends = (None if j is None else step.ids[j] for j in (visit.source, visit.target))
            moves[step.index] = dataset.name(visit.sample), *ends
    columns: list[tuple[str, Any]] = []
    if moves:
        table = pd.DataFrame.from_dict(moves, orient="index").reindex(range(len(history)))
        columns.append((t("downloads.sample"), table[0]))
        columns.append((t("downloads.source"), table[1].astype("Int64") + 1))
        columns.append((t("downloads.target"), table[2].astype("Int64") + 1))
    for j in range(centers.shape[1]):
        for name, values in _scaled_features(t, dataset, centers[:, j]):
            columns.append((t("downloads.center", cluster=j + 1, name=name), values))
    return columns


def _scaled_features(t: Words, dataset: Dataset, points: np.ndarray) -> list[tuple[str, Any]]:
    columns = _features(t, dataset, points)
    if dataset.scale == "none":
        return columns
    scale = t(f"scaling.name.{dataset.scale}")
    return [(t("downloads.scaled", name=name, scale=scale), values) for name, values in columns]


def _features(t: Words, dataset: Dataset, points: np.ndarray) -> list[tuple[str, np.ndarray]]:
    return list(zip(map(t.show, dataset.features), points.T, strict=True))


def _named(columns: Iterable[tuple[str, Any]]) -> pd.DataFrame:
    """A frame in which a user's column called Cluster and ours are both kept."""
    names, values = zip(*columns, strict=True)
    return pd.DataFrame(dict(zip(distinct(list(names)), values, strict=True)), copy=False)

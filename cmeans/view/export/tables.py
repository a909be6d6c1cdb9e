"""The tables of a run: the samples with their clusters, the centers, and the steps."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from cmeans.analysis.belonging import KINDS, has_noise, kind_counts, kinds, largest_memberships
from cmeans.data.dataset import Dataset
from cmeans.data.outline import Outline
from cmeans.data.reading import Table
from cmeans.data.reading.headers import distinct
from cmeans.data.scaling import original_covariances, original_units
from cmeans.engine import ALGORITHMS, History, Visit, Wave
from cmeans.text import Words
from cmeans.view.export.spreadsheets import FRAGILE_DIGITS
from cmeans.view.names import Names, cluster_name, given_name

# Details of each step cost a copy of its labels, and a cell for each coordinate of each center.
_MOST_LABELS_WALKED, _MOST_CENTER_CELLS = 200_000_000, 200_000
_MOST_PAIRED = 64  # features, whose covariances get a column for each pair

Column = tuple[str, Any]


def sample_cells(dataset: Dataset, outline: Outline | None = None) -> int:
    """The size of `labeled_frame`, less any names and classes that it adds."""
    return dataset.n + (dataset.raw.size if outline is None else outline.cells)


def step_cells(dataset: Dataset, history: History) -> int:
    """The most that `steps_frame` can have."""
    return 12 * len(history) + min(len(history) * history.k * (dataset.d + 1), _MOST_CENTER_CELLS)


def labeled_frame(
    t: Words,
    dataset: Dataset,
    labels: np.ndarray,
    table: Table | None = None,
    names: Names = (),
    more: Sequence[Column] = (),
    noise: bool = False,
) -> pd.DataFrame:
    """Every row of the data with its cluster, from 1. A row that was left out has none.

    `more` has a value for each sample. With `noise`, that is what a label of −1 means.
    """
    if table is None:
        frame, rows = _own_frame(t, dataset), np.arange(dataset.n)
    else:
        frame = pd.DataFrame({name: _as_written(table, name) for name in table.kinds}, copy=False)
        rows = table.kept if dataset.rows is None else table.kept[dataset.rows]
    clusters = pd.Series(labels + 1, index=rows, dtype="Int64")[labels >= 0]
    columns = _clusters(t, clusters.reindex(frame.index), names)
    if noise and (labels < 0).any():
        is_noise, word = frame.index.isin(rows[labels < 0]), t("result.kind.noise")
        columns = [(name, values.astype(object).mask(is_noise, word)) for name, values in columns]
    columns += [(name, pd.Series(values, rows).reindex(frame.index)) for name, values in more]
    return _named([*frame.items(), *columns])


def samples_frame(
    t: Words, dataset: Dataset, history: History, table: Table | None = None, names: Names = ()
) -> pd.DataFrame:
    """The `labeled_frame` at the end of a run, with how firmly each sample belongs."""
    end, t = history[-1], t.about(history.algorithm)
    more: list[Column] = []
    if (found := kinds(history)) is not None:
        words = np.array([t(f"result.kind.{kind}") for kind in KINDS], dtype=object)
        more.append((t("downloads.kind"), words[found]))
    if (shares := largest_memberships(history)) is not None:
        more.append((t("downloads.membership"), shares))
    labels = np.append(end.ids, -1)[end.labels]  # as on screen, which has gaps after ISODATA
    return labeled_frame(t, dataset, labels, table, names, more, has_noise(history))


def _clusters(t: Words, numbers: pd.Series, names: Names) -> list[Column]:
    """The clusters' numbers, and beside them their names if the user has given any."""
    columns: list[Column] = [(t("downloads.cluster"), numbers)]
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


def with_amounts(frame: pd.DataFrame, table: Table) -> tuple[pd.DataFrame, dict[int, str]]:
    """A `labeled_frame` with $5 and 14% as numbers, and the units by the place of their columns."""
    frame, places = frame.copy(deep=False), {name: j for j, name in enumerate(table.kinds)}
    for name in table.units:
        frame.isetitem(places[name], _as_written(table, name, keep_unit=False))
    return frame, {places[name]: unit for name, unit in table.units.items()}


def _as_written(table: Table, name: str, keep_unit: bool = True) -> pd.Series:
    """Plain numbers as numbers, which every locale reads; ids, units and words as they were."""
    text = table.cells[name].reset_index(drop=True)
    if name not in table.numeric or (keep_unit and name in table.units):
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
    more: Sequence[Column] = (),
) -> pd.DataFrame:
    """Each cluster's size and center: in the original units where it has them, and as scaled."""
    columns: list[Column] = [
        *_clusters(t, pd.Series(np.arange(len(centers)) if ids is None else ids) + 1, names),
        (t("downloads.size"), np.bincount(labels[labels >= 0], minlength=len(centers))),
    ]
    original = original_units(dataset, centers)
    if original is not None:
        columns += _features(t, dataset, original)
    if dataset.scale != "none":
        columns += _scaled_features(t, dataset, centers)
    return _named([*columns, *more])


def clusters_frame(t: Words, dataset: Dataset, history: History, names: Names = ()) -> pd.DataFrame:
    """The `centers_frame` at the end of a run, with all else that is known of each cluster."""
    end = history[-1]
    more = [(t(f"result.count.{kind}"), counts) for kind, counts in kind_counts(history).items()]
    if end.weights is not None and end.covariances is not None:
        more += [(t("result.weight"), end.weights), *_covariances(t, dataset, end.covariances)]
    frame = centers_frame(t, dataset, end.centers, end.labels, end.ids, names, more)
    if has_noise(history) and (noise := int(np.count_nonzero(end.labels < 0))):
        frame = frame.astype(object).reindex(range(history.k + 1))
        frame.iloc[-1, 0], frame.iloc[-1, 2 if any(names) else 1] = t("result.kind.noise"), noise
    return frame


def _covariances(t: Words, dataset: Dataset, matrices: np.ndarray) -> Iterator[Column]:
    """The upper half of each matrix. Of very many features, the diagonal."""
    names, matrices = dataset.features, original_covariances(dataset, matrices)
    for a, name in enumerate(names):
        yield t("downloads.variance", name=name), matrices[:, a, a]
        for b in range(a + 1, dataset.d if dataset.d <= _MOST_PAIRED else 0):
            yield t("downloads.covariance", first=name, second=names[b]), matrices[:, a, b]


def steps_frame(t: Words, history: History, dataset: Dataset | None = None) -> pd.DataFrame:
    """One row a step. With its dataset, a run that is not huge also shows moves and centers."""
    row = ALGORITHMS[history.algorithm]
    columns: list[Column] = [
        (t("downloads.step"), np.arange(len(history))),
        *[(t("downloads.iteration"), history.iterations)] * row.has_start,
        (t("downloads.phase"), _phase_names(t, history)),
        *[(t("downloads.clusters"), history.ks)] * (not row.has_start),
        *[("J_c", history.jcs)] * row.has_centers,
    ]
    if not np.array_equal(history.criteria, history.jcs, equal_nan=True) or not row.has_centers:
        own = t.about(row.name) if len(history.stages) == 1 else t
        columns.append((own("downloads.criterion"), history.criteria))
    if dataset is not None and len(history) * dataset.n <= _MOST_LABELS_WALKED:
        columns += _step_details(t, history, dataset) if row.has_start else _waves(t, history)
    if dataset is not None and history.tree is not None:
        columns += _merges(t, history, dataset)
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


def _merges(t: Words, history: History, dataset: Dataset) -> list[Column]:
    """Read from the tree. Each cluster is also named by its first sample, as in a textbook."""
    assert history.tree is not None and history.tree_ids is not None
    tree, ids, n = history.tree[: history.stages[0].n_iter], history.tree_ids, dataset.n
    firsts, rows = list(range(n)), []
    for node, (a, b, distance, size) in enumerate(tree.tolist(), n):
        kept, gone = sorted((int(a), int(b)), key=lambda child: ids[child] != ids[node])
        names = dataset.name(firsts[kept]), dataset.name(firsts[gone])
        rows.append((ids[kept] + 1, ids[gone] + 1, *names, distance, int(size)))
        firsts.append(min(firsts[kept], firsts[gone]))
    heads = [
        t(f"downloads.{key}")
        for key in ("kept", "gone", "first_of_kept", "first_of_gone", "distance", "new_size")
    ]
    return _from_step_one(heads, rows, len(history))


def _waves(t: Words, history: History) -> list[Column]:
    waves: list[Wave] = [] if history.core is None else [step.event for step in history][1:]
    rows = [(wave.cluster + 1, len(wave.samples), wave.cores, wave.size) for wave in waves]
    heads = [t(f"downloads.{key}") for key in ("cluster", "joined", "joined_cores", "new_size")]
    return _from_step_one(heads, rows, len(history))


def _from_step_one(names: list[str], rows: Sequence[tuple[Any, ...]], steps: int) -> list[Column]:
    frame = pd.DataFrame(rows, range(1, len(rows) + 1), names)
    frame = frame.astype(dict.fromkeys(frame.select_dtypes("integer"), "Int64"))
    return [(name, frame[name].reindex(range(steps))) for name in names if rows]


def _step_details(t: Words, history: History, dataset: Dataset) -> list[Column]:
    # A new cluster takes the lowest free id, so no id reaches the largest number of clusters.
    # The steps of a tree have too many clusters for a column each, so they are passed over.
    first = 0 if history.tree is None else history.stages[1].first_step
    k = int(history.ks[first:].max())
    fits = len(history) * k * dataset.d <= _MOST_CENTER_CELLS and k * dataset.d <= 1000
    centers = np.full((len(history), k if fits else 0, dataset.d), np.nan)
    weights, moves = np.full(centers.shape[:2], np.nan), {}
    for step in history.walk(range(first, len(history))):
        if fits and step.weights is not None:
            weights[step.index, step.ids] = step.weights
        if fits:
            centers[step.index, step.ids] = step.centers
        if step.phase == "move" and isinstance(visit := step.event, Visit):
            ends = (None if j is None else step.ids[j] for j in (visit.source, visit.target))
            moves[step.index] = dataset.name(visit.sample), *ends
    columns: list[Column] = []
    if moves:
        table = pd.DataFrame.from_dict(moves, orient="index").reindex(range(len(history)))
        columns.append((t("downloads.sample"), table[0]))
        columns.append((t("downloads.source"), table[1].astype("Int64") + 1))
        columns.append((t("downloads.target"), table[2].astype("Int64") + 1))
    for j in range(centers.shape[1]):
        for name, values in _scaled_features(t, dataset, centers[:, j]):
            columns.append((t("downloads.center", cluster=j + 1, name=name), values))
        if np.isfinite(weights).any():
            columns.append((t("downloads.weight_of", cluster=j + 1), weights[:, j]))
    return columns


def _scaled_features(t: Words, dataset: Dataset, points: np.ndarray) -> list[Column]:
    columns = _features(t, dataset, points)
    if dataset.scale == "none":
        return columns
    scale = t(f"scaling.name.{dataset.scale}")
    return [(t("downloads.scaled", name=name, scale=scale), values) for name, values in columns]


def _features(t: Words, dataset: Dataset, points: np.ndarray) -> list[tuple[str, np.ndarray]]:
    return list(zip(map(t.show, dataset.features), points.T, strict=True))


def _named(columns: Iterable[Column]) -> pd.DataFrame:
    """A frame in which a user's column called Cluster and ours are both kept."""
    names, values = zip(*columns, strict=True)
    return pd.DataFrame(dict(zip(distinct(list(names)), values, strict=True)), copy=False)

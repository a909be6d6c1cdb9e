"""`cluster`: from a table to its clusters, with everything labeled."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from cmeans.analysis import scores
from cmeans.analysis.belonging import KINDS, has_noise, kind_counts, kinds, largest_memberships
from cmeans.analysis.choose_k.solutions import is_misplaced
from cmeans.analysis.choose_k.validity import anova_scores
from cmeans.analysis.profiles import MOST_SAMPLED, Profile, profile
from cmeans.data.dataset import Dataset
from cmeans.data.scaling import original_covariances, original_units, scaled_units
from cmeans.engine import ALGORITHMS, Algorithm, History, Partition, Rows, fit
from cmeans.engine.collapse import warn_caller
from cmeans.engine.samples import as_numbers
from cmeans.notebook.choosing import ChoiceOfK
from cmeans.notebook.inputs import GivenTable, on_scale
from cmeans.notebook.predicting import new_frame, new_points
from cmeans.notebook.summary import as_html, as_lines
from cmeans.text import InputError, Message, number
from cmeans.view.result.sentence import sentence

COLUMN = "cluster"
MOST_DESCRIBED = 12  # clusters whose sentence is printed


def cluster(
    data: Any,
    k: int | None = None,
    *,
    scale: str | None = None,
    features: Any = None,
    label: Any = ...,
    missing: str = "drop",
    **keywords: Any,
) -> Clustering:
    """Cluster the rows of a DataFrame, a `Table`, a file (its path or bytes), an array or lists.

    `scale` is "none", "zscore", "minmax", "cosine" or "correlation". It must be given if one
    feature holds nearly all of the variance. `features` and `label` name the columns to cluster by
    and that of the known classes; by default they are chosen as in the app. A row with a gap is
    left out, unless `missing` is "mean" or "zero". The keywords of `read_table` apply to a file,
    and all others go to `fit`, such as ``algorithm="swap"`` for the best partition.
    """
    if isinstance(k, ChoiceOfK):
        raise InputError("notebook.choice_as_k")
    given = GivenTable.of(data, keywords)
    dataset = on_scale(given.samples(features, label, missing), scale)
    if "init" in keywords:
        keywords["init"] = _start(keywords["init"], given, dataset)
    try:
        history = fit(dataset.X, k, **keywords)
    except InputError as error:
        if error.key == "engine.k_too_large" and dataset.n < len(given.frame):
            raise InputError(
                "notebook.after_gaps", why=dataset.notes[0], problem=error.message
            ) from None
        raise
    warn_caller(history.stages[-1].warning(history.k))
    return Clustering(history, dataset, given, missing, tuple(given.notes(features, label)))


def _start(init: Any, given: GivenTable, dataset: Dataset) -> Any:
    """A start that speaks of the table's rows and units, as one that speaks of the samples."""
    rows = np.asarray(dataset.rows)
    if init is None or isinstance(init, str):
        return init
    if isinstance(init, Rows):
        for row in np.setdiff1d(init.rows, rows, assume_unique=True).tolist():
            raise InputError("notebook.row_left_out", row=row)
        return Rows(tuple(np.searchsorted(rows, init.rows).tolist()))
    if isinstance(init, Partition):
        is_of_table = len(init.labels) == len(given.frame)
        return Partition(np.take(init.labels, rows).tolist()) if is_of_table else init
    if not isinstance(init, pd.DataFrame):
        what = Message("engine.the_centers")
        centers = as_numbers(init, what)
        if centers.ndim not in (1, 2) or centers.size != len(centers) * dataset.d:
            raise InputError(
                "engine.points_shape", what=what, shape=str(centers.shape), d=dataset.d
            )
        return scaled_units(dataset, centers.reshape(-1, dataset.d))
    return new_points(init, given, dataset, "drop")


def _free(name: str, taken: Container[Any], suffix: str) -> str:
    while name in taken:
        name += suffix
    return name


def _add(frame: pd.DataFrame, at: int, name: str, values: Any) -> None:
    blanks = [""] * (frame.columns.nlevels - 1)  # under a header of several rows
    frame.insert(at, (name, *blanks) if blanks else name, values)


def _in_rows(values: Any, rows: np.ndarray, count: int) -> Any:
    """One for each of `count` rows, and missing elsewhere. An index, unlike these, may repeat."""
    return pd.Series(values, rows).reindex(range(count)).array


def _cluster_numbers(labels: np.ndarray, rows: np.ndarray, index: pd.Index) -> pd.Series:
    return pd.Series(_in_rows(pd.array(labels, "Int64"), rows, len(index)), index, name=COLUMN)


@dataclass(frozen=True, eq=False, repr=False)
class Clustering:
    """The clusters of a table. They count from 0, and each table is worked out when first read."""

    history: History  # the run, on the scaled numbers
    _dataset: Dataset
    _given: GivenTable
    _missing: str
    _decided: tuple[Message, ...]

    @property
    def k(self) -> int:
        return self.history.k

    @property
    def features(self) -> list[Any]:
        return list(self._given.labels(self._dataset.features))

    @property
    def scale(self) -> str:
        return self._dataset.scale

    @property
    def labels(self) -> pd.Series:
        """The "cluster" column of `rows`."""
        return self.rows[COLUMN]

    @cached_property
    def rows(self) -> pd.DataFrame:
        """The whole table, with a "cluster" column: −1 for noise, missing for a row left out."""
        frame, history, used = self._given.frame, self.history, np.asarray(self._dataset.rows)
        known = (history.labels >= 0) | has_noise(history)
        numbers = _cluster_numbers(history.labels[known], used[known], frame.index)
        rows = frame.rename(columns={COLUMN: self._earlier_column})
        _add(rows, rows.shape[1], COLUMN, numbers.array)
        more: dict[str, Any] = {}
        if (found := kinds(history)) is not None:
            more["kind"] = pd.Categorical.from_codes(found, pd.Index(KINDS))
        if history.weights is not None:
            more["membership"] = largest_memberships(history)
        for name, values in more.items():
            column = _in_rows(values, used, len(frame))
            _add(rows, rows.shape[1], _free(name, frame, "_in_cluster"), column)
        return rows

    @property
    def _earlier_column(self) -> str:
        """What the table's own "cluster" column is called in `rows`."""
        return _free(COLUMN, self._given.frame, "_before")

    @cached_property
    def centers(self) -> pd.DataFrame:
        """In the original units. Under "cosine" and "correlation" they are directions."""
        if not self._row.has_centers:
            raise InputError("notebook.no_centers", algorithm=self._row.name)
        original = original_units(self._dataset, self.history.centers)
        return self._by_feature(self.history.centers if original is None else original)

    @cached_property
    def covariances(self) -> pd.DataFrame | None:
        """A mixture's, in the original units: `.loc[j]` is the matrix of cluster j."""
        if self.history.covariances is None:
            return None
        matrices = original_covariances(self._dataset, self.history.covariances)
        names = self._given.labels(self._dataset.features)
        levels = [pd.RangeIndex(self.k), names.to_flat_index()]
        index = pd.MultiIndex.from_product(levels, names=[COLUMN, None])
        return pd.DataFrame(matrices.reshape(-1, self._dataset.d), index, names)

    @property
    def _row(self) -> Algorithm:
        return ALGORITHMS[self.history.algorithm]

    @cached_property
    def _profile(self) -> Profile:
        return profile(self._dataset, self.history.labels, self.history.centers)

    @cached_property
    def profile(self) -> pd.DataFrame:
        """Each cluster's size, share of J_c and silhouette, and its means in the original units."""
        found, frame = self._profile, self._by_feature(self._profile.means)
        figures = {"size": found.sizes, **kind_counts(self.history)}
        figures |= {} if self.history.weights is None else {"weight": self.history.weights}
        figures |= {"jc_share": found.shares} if self._row.has_centers else {}
        figures["silhouette"] = found.silhouettes
        for at, (name, values) in enumerate(figures.items()):
            _add(frame, at, _free(name, frame, "_of_cluster"), values)
        return frame

    @cached_property
    def differences(self) -> pd.DataFrame:
        """How far each cluster's mean lies from the overall mean, in standard deviations."""
        return self._by_feature(self._profile.differences)

    @cached_property
    def descriptions(self) -> list[Message]:
        """For each cluster, a sentence on what sets it apart."""
        return [sentence(self._dataset, self._profile, j) for j in range(self.k)]

    @cached_property
    def scores(self) -> pd.Series:
        """Of the whole partition, on the scale that was clustered."""
        history, classes = self.history, self._dataset.classes
        X, placed = self._dataset.X, history.labels >= 0
        found = {"jc": history.jc} if self._row.has_centers else {}
        found[self._row.criterion] = history.criterion
        found |= {"noise": int(np.count_nonzero(~placed))} if has_noise(history) else {}
        found["silhouette"] = self._profile.silhouette
        is_split = 1 < np.count_nonzero(self._profile.sizes) <= MOST_SAMPLED  # it takes k² numbers
        anova = (
            anova_scores(X if placed.all() else X[placed], history.labels[placed])
            if is_split
            else {}
        )
        found |= {name: anova.get(name, np.nan) for name in ("davies_bouldin", "pseudo_f")}
        if classes is not None:
            found["accuracy"] = scores.purity(history.labels, classes)
            found["adjusted_rand"] = scores.adjusted_rand(history.labels, classes)
        return pd.Series(found, name="scores")

    def predict(self, data: Any) -> pd.Series:
        """Each new row's nearest center or likeliest component, once it is scaled as the rest.

        Columns are matched by name. A row that `cluster` would have left out gets a missing value.
        """
        if not self._row.has_start:
            raise InputError("notebook.cannot_predict", algorithm=self._row.name)
        frame = new_frame(data, self._dataset.d)
        points = new_points(frame, self._given, self._dataset, self._missing)
        rows = np.flatnonzero(~np.isnan(points).any(axis=1))
        labels = self.history.predict(points[rows]) if len(rows) else rows
        return _cluster_numbers(labels, rows, frame.index)

    @property
    def notes(self) -> list[Message]:
        """All that was decided on the way, and what to watch out for."""
        return [*self._decided, *self._cautions]

    @cached_property
    def _cautions(self) -> list[Message]:
        dataset, history = self._dataset, self.history
        notes = list(dataset.notes)
        if COLUMN in self._given.frame:
            notes.append(Message("notebook.renamed", name=self._earlier_column))
        if self._row.has_centers and original_units(dataset, history.centers[:0]) is None:
            notes.append(Message("notebook.directions"))
        if merged := history.stages[-1].warning(history.k):
            notes.append(merged)
        elif history.stop_reason != "converged":
            notes.append(Message("notebook.cut_short", reason=history.stop_reason))
        elif has_noise(history):
            settings, count = history.stages[-1].settings, int(np.sum(history.labels < 0))
            notes.append(Message("notebook.noise", noise=count, **settings))
        elif history.k > 1 and self._row.has_start and not self._row.has_own_criterion:
            notes += [Message("notebook.misplaced")] * is_misplaced(
                dataset.X, history.labels, history.k
            )
        if flat := [one.cluster for one in history.stages[-1].collapsed]:
            notes.append(Message("notebook.collapsed", clusters=flat, count=len(flat)))
        if self._profile.sampled and (history.k < 2 or np.isfinite(self._profile.silhouette)):
            notes.append(Message("notebook.sampled", size=self._profile.sampled))
        return notes

    def _by_feature(self, values: np.ndarray) -> pd.DataFrame:
        index = pd.RangeIndex(self.k, name=COLUMN)
        return pd.DataFrame(values, index, self._given.labels(self._dataset.features))

    @property
    def _summary(self) -> tuple[str, pd.DataFrame, list[Message]]:
        dataset, history = self._dataset, self.history
        facts = {"count": self.k, "n": dataset.n, "jc": number(history.jc, 6), "scale": self.scale}
        key = "notebook.heading" if self._row.has_centers else "notebook.plain_heading"
        heading = Message(key, algorithm=history.algorithm, **facts)
        about_columns = [note for note in self._decided if note in self._given.table.remarks]
        said = [
            Message("notebook.described", number=j, sentence=sentence(dataset, self._profile, j))
            for j in range(min(self.k, MOST_DESCRIBED))
        ]
        return heading, self.profile, [*said, *about_columns, *self._cautions]

    def __repr__(self) -> str:
        return as_lines(*self._summary)

    def _repr_html_(self) -> str:
        return as_html(*self._summary)

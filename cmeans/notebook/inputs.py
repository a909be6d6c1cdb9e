"""Whatever a program gives as its data, turned into a table and then into samples."""

from __future__ import annotations

import io
import os
import warnings
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from cmeans.data.dataset import Dataset
from cmeans.data.reading import Table, read
from cmeans.data.reading.decisions import KEYS, excerpt
from cmeans.data.reading.frames import is_unnamed, read_frame
from cmeans.data.reading.reader import contents, warn_of_questions
from cmeans.data.reading.values import as_text
from cmeans.data.scaling import SCALES, dominant_feature, has_unlike_units, rescale
from cmeans.data.selection import MISSING, classes_in, select
from cmeans.engine.settings import check_name
from cmeans.text import InputError, Message, percent

FILES = (str, os.PathLike, bytes, bytearray, memoryview, io.IOBase)
_LISTED = 12  # columns that a refusal names


def as_frame(data: Any) -> pd.DataFrame:
    """Data that is already in memory, as a DataFrame. Nothing done to that reaches the caller's."""
    if hasattr(data, "to_pandas") and not isinstance(data, pd.DataFrame | pd.Series):
        data = data.to_pandas()
    if isinstance(data, pd.DataFrame):
        return data.copy(deep=False)  # pandas copies the values only if either side changes them
    if isinstance(data, np.ndarray) and data.ndim not in (1, 2):
        raise InputError("engine.bad_shape", shape=str(data.shape))
    if isinstance(data, list | tuple):
        rows = [row for row in data if not isinstance(row, Mapping)]
        if len({len(row) if pd.api.types.is_list_like(row) else 0 for row in rows}) > 1:
            raise InputError("engine.ragged", what=Message("engine.the_data"))
        data = list(data)
    if isinstance(data, pd.Series | np.ndarray | list | range | Mapping):
        try:
            return pd.DataFrame(data)
        except (TypeError, ValueError):
            pass
    raise InputError("notebook.not_a_table", kind=type(data).__name__)


@dataclass(frozen=True, eq=False)
class GivenTable:
    frame: pd.DataFrame  # as the caller knows it, with its own index, labels and dtypes
    table: Table  # the same rows and columns, as they were read
    is_file: bool

    @classmethod
    def of(cls, data: Any, keywords: dict[str, Any]) -> GivenTable:
        """Takes the keywords that are about reading out of `keywords`."""
        if isinstance(data, Table) and _is_as_read(data):
            return cls(as_frame(data.frame), data, True)
        if isinstance(data, FILES):
            table = read(
                contents(data), **{key: keywords.pop(key) for key in KEYS if key in keywords}
            )
            frame = table.frame
        else:
            frame = as_frame(data.frame if isinstance(data, Table) else data)
            if frame.empty:
                raise InputError("engine.bad_shape", shape=str(frame.shape))
            table = read_frame(frame, decimal=keywords.pop("decimal", None))
        warn_of_questions(table, 4)
        return cls(frame, table, isinstance(data, FILES))

    @property
    def has_names(self) -> bool:
        return not is_unnamed(self.frame)

    def labels(self, names: tuple[str, ...]) -> pd.Index:
        """The caller's own labels of these columns, unless those do not tell them apart."""
        if not self.frame.columns.is_unique:
            return pd.Index(names)
        return self.frame.columns[self.table.frame.columns.get_indexer(names)]

    def samples(self, features: Any, label: Any, missing: Any) -> Dataset:
        """`label` names a column, or gives each row's class, as scikit-learn's y does."""
        table, classes = self.table, None
        if features is not None:
            listed = features if self._is_several(features) else [features]
            features = [*dict.fromkeys(map(self._column, listed))]
        elif not table.features:
            raise InputError("notebook.no_features" if table.numeric else "notebook.no_numbers")
        if self._is_several(label):
            label, classes = None, self._table_of_classes(label)
        elif label is ...:
            label = None if table.label in (features or ()) else table.label
        elif label is not None:
            label = self._column(label)
        dataset = select(table, features, label, missing=check_name("missing", missing, MISSING))
        rows, index = np.asarray(dataset.rows), self.frame.index
        if classes is not None:
            codes, names = classes_in(classes, "label", rows)
            dataset = replace(dataset, classes=codes, class_names=names)
        if dataset.names is None and pd.api.types.is_string_dtype(index):
            dataset = replace(dataset, names=as_text(index.to_series()).array[rows])
        return dataset

    def _table_of_classes(self, values: Any) -> Table:
        column = as_frame(values if isinstance(values, pd.DataFrame) else pd.Series(list(values)))
        if column.shape != (len(self.frame), 1) or np.ndim(column.iat[0, 0]):
            raise InputError("notebook.label_length", n=len(self.frame))
        return read_frame(column.set_axis(["label"], axis=1))

    def _is_several(self, labels: Any) -> bool:
        return pd.api.types.is_list_like(labels) and not self._has(labels)

    def _has(self, label: Any) -> bool:
        return isinstance(label, Hashable) and label in list(self.frame.columns)

    def _column(self, label: Any) -> str:
        """The table's name for the column that the caller means."""
        names = list(self.table.kinds)
        if self._has(label):
            return names[list(self.frame.columns).index(label)]
        if isinstance(label, str) and label in names:
            return label
        own = [excerpt(str(one)) for one in self.frame.columns[:_LISTED]]
        own += ["…"] * (len(names) > _LISTED)
        raise InputError("notebook.no_column", name=excerpt(str(label)), columns=own)

    def notes(self, features: Any, label: Any) -> list[Message]:
        """What was decided for the caller. A DataFrame has no layout to speak of."""
        notes = self.table.notes if self.is_file else list(self.table.remarks)
        overruled = ("reading.left_out.",) * (features is not None)
        overruled += ("reading.label",) * (label is not ...)
        return [note for note in notes if not note.key.startswith(overruled)]


def _is_as_read(table: Table) -> bool:
    """A program may have sorted its `frame`, or added to it."""
    frame = table.frame
    return frame.index.equals(pd.RangeIndex(len(table.kept))) and [*frame] == [*table.kinds]


def on_scale(dataset: Dataset, scale: Any, *, may_refuse: bool = True) -> Dataset:
    """With no scale chosen, this refuses where the app asks, and adds a note where it reminds."""
    if scale is not None:
        return rescale(dataset, check_name("scale", scale, SCALES))
    if not (found := dominant_feature(dataset)):
        return dataset
    facts = {"feature": dataset.features[found[0]], "share": percent(found[1])}
    note = Message("notebook.unlike_units", **facts)
    if has_unlike_units(dataset, found[1]):
        if may_refuse:
            raise InputError(note)
        warnings.warn(note, stacklevel=3)
    return replace(dataset, notes=(*dataset.notes, note))

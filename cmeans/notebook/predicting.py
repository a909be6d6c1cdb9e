"""New rows, brought into the space in which a table was clustered."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like

from cmeans.data.dataset import Dataset
from cmeans.data.reading import Table
from cmeans.data.reading.decisions import Decisions, excerpt
from cmeans.data.reading.frames import is_unnamed, name_of, parse_frame
from cmeans.data.reading.headers import distinct
from cmeans.data.scaling import scaled_units
from cmeans.data.selection import rows_lost
from cmeans.notebook.inputs import FILES, GivenTable, as_frame
from cmeans.text import InputError


def new_frame(data: Any, d: int) -> pd.DataFrame:
    """As `as_frame`, but one row may also come alone: as a dict, a Series or a flat list."""
    if isinstance(data, (Table, *FILES)):
        return GivenTable.of(data, {}).frame
    is_flat = isinstance(data, list | tuple | np.ndarray) and getattr(data, "ndim", 1) == 1
    if d > 1 and isinstance(data, pd.Series):
        return data.to_frame().T
    if isinstance(data, Mapping) and not any(map(is_list_like, data.values())):
        return as_frame([data])
    if d > 1 and is_flat and not any(map(is_list_like, data)):
        return as_frame([list(data)])
    return as_frame(data)


def new_points(
    frame: pd.DataFrame, given: GivenTable, dataset: Dataset, missing: str
) -> np.ndarray:
    """The rows, filled and scaled as the samples were. One that would be left out has a NaN."""
    cells = _features_of(frame, given, dataset.features)
    if cells.empty:
        return np.empty(cells.shape)
    # A few rows may not show whether 1,234 is a thousand, but the first table did.
    parsed = parse_frame(cells, Decisions({"decimal": given.table.decisions["decimal"].value}))
    for name, column in parsed.items():
        if len(column.words) > 1 and np.isnan(column.values).all():
            raise InputError("notebook.new_not_numeric", name=excerpt(name))
    raw = np.column_stack([column.values for column in parsed.values()])
    gaps = np.isnan(raw)
    np.copyto(raw, dataset.raw.mean(axis=0) if missing == "mean" else 0, where=gaps)
    points = scaled_units(dataset, raw)
    points[rows_lost(gaps, missing)] = np.nan
    return points


def _features_of(frame: pd.DataFrame, given: GivenTable, features: tuple[str, ...]) -> pd.DataFrame:
    """By name, or else by position: among the features, or among all columns of the first table."""
    if given.has_names and not is_unnamed(frame):
        names = distinct([*map(name_of, frame.columns)])
    elif frame.shape[1] == len(features):
        names = list(features)
    elif frame.shape[1] == len(given.table.kinds):
        names = list(given.table.kinds)
    else:
        raise InputError("notebook.new_width", count=frame.shape[1], d=len(features))
    if lacking := [excerpt(name) for name in features if name not in names]:
        raise InputError("notebook.new_lacks", names=lacking, count=len(lacking))
    return frame.set_axis(names, axis=1)[list(features)]

"""A column of a DataFrame, whatever its dtype, as numbers or as text."""

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.types import infer_dtype

_NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal", "boolean")


def numbers_in(column: pd.Series) -> np.ndarray | None:
    """Its values, with NaN for gaps, or None if it holds anything but numbers and truth values."""
    has_categories = isinstance(column.dtype, pd.CategoricalDtype)
    if infer_dtype(column.cat.categories if has_categories else column) not in _NUMBERS:
        return None
    if has_categories:
        column = column.astype(object)
    try:
        return column.to_numpy(dtype=float, na_value=np.nan)
    except OverflowError:
        return None


def is_coded(column: pd.Series) -> bool:
    """Whether its dtype says that its values are categories."""
    return infer_dtype(column) in ("categorical", "boolean")


def as_text(column: pd.Series) -> pd.Series:
    """Each value as a file would spell it. A gap is empty."""
    if column.dtype.kind == "i" and isinstance(column.dtype, np.dtype):  # Arrow is much quicker
        return pa.array(column).cast(pa.large_string()).to_pandas().set_axis(column.index)
    if column.dtype.kind == "f":  # a gap makes floats of ids and codes
        return column.astype("str").fillna("").str.removesuffix(".0")
    try:
        return column.astype("str").fillna("")
    except UnicodeError:  # raw bytes, or half of a character
        return column.map(ascii, na_action="ignore").astype("str").fillna("")

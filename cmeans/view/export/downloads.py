"""Tables to take away: what they hold, and files that a spreadsheet opens safely."""

from __future__ import annotations

import csv
import io
import math
import re
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from cmeans.data.dataset import Dataset
from cmeans.data.reading import Table
from cmeans.data.reading.headers import distinct
from cmeans.data.scaling import original_units
from cmeans.engine import History, Visit
from cmeans.text import Words

_FORMULA = r"\s*[=+\-@＝＋－＠]|[\t\r]"
_SIGNED_AMOUNT = r"[+-][$€£¥]?[0-9][0-9.,]*%?|-"
# Excel drops leading zeros, shows twelve digits as 1.2E+11, and keeps no more than fifteen.
_FRAGILE_DIGITS = r"0[0-9]+|[0-9]{12,}"
# Details of each step cost a copy of its labels, and a cell for each coordinate of each center.
_MOST_LABELS_WALKED, _MOST_CENTER_CELLS = 200_000_000, 200_000
# A workbook is built cell by cell in memory, and a sheet ends at about a million rows.
_MOST_SHEET_CELLS = 1_000_000


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """UTF-8 with the mark by which Excel knows it, and no text that Excel would run or change."""
    safe = pd.DataFrame({j: _inert(frame.iloc[:, j]) for j in range(frame.shape[1])})
    names = _inert(pd.Series([str(name) for name in frame.columns], dtype=str)).tolist()
    # Text is always quoted, so that no locale's separator can start a new cell inside it.
    text = safe.to_csv(
        index=False, header=names, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\r\n"
    )
    return text.encode("utf-8-sig")


def _inert(column: pd.Series) -> pd.Series:
    if pd.api.types.is_numeric_dtype(column):
        return column
    if column.dtype != "str":  # numbers and words together
        is_text = column.astype(object).map(lambda cell: isinstance(cell, str))
        return column.astype(object).mask(is_text, _inert(column.astype(str)))
    runs = column.str.match(_FORMULA) & ~column.str.fullmatch(_SIGNED_AMOUNT)
    column = column.mask(runs, "'" + column)
    # After a tab, which does not show, Excel takes digits for text.
    return column.mask(column.str.fullmatch(_FRAGILE_DIGITS), column + "\t")


def fits_workbook(dataset: Dataset, history: History, table: Table | None = None) -> bool:
    """Whether the tables of the samples and of the steps are small enough for `xlsx_bytes`."""
    samples = dataset.raw.size if table is None else table.cells.size
    return max(samples + dataset.n, 8 * len(history)) <= _MOST_SHEET_CELLS


def xlsx_bytes(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    """A workbook in which text is stored as text, and so is never a formula or a link."""
    import xlsxwriter

    file = io.BytesIO()
    # In memory, because a visitor's data is never written to the server's disk.
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        bold = book.add_format({"bold": True})
        for title, frame in sheets.items():
            sheet = book.add_worksheet(re.sub(r"[\[\]:*?/\\']", " ", title)[:31])
            sheet.freeze_panes(1, 0)
            for j, name in enumerate(map(str, frame.columns)):
                cells = frame.iloc[:, j].tolist()
                sheet.set_column(j, j, _width([name, *cells[:50]]))
                _write_text(sheet, 0, j, name, bold)
                _write_column(sheet, j, cells)
    return file.getvalue()


def _width(cells: list[Any]) -> int:
    texts = (cell for cell in cells if isinstance(cell, str))
    return min(40, max(10, *(len(text.encode("gb18030", "replace")) + 2 for text in texts)))


def _write_column(sheet: Any, j: int, cells: list[Any]) -> None:
    for row, cell in enumerate(cells, 1):
        if isinstance(cell, Real) and math.isfinite(cell):
            sheet.write_number(row, j, cell)
        elif not pd.isna(cell) and cell != "":
            _write_text(sheet, row, j, str(cell))


def _write_text(sheet: Any, row: int, j: int, text: str, *style: Any) -> None:
    # XlsxWriter copies a string of the form <r>…</r> into the file as markup.
    sheet.write_string(row, j, text + " " * text.endswith("</r>"), *style)


def labeled_frame(
    t: Words, dataset: Dataset, labels: np.ndarray, table: Table | None = None
) -> pd.DataFrame:
    """Every row of the data with its cluster, from 1. A row that was left out has none."""
    if table is None:
        frame, rows = _own_frame(t, dataset), np.arange(dataset.n)
    else:
        frame = pd.DataFrame({name: _as_written(table, name) for name in table.kinds})
        rows = table.kept if dataset.rows is None else table.kept[dataset.rows]
    clusters = pd.Series(labels + 1, index=rows, dtype="Int64")[labels >= 0]
    return _named([*frame.items(), (t("downloads.cluster"), clusters.reindex(frame.index))])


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
    if table.kinds[name] != "feature" and text.str.strip().str.fullmatch(_FRAGILE_DIGITS).any():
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
) -> pd.DataFrame:
    """Each cluster's size and center: in the original units where it has them, and as scaled."""
    columns: list[tuple[str, Any]] = [
        (t("downloads.cluster"), (np.arange(len(centers)) if ids is None else ids) + 1),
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
    return pd.DataFrame(dict(zip(distinct(list(names)), values, strict=True)))

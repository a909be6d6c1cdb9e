"""Choosing the start: by a method, by placing or typing centers, by rows, or by a partition."""

from __future__ import annotations

import re
import unicodedata

import numpy as np
import streamlit as st

from cmeans.data.dataset import Dataset
from cmeans.engine import START_METHODS, Partition, Rows
from cmeans.experiment import Experiment
from cmeans.limits import limits
from cmeans.text import InputError
from cmeans.ui.runtime import state
from cmeans.ui.runtime.widgets import bound, fold
from cmeans.ui.shell import Page
from cmeans.ui.sidebar import editors


def choose(dataset: Dataset | None, by_hand: bool, name: str) -> None:
    if name in START_METHODS:
        pick = 0 if START_METHODS[name].shows_picks else None
        state.change(lambda experiment: experiment.restarted_with(init=name), pick=pick)
    elif dataset is not None and dataset.n:
        state.change(lambda experiment: _given(experiment, name, dataset))
        if name == "centers" and by_hand:
            state.ask_player(mode="place")


def given_start(page: Page, dataset: Dataset) -> None:
    """The numbers of a start that the user gave."""
    experiment = page.experiment
    if isinstance(experiment.init, Rows | Partition):
        _numbers(page, dataset, experiment.init)
    elif experiment.start_name == "centers" and (
        box := fold(page.t("settings.type_centers"), "centers", expanded=dataset.d > 2)
    ):
        with box:
            editors.centers(page, dataset)


def _given(experiment: Experiment, name: str, dataset: Dataset) -> Experiment:
    """A start of the kind that the user gives, filled in as a first suggestion."""
    k = min(experiment.k, dataset.n)
    if name == "groups":
        return experiment.restarted_with(
            k=k, init=Partition(tuple(row % k for row in range(dataset.n)))
        )
    rows = np.linspace(0, dataset.n - 1, k).astype(int)
    if name == "rows":
        return experiment.restarted_with(k=k, init=Rows(tuple(rows.tolist())))
    try:
        start = experiment.using("batch", max_iter=1).record(dataset)[0].centers
    except InputError:
        start = dataset.X[rows]
    return experiment.starting_at(start)


def _numbers(page: Page, dataset: Dataset, init: Rows | Partition) -> None:
    """A line of whole numbers. One that is refused stays in its field, to be mended."""
    t, name = page.t, page.experiment.start_name
    table_rows = np.arange(dataset.n) if dataset.rows is None else dataset.rows
    if isinstance(init, Rows):
        numbers = [table_rows[row] if row < dataset.n else row for row in init.rows]
    else:
        numbers = list(init.labels)

    def apply(text: str) -> None:
        start = _parse(text, name, table_rows)
        k = len(start.rows) if isinstance(start, Rows) else max(start.labels) + 1
        state.change(lambda experiment: experiment.restarted_with(init=start, k=k))

    text = ", ".join(str(number + 1) for number in numbers)
    bound(st.text_input, f"given-{name}", text, apply, t(f"settings.{name}_label"))


def _parse(text: str, name: str, table_rows: np.ndarray) -> Rows | Partition:
    most = int(table_rows.max(initial=0)) + 1 if name == "rows" else limits().max_k
    parts = re.findall(r"[^\s,;、#]+", unicodedata.normalize("NFKC", text)) or [""]
    for part in parts:
        if not (part.isdecimal() and len(part) < 10 and 1 <= int(part) <= most):
            raise InputError("settings.bad_whole", value=part[:20], most=most)
    numbers = [int(part) - 1 for part in parts]
    if name == "groups":
        return Partition(tuple(numbers))
    if len(numbers) > limits().max_k:
        raise InputError("settings.too_many_rows", count=len(numbers), limit=limits().max_k)
    for row in set(numbers).difference(table_rows.tolist()):
        raise InputError("settings.row_left_out", row=row + 1)
    return Rows(tuple(np.searchsorted(table_rows, numbers).tolist()))

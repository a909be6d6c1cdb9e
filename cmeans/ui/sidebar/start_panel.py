"""Choosing the start: by a method, by placing or typing centers, by rows, or by a partition."""

from __future__ import annotations

import re
import unicodedata
from functools import partial

import numpy as np
import streamlit as st

from cmeans.data.dataset import Dataset
from cmeans.engine import START_METHODS, STARTS, Partition, Rows
from cmeans.experiment import Experiment
from cmeans.experiment.model import ALL_STARTS
from cmeans.limits import limits
from cmeans.text import InputError
from cmeans.ui.player.restart import restarted
from cmeans.ui.runtime import state
from cmeans.ui.runtime.widgets import bound, button, fold
from cmeans.ui.shell import Page
from cmeans.ui.sidebar import editors

IN_FRONT = (*(name for name, row in START_METHODS.items() if row.core), "centers")
GROUPS_UP_TO = 1_000


def menu(page: Page, dataset: Dataset | None) -> None:
    t, experiment = page.t, page.experiment
    current = experiment.start_name
    _select(
        page, dataset, "settings.start_label", list(dict.fromkeys([*IN_FRONT, current])), current
    )
    with st.container(key="cm-given"):
        if dataset is not None and experiment.start_name == "centers":
            if box := fold(t("settings.type_centers"), "centers", expanded=dataset.d > 2):
                with box:
                    editors.centers(page, dataset)
        elif dataset is not None and isinstance(experiment.init, Rows | Partition):
            _numbers(page, dataset, experiment.init)
    new_start = partial(_new_start, 0 if dataset is None else dataset.n)
    button(t("settings.new_start"), "new-start", new_start, width="stretch", type="primary")


def others(page: Page, dataset: Dataset | None) -> None:
    names = [name for name in ALL_STARTS if name not in IN_FRONT]
    if dataset is None or dataset.n > GROUPS_UP_TO:
        names.remove("groups")
    current = page.experiment.start_name
    _select(page, dataset, "settings.other_starts", names, current if current in names else None)


def _select(
    page: Page, dataset: Dataset | None, label: str, names: list[str], current: str | None
) -> None:
    t = page.t
    by_hand = dataset is not None and dataset.d <= 2 and page.name == "watch"
    shown = {name: t(f"settings.start.{name}") for name in names}
    shown["centers"] = t("settings.place" if by_hand else "settings.type")

    def choose(name: str | None) -> None:
        if name in STARTS:
            state.change(lambda experiment: experiment.restarted_with(init=name))
        elif name is not None and dataset is not None and dataset.n:
            state.change(lambda experiment: _given(experiment, name, dataset))
            if name == "centers" and by_hand:
                state.ask_player(mode="place")

    look = {"format_func": shown.get, "placeholder": t("settings.choose")}
    bound(st.selectbox, label, current, choose, t(label), names, **look)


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


def _new_start(n: int) -> None:
    state.change(lambda experiment: restarted(experiment, n, experiment.seed + 1))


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

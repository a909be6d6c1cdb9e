"""Where the compared runs began and how they ended, as a table to read and as one for a file."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import pandas as pd

from cmeans.analysis.ranking import Ranking
from cmeans.analysis.scores import purity
from cmeans.analysis.starts.accuracy import known_classes
from cmeans.analysis.starts.beginnings import Placement
from cmeans.data.dataset import Dataset
from cmeans.engine import ALGORITHMS
from cmeans.text import Words, number, percent
from cmeans.view.compare.conclusion import LETTERS, digits_of
from cmeans.view.markup import Html, table, tag
from cmeans.view.player.captions import stop_sentence, symbol_of
from cmeans.view.player.spec import ShownRun
from cmeans.view.starts.beginnings import start_column, start_text, start_title

NONE = "—"


def _beginnings(dataset: Dataset, runs: Sequence[ShownRun]) -> dict[int, Placement]:
    """By their places, for the runs that have a start."""
    started = ((place, run) for place, run in enumerate(runs) if run.experiment.row.has_start)
    return {place: Placement.of(dataset.X, run.experiment, run.history) for place, run in started}


def _noise(run: ShownRun) -> int:
    return int((run.history.labels < 0).sum())


def _finds_k(runs: Sequence[ShownRun]) -> bool:
    return not all(run.experiment.row.has_k for run in runs)


def _iterations(run: ShownRun) -> list[int]:
    return [stage.n_iter for stage in run.history.stages]


def endings(dataset: Dataset, runs: Sequence[ShownRun], t: Words, *, why: bool = True) -> Html:
    starts, classes = _beginnings(dataset, runs), known_classes(dataset)
    digits = max(6, digits_of(Ranking.of([run.history for run in runs])))

    def row(place: int, run: ShownRun) -> dict[object, object]:
        history, end = run.history, number(run.history.jc, digits)
        algorithm = ALGORITHMS[history.algorithm]
        if algorithm.has_own_criterion and algorithm.compared_by:
            end += f" ({symbol_of(history.algorithm)} {number(history.criterion, digits)})"
        cells: dict[object, object] = {t("compare.run"): run.label}
        if starts:
            start = start_text(starts[place], dataset) if place in starts else NONE
            cells[_words(start_title(starts.values(), t))] = _words(start)
            counts = " + ".join(f"{count:,}" for count in _iterations(run))
            cells[t("starts.column.iterations")] = counts if algorithm.has_start else NONE
        cells[t("compare.steps")] = f"{len(history) - 1:,}"
        if _finds_k(runs):
            cells |= {t("compare.clusters"): history.k, t("compare.noise"): f"{_noise(run):,}"}
        cells["J_c"] = end + "*" * bool(_noise(run))
        if classes is not None:
            cells[t("starts.column.accuracy")] = percent(purity(history.labels, classes), 2)
        return cells | (
            {_words(t("compare.why")): _words(stop_sentence(history, t))} if why else {}
        )

    rows = [row(*pair) for pair in enumerate(runs)]
    body = table([*rows[0]], ([*cells.values()] for cells in rows))
    return tag("div", body, tag("p", t("compare.jc_noise"))) if any(map(_noise, runs)) else body


def _words(text: str) -> Html:
    return tag("div", text, class_="cm-words")


def endings_frame(dataset: Dataset, runs: Sequence[ShownRun], t: Words) -> pd.DataFrame:
    begun, classes = _beginnings(dataset, runs), known_classes(dataset)
    title, written = start_column(begun.values(), len(runs), dataset, t)
    starts = dict(zip(begun, written, strict=True))

    def row(place: int, run: ShownRun) -> dict[str, Any]:
        experiment, history = run.experiment, run.history
        names = (t(f"settings.algorithm.{stage.algorithm}") for stage in history.stages)
        of_start = {
            t("starts.column.method"): t(f"settings.start.{experiment.start_name}"),
            t("compare.seed"): experiment.seed,
            t("starts.column.run"): experiment.run,
            title: starts.get(place),
            t("starts.column.iterations"): sum(_iterations(run)),
        }
        cells = {
            t("compare.run"): LETTERS[place],
            t("starts.column.algorithm"): " → ".join(names),
            "k": history.k,
            **({t("compare.noise"): _noise(run)} if _finds_k(runs) else {}),
            **(of_start if place in starts else dict.fromkeys(of_start if starts else ())),
            t("compare.steps"): len(history) - 1,
            t("starts.column.converged"): int(history.stop_reason == "converged"),
            "J_c": history.jc,
        }
        if classes is not None:
            cells[t("starts.column.accuracy")] = purity(history.labels, classes)
        if ALGORITHMS[history.algorithm].compared_by:
            cells[symbol_of(history.algorithm)] = history.criterion
        for name, value in history.stages[0].settings.items():  # as used, and not as asked for
            if name == experiment.main_setting or not experiment.row.has_start:
                cells[name] = value
        return cells

    # As objects, or a gap in a column of whole numbers would give the others a decimal point.
    return pd.DataFrame([row(*pair) for pair in enumerate(runs)], dtype=object).convert_dtypes()

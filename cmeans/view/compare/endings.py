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


def _beginnings(dataset: Dataset, runs: Sequence[ShownRun]) -> list[Placement]:
    return [Placement.of(dataset.X, run.experiment, run.history) for run in runs]


def _iterations(run: ShownRun) -> list[int]:
    return [stage.n_iter for stage in run.history.stages]


def endings(dataset: Dataset, runs: Sequence[ShownRun], t: Words, *, why: bool = True) -> Html:
    starts, classes = _beginnings(dataset, runs), known_classes(dataset)
    header: list[object] = [t("compare.run"), _words(start_title(starts, t))]
    header += [t("starts.column.iterations"), t("compare.steps"), "J_c"]
    header += [] if classes is None else [t("starts.column.accuracy")]
    rows, digits = [], max(6, digits_of(Ranking.of([run.history for run in runs])))
    for run, start in zip(runs, starts, strict=True):
        history, end = run.history, number(run.history.jc, digits)
        if ALGORITHMS[history.algorithm].has_own_criterion:
            end += f" ({symbol_of(history.algorithm)} {number(history.criterion, digits)})"
        iterations = " + ".join(f"{count:,}" for count in _iterations(run))
        row: list[object] = [run.label, _words(start_text(start, dataset))]
        row += [iterations, f"{len(history) - 1:,}", end]
        row += [] if classes is None else [percent(purity(history.labels, classes), 2)]
        rows.append(row + [_words(stop_sentence(history, t))] * why)
    return table(header + [_words(t("compare.why"))] * why, rows)


def _words(text: str) -> Html:
    return tag("div", text, class_="cm-words")


def endings_frame(dataset: Dataset, runs: Sequence[ShownRun], t: Words) -> pd.DataFrame:
    title, starts = start_column(_beginnings(dataset, runs), len(runs), dataset, t)
    classes = known_classes(dataset)

    def row(letter: str, run: ShownRun, start: str) -> dict[str, Any]:
        experiment, history = run.experiment, run.history
        names = (t(f"settings.algorithm.{stage.algorithm}") for stage in history.stages)
        cells = {
            t("compare.run"): letter,
            t("starts.column.algorithm"): " → ".join(names),
            "k": history.k,
            t("starts.column.method"): t(f"settings.start.{experiment.start_name}"),
            t("compare.seed"): experiment.seed,
            t("starts.column.run"): experiment.run,
            title: start,
            t("starts.column.iterations"): sum(_iterations(run)),
            t("compare.steps"): len(history) - 1,
            t("starts.column.converged"): int(history.stop_reason == "converged"),
            "J_c": history.jc,
        }
        if classes is not None:
            cells[t("starts.column.accuracy")] = purity(history.labels, classes)
        return cells | {symbol_of(history.algorithm): history.criterion}

    return pd.DataFrame([row(*one) for one in zip(LETTERS, runs, starts, strict=False)])

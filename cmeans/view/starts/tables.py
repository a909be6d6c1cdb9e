"""The Starts page's tables, for download."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from cmeans.analysis.pausing import PauseOrStop, never
from cmeans.analysis.starts.accuracy import Accuracies, known_classes
from cmeans.analysis.starts.basins import Sweep
from cmeans.analysis.starts.beginnings import beginnings
from cmeans.analysis.starts.lineup import Lineup
from cmeans.analysis.starts.methods import MethodScore
from cmeans.analysis.starts.outcomes import ShownOutcomes, Tally
from cmeans.analysis.starts.series import Ends
from cmeans.analysis.starts.success import Target, tries_for
from cmeans.data.dataset import Dataset
from cmeans.engine.samples import Samples
from cmeans.experiment import Experiment
from cmeans.text import Words
from cmeans.view.player.captions import symbol_of
from cmeans.view.starts.beginnings import start_column
from cmeans.view.starts.outcomes import SURE, groups_of, marks_for


def _frame(t: Words, symbol: str, **columns: Any) -> pd.DataFrame:
    names = (t(f"starts.column.{name}", symbol=symbol) for name in columns)
    return pd.DataFrame(dict(zip(names, columns.values(), strict=True)))


def _excess(target: Target, values: np.ndarray, comparable: np.ndarray) -> dict[str, np.ndarray]:
    """A column, which is empty for the runs that do not count, and one that names collapses."""
    name = "difference" if target.gauge.is_per_sample else "excess"
    columns = {name: np.where(comparable, target.excess(values), np.nan)}
    can_collapse = target.gauge.row.has_covariances
    return columns | ({"collapsed": (~comparable).astype(int)} if can_collapse else {})


def _end_columns(ends: Ends, tally: Tally, target: Target) -> dict[str, np.ndarray]:
    return {
        "outcome": tally.of_run + 1,
        "value": ends.criterion,
        **_excess(target, ends.criterion, ends.comparable),
        "iterations": ends.n_iter,
        "converged": ends.converged.astype(int),
    }


def _centroid_index(ends: Ends, runs: np.ndarray | slice) -> dict[str, np.ndarray]:
    """A column, if there are k known classes."""
    return {"centroid_index": ends.centroid_index[runs]} if ends.centroid_index[0] >= 0 else {}


def _starts_and_accuracy(
    dataset: Dataset, run: Experiment, ends: Ends, numbers: np.ndarray, t: Words, pause: PauseOrStop
) -> dict[str, Any]:
    """Two more columns for the runs with these numbers; one if no classes are known."""
    samples, runs = Samples.of(dataset.X), numbers.tolist()
    title, cells = start_column(beginnings(samples, run, runs, pause), len(runs), dataset, t)
    if (classes := known_classes(dataset)) is None:
        return {title: cells}
    accuracy = Accuracies(samples, classes, pause).of(run, runs, ends.partition[numbers])
    return {title: cells, t("starts.column.accuracy"): accuracy}


def outcomes_frame(
    dataset: Dataset, run: Experiment, shown: ShownOutcomes, t: Words, pause: PauseOrStop = never
) -> pd.DataFrame:
    """Every distinct outcome of the restarts of `run`, drawn or not."""
    tally, ends, marks = shown.found.tally, shown.found.ends, marks_for(groups_of(shown))
    return _frame(
        t,
        symbol_of(run.algorithm),
        outcome=np.arange(1, len(tally) + 1),
        card=[marks.get(key, ("",))[0] for key in tally.partition.tolist()],
        value=tally.value,
        **_excess(shown.target, tally.value, tally.comparable),
        starts=tally.count,
        share=tally.count / tally.count.sum(),
        run=tally.run,
        **_centroid_index(ends, tally.run),
    ).assign(
        **_starts_and_accuracy(dataset, run, ends, tally.run, t, pause),
        **{t("starts.column.iterations"): ends.n_iter[tally.run]},
    )


def runs_frame(
    dataset: Dataset,
    run: Experiment,
    shown: ShownOutcomes,
    success: str,
    t: Words,
    pause: PauseOrStop = never,
) -> pd.DataFrame:
    ends, target = shown.found.ends, shown.target
    columns, numbers = _end_columns(ends, shown.found.tally, target), np.arange(len(ends))
    return _frame(
        t,
        symbol_of(run.algorithm),
        run=numbers,
        **columns,
        success=target.met(ends, success).astype(int),
        **_centroid_index(ends, slice(None)),
    ).assign(**_starts_and_accuracy(dataset, run, ends, numbers, t, pause))


def lineup_frame(
    dataset: Dataset, lineup: Lineup, own: Lineup | None, t: Words, pause: PauseOrStop = never
) -> pd.DataFrame:
    """A row for each start, after one for the user's fixed start if there is one."""
    parts, runs = [own, lineup] if own else [lineup], range(len(lineup))
    drawn = beginnings(Samples.of(dataset.X), lineup.leader, runs, pause)
    title, cells = start_column(chain(own.listed if own else (), drawn), len(runs), dataset, t)
    before = [t("starts.lineup.own")] * bool(own)
    columns: dict[str, Any] = {
        t("starts.column.number"): [*before, *(run + 1 for run in runs)],
        t("starts.column.run"): pd.array([None] * len(before) + [*runs], "Int64"),
        title: cells,
    }
    for same in zip(*(part.entrants for part in parts), strict=True):
        name = same[0].experiment.algorithm
        facts: dict[str, list[Any]] = {
            t("starts.column.iterations"): [one.ends.n_iter for one in same],
            symbol_of(name): [one.ends.criterion for one in same],
            t("starts.column.accuracy"): [one.accuracy for one in same],
        }
        if same[0].gauge.row.has_covariances:
            facts[t("starts.column.collapsed")] = [1 - one.ends.comparable for one in same]
        for fact, values in facts.items():
            if values[0] is not None:
                columns[f"{t(f'settings.algorithm.{name}')}: {fact}"] = np.concatenate(values)
    return pd.DataFrame(columns)


def basins_frame(
    sweep: Sweep, ends: Ends, tally: Tally, target: Target, symbol: str, t: Words
) -> pd.DataFrame:
    x, y = sweep.positions[: len(ends)].T
    return _frame(t, symbol, x=x, y=y, **_end_columns(ends, tally, target))


def methods_frame(scores: Mapping[Experiment, MethodScore], t: Words) -> pd.DataFrame:
    def row(experiment: Experiment, score: MethodScore) -> dict[str, Any]:
        rate = score.rate
        is_random = experiment.start_method.is_random
        is_per_sample = score.target.gauge.is_per_sample
        low, high = rate.interval if is_random else (None, None)
        return {
            "method": t(f"settings.start.{experiment.start_name}"),
            "algorithm": t(f"settings.algorithm.{experiment.algorithm}"),
            "criterion": symbol_of(experiment.algorithm),
            "best": score.target.best if score.target.best < np.inf else None,
            "starts": rate.count,
            "rate": rate.share,
            "low": low,
            "high": high,
            "tries": tries_for(rate.share, SURE) if is_random else None,
            "mean_difference" if is_per_sample else "mean_excess": score.mean_excess,
            "mean_iterations": score.mean_iterations,
        }

    rows = pd.DataFrame([row(*pair) for pair in scores.items()]).astype({"tries": "Int64"})
    return _frame(t, "", **dict(rows.items()))

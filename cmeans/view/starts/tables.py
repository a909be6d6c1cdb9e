"""The Starts page's tables, for download."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from cmeans.analysis.starts.basins import Sweep
from cmeans.analysis.starts.methods import Record
from cmeans.analysis.starts.outcomes import Lineup, Tally
from cmeans.analysis.starts.series import Ends
from cmeans.analysis.starts.success import Standard
from cmeans.experiment import Experiment
from cmeans.text import Words
from cmeans.view.player.captions import symbol_of
from cmeans.view.starts.outcomes import groups_of, marks_for


def _frame(t: Words, symbol: str, **columns: Any) -> pd.DataFrame:
    names = (t(f"starts.column.{name}", symbol=symbol) for name in columns)
    return pd.DataFrame(dict(zip(names, columns.values(), strict=True)))


def _excess(standard: Standard, values: np.ndarray, comparable: np.ndarray) -> np.ndarray:
    return np.where(comparable, standard.excess(values), np.nan)


def _end_columns(ends: Ends, tally: Tally, standard: Standard) -> dict[str, np.ndarray]:
    return {
        "outcome": tally.of_run + 1,
        "value": ends.criterion,
        "excess": _excess(standard, ends.criterion, ends.comparable),
        "iterations": ends.n_iter,
        "converged": ends.converged.astype(int),
    }


def outcomes_frame(lineup: Lineup, symbol: str, t: Words) -> pd.DataFrame:
    """Every distinct outcome, drawn or not."""
    tally, marks = lineup.survey.tally, marks_for(groups_of(lineup))
    return _frame(
        t,
        symbol,
        outcome=np.arange(1, len(tally) + 1),
        card=[marks.get(key, ("",))[0] for key in tally.partition.tolist()],
        value=tally.value,
        excess=_excess(lineup.standard, tally.value, tally.comparable),
        starts=tally.count,
        share=tally.count / tally.count.sum(),
        run=tally.run,
    )


def runs_frame(lineup: Lineup, success: str, symbol: str, t: Words) -> pd.DataFrame:
    ends, standard = lineup.survey.ends, lineup.standard
    columns = _end_columns(ends, lineup.survey.tally, standard)
    met = standard.met(ends, success).astype(int)
    return _frame(t, symbol, run=np.arange(len(ends)), **columns, success=met)


def basins_frame(
    sweep: Sweep, ends: Ends, tally: Tally, standard: Standard, symbol: str, t: Words
) -> pd.DataFrame:
    x, y = sweep.positions[: len(ends)].T
    return _frame(t, symbol, x=x, y=y, **_end_columns(ends, tally, standard))


def methods_frame(records: Mapping[Experiment, Record], t: Words) -> pd.DataFrame:
    def row(experiment: Experiment, record: Record) -> dict[str, Any]:
        rate = record.rate
        low, high = rate.interval if experiment.start_method.is_random else (None, None)
        return {
            "method": t(f"settings.start.{experiment.start_name}"),
            "algorithm": t(f"settings.algorithm.{experiment.algorithm}"),
            "criterion": symbol_of(experiment.algorithm),
            "best": record.best,
            "starts": rate.count,
            "rate": rate.share,
            "low": low,
            "high": high,
            "mean_excess": record.mean_excess,
            "mean_iterations": record.mean_iterations,
        }

    rows = pd.DataFrame([row(*pair) for pair in records.items()])
    return _frame(t, "", **dict(rows.items()))

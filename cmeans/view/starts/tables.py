"""The Starts page's tables, for download."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from cmeans.analysis.starts.basins import Sweep
from cmeans.analysis.starts.methods import MethodScore
from cmeans.analysis.starts.outcomes import ShownOutcomes, Tally
from cmeans.analysis.starts.series import Ends
from cmeans.analysis.starts.success import Target, tries_for
from cmeans.experiment import Experiment
from cmeans.text import Words
from cmeans.view.player.captions import symbol_of
from cmeans.view.starts.outcomes import SURE, groups_of, marks_for


def _frame(t: Words, symbol: str, **columns: Any) -> pd.DataFrame:
    names = (t(f"starts.column.{name}", symbol=symbol) for name in columns)
    return pd.DataFrame(dict(zip(names, columns.values(), strict=True)))


def _excess(target: Target, values: np.ndarray, comparable: np.ndarray) -> np.ndarray:
    return np.where(comparable, target.excess(values), np.nan)


def _end_columns(ends: Ends, tally: Tally, target: Target) -> dict[str, np.ndarray]:
    return {
        "outcome": tally.of_run + 1,
        "value": ends.criterion,
        "excess": _excess(target, ends.criterion, ends.comparable),
        "iterations": ends.n_iter,
        "converged": ends.converged.astype(int),
    }


def _centroid_index(ends: Ends, runs: np.ndarray | slice) -> dict[str, np.ndarray]:
    """A column, if there are k known classes."""
    return {"centroid_index": ends.centroid_index[runs]} if ends.centroid_index[0] >= 0 else {}


def outcomes_frame(shown: ShownOutcomes, symbol: str, t: Words) -> pd.DataFrame:
    """Every distinct outcome, drawn or not."""
    tally, marks = shown.found.tally, marks_for(groups_of(shown))
    return _frame(
        t,
        symbol,
        outcome=np.arange(1, len(tally) + 1),
        card=[marks.get(key, ("",))[0] for key in tally.partition.tolist()],
        value=tally.value,
        excess=_excess(shown.target, tally.value, tally.comparable),
        starts=tally.count,
        share=tally.count / tally.count.sum(),
        run=tally.run,
        **_centroid_index(shown.found.ends, tally.run),
    )


def runs_frame(shown: ShownOutcomes, success: str, symbol: str, t: Words) -> pd.DataFrame:
    ends, target = shown.found.ends, shown.target
    columns = _end_columns(ends, shown.found.tally, target)
    met = target.met(ends, success).astype(int)
    return _frame(
        t,
        symbol,
        run=np.arange(len(ends)),
        **columns,
        success=met,
        **_centroid_index(ends, slice(None)),
    )


def basins_frame(
    sweep: Sweep, ends: Ends, tally: Tally, target: Target, symbol: str, t: Words
) -> pd.DataFrame:
    x, y = sweep.positions[: len(ends)].T
    return _frame(t, symbol, x=x, y=y, **_end_columns(ends, tally, target))


def methods_frame(scores: Mapping[Experiment, MethodScore], t: Words) -> pd.DataFrame:
    def row(experiment: Experiment, score: MethodScore) -> dict[str, Any]:
        rate = score.rate
        is_random = experiment.start_method.is_random
        low, high = rate.interval if is_random else (None, None)
        return {
            "method": t(f"settings.start.{experiment.start_name}"),
            "algorithm": t(f"settings.algorithm.{experiment.algorithm}"),
            "criterion": symbol_of(experiment.algorithm),
            "best": score.best,
            "starts": rate.count,
            "rate": rate.share,
            "low": low,
            "high": high,
            "tries": tries_for(rate.share, SURE) if is_random else None,
            "mean_excess": score.mean_excess,
            "mean_iterations": score.mean_iterations,
        }

    rows = pd.DataFrame([row(*pair) for pair in scores.items()]).astype({"tries": "Int64"})
    return _frame(t, "", **dict(rows.items()))

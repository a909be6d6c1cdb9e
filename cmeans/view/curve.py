"""The axes of the criterion's curve, and the earlier runs that are drawn faintly behind it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cmeans.engine import History
from cmeans.experiment import Experiment
from cmeans.text import Words, number
from cmeans.view.captions import symbol_of
from cmeans.view.describe import describe, run_id
from cmeans.view.packing import Spec

DWARFS = 4  # an early drop this many times all that follows is left off the scale
LOG_ABOVE = 40


@dataclass(frozen=True)
class Ghost:
    """What is kept of an earlier run."""

    experiment: Experiment
    steps: tuple[int, ...]
    jcs: tuple[float, ...]

    @classmethod
    def of(cls, experiment: Experiment, history: History) -> Ghost:
        last = len(history) - 1
        steps = np.unique(np.r_[1 : min(last, 40), np.linspace(1, last, 40).astype(int)])
        return cls(experiment, tuple(steps.tolist()), tuple(history.jcs[steps].tolist()))


def value_axis(curves: Sequence[np.ndarray], finals: Sequence[float]) -> tuple[float, float, bool]:
    """The least and greatest values on the scale, and whether it is logarithmic."""
    low = min([*(float(curve.min()) for curve in curves), *finals], default=0.0)
    high = max([*map(_highest_on_scale, curves), *finals], default=1.0)
    return low, high, low > 0 and high > LOG_ABOVE * low


def _highest_on_scale(curve: np.ndarray) -> float:
    for skipped in (2, 1):
        rest = curve[skipped:]
        if len(rest) >= 4 and curve[skipped - 1] - rest.max() > DWARFS * np.ptp(rest) > 0:
            return float(rest.max() + 0.3 * np.ptp(rest))
    return float(curve.max())


def chart(histories: Sequence[History], ghosts: Sequence[Ghost], t: Words) -> Spec:
    algorithms = [stage.algorithm for history in histories for stage in history.stages]
    symbols = list(dict.fromkeys(map(symbol_of, algorithms))) or ["J_c"]
    beside = symbols != ["J_c"]
    curves = [history.criteria[1:] for history in histories if len(history) > 1]
    curves += [history.jcs[1:] for history in histories if beside and len(history) > 1]
    low, high, log = value_axis(curves, [ghost.jcs[-1] for ghost in ghosts])
    margin = 0.06 * ((high - low) or high or 1)
    own = max((len(history) - 1 for history in histories), default=1)
    title = t("common.comma").join(t(f"player.criterion.{symbol}") for symbol in symbols)
    title = t("player.beside", title=title) if beside else title
    return {
        "title": t("player.log", title=title) if log else title,
        "stepTitle": t("player.step_axis"),
        "steps": max([own, 1, *(min(ghost.steps[-1], 2 * own) for ghost in ghosts)]),
        "range": [low / 1.25, high * 1.25] if log else [low - margin, high + margin],
        "ceiling": high,
        "log": log,
        "beside": beside,
        "counts": _counts(histories, t),
        "ghosts": [_ghost(ghost, t) for ghost in ghosts],
    }


def _counts(histories: Sequence[History], t: Words) -> Spec | None:
    """The second axis, for a single run whose number of clusters may change."""
    if len(histories) != 1 or all(stage.algorithm != "isodata" for stage in histories[0].stages):
        return None
    return {"most": histories[0].ks.max(), "title": t("player.cluster_count")}


def _ghost(ghost: Ghost, t: Words) -> Spec:
    final = number(ghost.jcs[-1], 5)
    hint = t("player.recall", run=describe(ghost.experiment, t), jc=final)
    line = {"x": ghost.steps, "y": ghost.jcs}
    return {"id": run_id(ghost.experiment), "label": final, "hint": hint, **line}

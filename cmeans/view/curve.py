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
    criteria: tuple[float, ...]

    @classmethod
    def of(cls, experiment: Experiment, history: History) -> Ghost:
        last = len(history) - 1
        steps = np.unique(np.r_[1 : min(last, 40), np.linspace(1, last, 40).astype(int)])
        columns = steps, history.jcs[steps], history.criteria[steps]
        return cls(experiment, *(tuple(column.tolist()) for column in columns))

    def is_judged_by(self, symbols: Sequence[str]) -> bool:
        return all([symbol_of(stage.algorithm)] == symbols for stage in self.experiment.stages)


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
    """Beside another criterion, whose size or units differ, J_c has a scale of its own."""
    algorithms = [stage.algorithm for history in histories for stage in history.stages]
    others = [symbol for symbol in dict.fromkeys(map(symbol_of, algorithms)) if symbol != "J_c"]
    lines = [_ghost(ghost, ghost.is_judged_by(others), t) for ghost in ghosts]
    jcs = [history.jcs[1:] for history in histories]
    scale, beside = _scale(jcs, [line for line in lines if not line["own"]]), None
    if others:
        own = [history.criteria[_has_own_criterion(history)] for history in histories]
        scale, beside = _scale(own, [line for line in lines if line["own"]]), scale
        # Two curves that each filled their scale would lie on top of each other.
        beside["range"][0] = beside["range"][0] / 4 if beside["log"] else 0.0
    longest = max((len(history) - 1 for history in histories), default=1)
    title = t("common.comma").join(t(f"player.criterion.{name}") for name in others or ["J_c"])
    title = t("player.log", title=title) if scale["log"] else title
    return {
        "title": t("player.beside", title=title) if beside else title,
        "stepTitle": t("player.step_axis"),
        "steps": max([longest, 1, *(min(ghost.steps[-1], 2 * longest) for ghost in ghosts)]),
        **scale,
        "beside": beside,
        "counts": None if beside else _counts(histories, t),
        "ghosts": lines,
    }


def _has_own_criterion(history: History) -> np.ndarray:
    """For each step, whether it is judged by something other than J_c."""
    own = np.zeros(len(history), bool)
    for stage in history.stages:
        own[max(stage.first_step, 1) :] = symbol_of(stage.algorithm) != "J_c"
    return own


def _scale(curves: Sequence[np.ndarray], ghosts: Sequence[Spec]) -> Spec:
    finals = [ghost["y"][-1] for ghost in ghosts]
    low, high, log = value_axis([curve for curve in curves if len(curve)], finals)
    margin = 0.06 * ((high - low) or high or 1)
    ends = [low / 1.25, high * 1.25] if log else [low - margin, high + margin]
    return {"range": ends, "ceiling": high, "log": log}


def _counts(histories: Sequence[History], t: Words) -> Spec | None:
    """The second axis, for a single run whose number of clusters may change."""
    if len(histories) != 1 or all(stage.algorithm != "isodata" for stage in histories[0].stages):
        return None
    return {"most": histories[0].ks.max(), "title": t("player.cluster_count")}


def _ghost(ghost: Ghost, own: bool, t: Words) -> Spec:
    """An earlier run shows its own criterion where that is the chart's, and otherwise J_c."""
    values = ghost.criteria if own else ghost.jcs
    final = number(values[-1], 5)
    symbol = symbol_of(ghost.experiment.algorithm) if own else "J_c"
    hint = t("player.recall", run=describe(ghost.experiment, t), jc=f"{symbol} = {final}")
    line = {"x": ghost.steps, "y": values, "own": own}
    return {"id": run_id(ghost.experiment), "label": final, "hint": hint, **line}

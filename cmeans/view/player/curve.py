"""The axes of the criterion's curve, and the earlier runs that are drawn faintly behind it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cmeans.analysis.ranking import JC, Measure, Ranking, measures_of
from cmeans.engine import ALGORITHMS, Algorithm, History
from cmeans.experiment import Experiment
from cmeans.text import Words, digits_apart, number
from cmeans.view.describe import describe, run_id
from cmeans.view.player.captions import criterion_symbol, symbol_of
from cmeans.view.player.density import reach_of_run
from cmeans.view.specs.player import CountAxisSpec, CurveSpec, GhostSpec, ScaleSpec

OFF_SCALE = 4  # an early drop this many times all that follows is left off the scale
LOG_ABOVE = 40  # the scale is logarithmic if its top is this many times its bottom
SAME_LABEL = 1e-6  # earlier runs that end this close, relatively, may be labeled alike


@dataclass(frozen=True)
class Ghost:
    """What is kept of an earlier run."""

    experiment: Experiment
    steps: tuple[int, ...]
    jcs: tuple[float, ...]
    criteria: tuple[float, ...]
    n: int  # of the samples
    k: int  # at its end
    reach: float | None  # its ε, if it has one

    @classmethod
    def of(cls, experiment: Experiment, history: History) -> Ghost:
        last = len(history) - 1
        steps = np.unique(np.r_[1 : min(last, 40), np.linspace(1, last, 40).astype(int)])
        columns = steps, history.jcs[steps], history.criteria[steps]
        at, jcs, criteria = (tuple(column.tolist()) for column in columns)
        return cls(
            experiment, at, jcs, criteria, len(history.labels), history.k, reach_of_run(history)
        )


def value_axis(curves: Sequence[np.ndarray], finals: Sequence[float]) -> tuple[float, float, bool]:
    """The least and greatest values on the scale, and whether it is logarithmic."""
    low = min([*(float(curve.min()) for curve in curves), *finals], default=0.0)
    high = max([*map(_highest_on_scale, curves), *finals], default=1.0)
    return low, high, low > 0 and high > LOG_ABOVE * low


def _highest_on_scale(curve: np.ndarray) -> float:
    for skipped in (2, 1):
        rest = curve[skipped:]
        if len(rest) >= 4 and curve[skipped - 1] - rest.max() > OFF_SCALE * np.ptp(rest) > 0:
            return float(rest.max() + 0.3 * np.ptp(rest))
    return float(curve.max())


def _rows(histories: Sequence[History]) -> list[Algorithm]:
    return [ALGORITHMS[stage.algorithm] for history in histories for stage in history.stages]


def shows_jc(histories: Sequence[History]) -> bool:
    """Whether the curve shows J_c throughout, since no other criterion is true to all of it."""
    if len(histories) > 1:
        return Ranking.of(histories).criterion == "jc"
    # Sums of distances can share a scale with each other, but not with a logarithm.
    return len({row.compared_by for row in _rows(histories) if row.has_own_criterion}) > 1


def chart(histories: Sequence[History], ghosts: Sequence[Ghost], t: Words) -> CurveSpec:
    """Curves of different runs always show one criterion, so that the lowest is the lowest.

    A single run with a criterion of its own has J_c beside it, on a second scale.
    """
    measures = measures_of(stage for history in histories for stage in history.stages) - {JC}
    if shows_jc(histories):
        measures = set()
    firsts = [ALGORITHMS[history.stages[0].algorithm] for history in histories]
    rises = any(not row.has_start for row in firsts)
    others = sorted({criterion_symbol(criterion) for criterion, _ in measures})
    lines = _ghosts(ghosts, measures, rises, t)
    jcs = [history.jcs[1:] for history in histories]
    own = [history.criteria[_has_own_criterion(history)] for history in histories]
    is_count = bool(others) and not any(row.has_centers for row in firsts)
    if is_count:
        own = [np.array([0.0, len(histories[0].labels)])]
    # A curve that rises is about its last jumps, and a logarithm's own curve needs no other.
    is_plain = rises or (bool(others) and any(row.has_covariances for row in _rows(histories)))
    scale, beside = _scale(own if others else jcs, lines, may_be_log=not is_plain), None
    if others and len(histories) == 1 and not is_count:
        beside = _scale(jcs, [], may_be_log=not rises)
        # Two curves that each filled their scale would lie on top of each other.
        beside["range"][0] = beside["range"][0] / 4 if beside["log"] else 0.0
    longest = max((len(history) - 1 for history in histories), default=1)
    title = t("common.comma").join(t(f"player.criterion.{name}") for name in others or ["J_c"])
    title = t("player.log", title=title) if scale["log"] else title
    return {
        "title": t("player.beside", title=title) if beside else title,
        "stepTitle": t("player.step_axis"),
        "empty": t(f"player.curve_empty.{_reading(histories, bool(others))}"),
        "steps": max(
            [longest, 1, *(min(line["x"][-1], 2 * longest) for line in lines if line["x"])]
        ),
        **scale,
        "beside": beside,
        "counts": None if beside or rises else _counts(histories, t),
        "ghosts": lines,
    }


def _reading(histories: Sequence[History], is_own: bool) -> str:
    """How the curve is to be read."""
    rows = _rows(histories)
    if is_own and rows[0].compared_by != "ratio":
        return "fit" if rows[0].compared_by else "count"
    return "rise" if len(histories) == 1 and not rows[0].has_start else "fall"


def _has_own_criterion(history: History) -> np.ndarray:
    """For each step, whether it is judged by something other than J_c."""
    own = np.zeros(len(history), bool)
    for stage in history.stages:
        own[max(stage.first_step, 1) :] = ALGORITHMS[stage.algorithm].has_own_criterion
    return own


def _scale(
    curves: Sequence[np.ndarray], ghosts: Sequence[GhostSpec], may_be_log: bool
) -> ScaleSpec:
    finals = [ghost["y"][-1] for ghost in ghosts if ghost["y"]]
    low, high, log = value_axis([curve for curve in curves if len(curve)], finals)
    log, margin = log and may_be_log, 0.06 * ((high - low) or abs(high) or 1)
    ends = [low / 1.25, high * 1.25] if log else [low - margin, high + margin]
    return {"range": ends, "ceiling": high, "log": log}


def _counts(histories: Sequence[History], t: Words) -> CountAxisSpec | None:
    """The second axis, for a single run whose number of clusters may change."""
    stages = histories[0].stages if len(histories) == 1 else ()
    if not any(ALGORITHMS[stage.algorithm].changes_k for stage in stages):
        return None
    return {"most": histories[0].ks.max(), "title": t("player.cluster_count")}


def _ghosts(
    ghosts: Sequence[Ghost], measures: set[Measure], rises: bool, t: Words
) -> list[GhostSpec]:
    """A line and a button for each earlier run.

    `measures` are the criteria on the chart, other than J_c. A run that lowered another criterion
    has no place on that scale, so it gets only its button. So does one whose curve rises where
    this one falls, or the reverse.
    """
    owns = [len(measures) == 1 and measures_of(g.experiment.stages) == measures for g in ghosts]
    curves = [g.criteria if own else g.jcs for g, own in zip(ghosts, owns, strict=True)]
    digits = digits_apart((curve[-1] for curve in curves), SAME_LABEL, 5)
    lines: list[GhostSpec] = []
    for ghost, own, values in zip(ghosts, owns, curves, strict=True):
        row = ALGORITHMS[ghost.experiment.algorithm]
        drawn = own or (not measures and row.has_centers and row.has_start != rises)
        final, run = number(values[-1], digits), describe(ghost.experiment, t, ghost.n)
        ending = f"{symbol_of(ghost.experiment.algorithm) if own else 'J_c'} = {final}"
        hint = t("player.recall", run=run, jc=ending)
        x, y = (ghost.steps, values) if drawn else ((), ())
        label = final if drawn else ending
        if ghost.reach is not None:
            label = f"ε = {number(ghost.reach)}"
            hint = t("player.recall_found", run=run, count=ghost.k)
        lines.append(
            {
                "id": run_id(ghost.experiment),
                "label": label,
                "hint": hint,
                "x": x,
                "y": y,
                "own": own,
            }
        )
    return lines

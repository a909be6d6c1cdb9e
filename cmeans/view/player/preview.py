"""Where a run ends, in brief: what the plot shows while a center is dragged."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

import numpy as np

from cmeans.analysis.ranking import Ranking
from cmeans.engine import ALGORITHMS, History
from cmeans.text import Words, number, small_percent
from cmeans.view.player.captions import criterion_symbol, symbol_of
from cmeans.view.player.spreads import spreads
from cmeans.view.projection import Projection
from cmeans.view.specs.preview import CenterPath, PreviewSpec

MOST_STOPS = 24  # on a center's path
CLOSE = 0.01  # a smaller difference, relatively, is told but not stressed


@dataclass(frozen=True)
class PresentEnd:
    """How the run on screen ends."""

    ranking: Ranking
    k: int

    @classmethod
    def of(cls, history: History) -> PresentEnd:
        return cls(Ranking.of([history]), history.k)


def preview(history: History, projection: Projection, present: PresentEnd, t: Words) -> PreviewSpec:
    score = f"J_c = {number(history.jc)}"
    row = ALGORITHMS[history.algorithm]
    if row.has_own_criterion:
        score = f"{symbol_of(history.algorithm)} = {number(history.criterion)} ({score})"
    # More clusters have a lower J_c anyway, so a change in their number must be told.
    key = "preview.end" if history.k == present.k else "preview.end_with_count"
    standing, comparison = _compared(history, present.ranking, t)
    ids, paths = _paths(history, projection)
    return {
        "jc": history.jc,
        "text": t(key, score=score, count=history.k),
        "comparison": comparison,
        "standing": standing,
        "key": t("preview.key"),
        "ids": ids,
        "labels": history.labels.tolist(),
        "paths": paths,
        "spreads": spreads(history[-1], history, projection).tolist()
        if row.has_covariances
        else [],
    }


def _compared(
    history: History, present: Ranking, t: Words
) -> tuple[Literal["lower", "close", "higher"], str]:
    value = history.jc if present.criterion == "jc" else history.criterion
    [other] = present.values
    row, n = ALGORITHMS[history.algorithm], len(history.labels)
    # A criterion that can be below 0 has no shares, so its difference is told.
    by_difference = present.criterion != "jc" and row.compared_by == "difference"
    if not by_difference and other == 0 < value:
        return "higher", t("preview.above_zero")
    gap = abs(value - other) / (n if by_difference else other or 1)
    if gap <= present.rounding:
        return "close", t("preview.same")
    # The symbol is named only where two stand above it.
    facts = {
        "symbol": criterion_symbol(present.criterion) if row.has_own_criterion else "",
        "share": number(n * gap, 3) if by_difference else small_percent(gap),
    }
    text = t("preview.lower" if value < other else "preview.higher", **facts).strip()
    return "close" if gap < CLOSE else "lower" if value < other else "higher", text


def _paths(history: History, projection: Projection) -> tuple[list[int], list[CenterPath]]:
    """The ids of the last step's clusters, and the way of every center."""
    steps = np.flatnonzero(~np.isin(history.phases, ("assign", "stay", "sweep")))
    if len(steps) > MOST_STOPS:  # closer at first, where centers move the most
        steps = steps[(np.linspace(0, 1, MOST_STOPS) ** 2 * (len(steps) - 1)).astype(int)]
    points: dict[int, list[list[float]]] = defaultdict(list)
    for step in history.walk(sorted({*steps.tolist(), len(history) - 1})):
        ids = step.ids.tolist()
        for cluster, point in zip(ids, projection(step.centers).tolist(), strict=True):
            if [point] != points[cluster][-1:]:
                points[cluster].append(point)
    return ids, [{"id": cluster, "points": way} for cluster, way in points.items()]

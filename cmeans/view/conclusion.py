"""What Compare says at the end: which run is lowest, by how much, and where they disagree."""

from __future__ import annotations

from collections.abc import Sequence

from cmeans.analysis.ranking import Ranking, measures_of
from cmeans.engine import History
from cmeans.text import Words, digits_apart, number
from cmeans.view.captions import SYMBOLS
from cmeans.view.family_captions import joined
from cmeans.view.packing import Spec

LETTERS = "ABC"


def digits_of(ranking: Ranking) -> int:
    """How many digits it takes to tell the ends apart."""
    return digits_apart(ranking.values, ranking.rounding)


def conclusion(histories: Sequence[History], disputed: int, t: Words) -> Spec:
    ranking = Ranking.of(histories)
    lowest, least, symbol = ranking.lowest, min(ranking.values), SYMBOLS[ranking.criterion]
    facts = {"symbol": symbol, "value": number(least, digits_of(ranking))}
    if len(lowest) == len(histories):
        parts = [t("compare.level", **facts)]
    else:
        runs = joined([LETTERS[place] for place in lowest])
        parts = [t("compare.lowest", runs=runs, count=len(lowest), **facts)]
    for place, value in enumerate(ranking.values):
        if place not in lowest:
            share = least and f"{number(100 * (value / least - 1), 2)}%"
            gap = {"run": LETTERS[place], "gap": number(value - least, 3), "share": share}
            parts.append(t("compare.higher" if least else "compare.above_zero", **gap))
    if len(measures_of(history.stages[-1] for history in histories)) > 1:
        parts.append(t("compare.mixed"))
    if len({history.k for history in histories}) > 1:
        parts.append(t("compare.other_k", symbol=symbol))
    parts.append(t("compare.disagree", count=disputed) if disputed else t("compare.agree"))
    return {"kind": "compared", "text": t("common.space").join(parts)}

"""What Compare says at the end: which run is lowest, by how much, and where they disagree."""

from __future__ import annotations

from collections.abc import Sequence

from cmeans.analysis.ranking import Ranking, measures_of
from cmeans.engine import History
from cmeans.text import Words, digits_apart, joined, number
from cmeans.view.player.captions import criterion_symbol
from cmeans.view.specs.player import VerdictSpec

LETTERS = "ABC"


def digits_of(ranking: Ranking) -> int:
    """How many digits it takes to tell the ends apart."""
    return digits_apart(ranking.values, ranking.rounding)


def conclusion(histories: Sequence[History], disputed: int, t: Words) -> VerdictSpec:
    ranking = Ranking.of(histories)
    lowest, least = ranking.lowest, min(ranking.values)
    symbol = criterion_symbol(ranking.criterion)
    facts = {"symbol": symbol, "value": number(least, digits_of(ranking))}
    if len(lowest) == len(histories):
        parts = [t("compare.level", **facts)]
    else:
        parts = [t("compare.lowest", **_named(lowest), **facts)]
    higher: dict[str, list[int]] = {}
    for place, value in enumerate(ranking.values):
        if place not in lowest:
            higher.setdefault(_gap(value, least, t), []).append(place)
    parts += [t("compare.higher", **_named(places), gap=gap) for gap, places in higher.items()]
    if len(measures_of(history.stages[-1] for history in histories)) > 1:
        parts.append(t("compare.mixed"))
    if len({history.k for history in histories}) > 1:
        parts.append(t("compare.other_k", symbol=symbol))
    agreement = "disagree" if disputed else "other_centers" if higher else "agree"
    parts.append(t(f"compare.{agreement}", count=disputed))
    return {"kind": "compared", "text": t("common.space").join(parts)}


def _named(places: list[int]) -> dict[str, object]:
    return {"runs": joined([LETTERS[place] for place in places]), "count": len(places)}


def _gap(value: float, least: float, t: Words) -> str:
    gap = number(value - least, 3)
    return t("compare.gap", gap=gap, percent=number(100 * (value / least - 1), 2)) if least else gap

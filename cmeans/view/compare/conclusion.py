"""What Compare says first: which run is lowest, by how much, and where they disagree."""

from __future__ import annotations

from collections.abc import Sequence

from cmeans.analysis.ranking import Ranking, measures_of
from cmeans.engine import History
from cmeans.text import Words, digits_apart, joined, number
from cmeans.view.player.captions import criterion_symbol
from cmeans.view.specs.player import HeadlineSpec

LETTERS = "ABC"


def digits_of(ranking: Ranking) -> int:
    """How many digits it takes to tell the ends apart."""
    return digits_apart(ranking.values, ranking.rounding)


def conclusion(histories: Sequence[History], disputed: int, t: Words) -> HeadlineSpec:
    ranking = Ranking.of(histories)
    lowest, least = ranking.lowest, min(ranking.values)
    symbol = criterion_symbol(ranking.criterion)
    facts = {"symbol": symbol, "value": number(least, digits_of(ranking))}
    is_level = len(lowest) == len(histories)
    if is_level:
        parts = [t("compare.level" if disputed else "compare.agree", **facts)]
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
    if disputed or not is_level:
        parts.append(t("compare.disagree" if disputed else "compare.other_centers", count=disputed))
    else:
        parts.append(_lengths(histories, t))
    return {"lead": parts[0], "rest": t("common.space").join(parts[1:])}


def _lengths(histories: Sequence[History], t: Words) -> str:
    """What is left to tell of runs that end alike."""
    steps = [len(history) - 1 for history in histories]
    if len(set(steps)) == 1:
        return t("compare.same_steps", steps=steps[0])
    quickest = [place for place, count in enumerate(steps) if count == min(steps)]
    return t("compare.quickest", **_named(quickest), fewest=min(steps), most=max(steps))


def _named(places: list[int]) -> dict[str, object]:
    return {"runs": joined([LETTERS[place] for place in places]), "count": len(places)}


def _gap(value: float, least: float, t: Words) -> str:
    gap = number(value - least, 3)
    return t("compare.gap", gap=gap, percent=number(100 * (value / least - 1), 2)) if least else gap

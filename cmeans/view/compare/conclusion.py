"""What Compare says first: which run is best, by how much, and where they disagree."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from cmeans.analysis.ranking import Ranking, accuracies, measures_of
from cmeans.engine import ALGORITHMS, History
from cmeans.text import Words, digits_apart, joined, number, small_percent
from cmeans.view.player.captions import criterion_symbol
from cmeans.view.specs.player import HeadlineSpec

LETTERS = "ABC"


def digits_of(ranking: Ranking) -> int:
    """How many digits it takes to tell the ends apart."""
    size = max(map(abs, ranking.values)) or 1
    return digits_apart(ranking.values, ranking.rounding * (ranking.per / size or 1))


def conclusion(
    histories: Sequence[History], disputed: int, t: Words, classes: np.ndarray | None = None
) -> HeadlineSpec:
    ranking = Ranking.of(histories)
    if ranking.is_fair:
        lead, *rest = _by_criterion(histories, ranking, disputed, t)
    else:
        lead, *rest = _by_classes(histories, ranking, classes, disputed, t)
    return {"lead": lead, "rest": t("common.space").join(rest)}


def _by_classes(
    histories: Sequence[History],
    ranking: Ranking,
    classes: np.ndarray | None,
    disputed: int,
    t: Words,
) -> list[str]:
    """For runs with different aims. Without known classes, none of them can be called better."""
    scores = accuracies(histories, classes)
    places: dict[float, list[int]] = {}
    for place, score in enumerate(scores):
        places.setdefault(score, []).append(place)
    digits = digits_apart((100 * score for score in scores), least=3)
    parts = []
    for rank, score in enumerate(sorted(places, reverse=True)):
        key = "accuracy" if rank else "most_accurate" if len(places) > 1 else "equally_accurate"
        value = f"{number(100 * score, digits)}%"
        parts.append(t(f"compare.{key}", **_named(places[score]), value=value))
    if not scores:
        parts.append(t("compare.disagree" if disputed else "compare.same", count=disputed))
    noise = [int((history.labels < 0).sum()) for history in histories]
    for letter, history, left in zip(LETTERS, histories, noise, strict=False):
        if not ALGORITHMS[history.algorithm].has_k:
            found = t("starts.card.clusters", count=history.k)
            key = "compare.finds_noise" if left else "compare.finds"
            parts.append(t(key, run=letter, clusters=found, count=left))
        if history.stages[-1].collapsed:
            parts.append(t("compare.collapsed", run=letter))
    if scores and classes is not None:
        if any((history.labels[classes >= 0] < 0).any() for history in histories):
            parts.append(t("compare.noise_misses"))
        ks = [history.k for history in histories]
        enough = min([*filter(None, ks), int(classes.max()) + 1])
        if any(ks[place] > enough for place in places[max(scores)]):
            parts.append(t("compare.more_accurate"))
        parts.append(t("compare.disagree" if disputed else "compare.same", count=disputed))
    return parts + [t("compare.no_judge")] * bool(disputed and ranking.criterion == "jc")


def _by_criterion(
    histories: Sequence[History], ranking: Ranking, disputed: int, t: Words
) -> list[str]:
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
            higher.setdefault(_gap(value, ranking, t), []).append(place)
    parts += [t("compare.higher", **_named(places), gap=gap) for gap, places in higher.items()]
    if len(measures_of(history.stages[-1] for history in histories)) > 1:
        parts.append(t("compare.mixed"))
    if len({history.k for history in histories}) > 1:
        parts.append(t("compare.other_k", symbol=symbol))
    if len({history.stages[-1].settings.get("covariance") for history in histories}) > 1:
        parts.append(t("compare.freer", symbol=symbol))
    if disputed or not is_level:
        parts.append(t("compare.disagree" if disputed else "compare.other_centers", count=disputed))
    else:
        parts.append(_lengths(histories, t))
    return parts


def _lengths(histories: Sequence[History], t: Words) -> str:
    """What is left to tell of runs that end alike."""
    steps = [len(history) - 1 for history in histories]
    if len(set(steps)) == 1:
        return t("compare.same_steps", steps=steps[0])
    quickest = [place for place, count in enumerate(steps) if count == min(steps)]
    return t("compare.quickest", **_named(quickest), fewest=min(steps), most=max(steps))


def _named(places: list[int]) -> dict[str, object]:
    return {"runs": joined([LETTERS[place] for place in places]), "count": len(places)}


def _gap(value: float, ranking: Ranking, t: Words) -> str:
    least = min(ranking.values)
    gap = number(value - least, 3)
    if ranking.per:
        return t("compare.gap_per_sample", gap=gap, each=number((value - least) / ranking.per, 2))
    return t("compare.gap", gap=gap, percent=small_percent(value / least - 1)) if least else gap

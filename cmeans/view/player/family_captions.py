"""The sentences for fuzzy memberships, and for ISODATA's deletions, splits and merges."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from cmeans.engine import SETTLED, Deleted, Merged, Shared, Split, Stage, Step, distinct_centers
from cmeans.text import Message, Words, apart, number

if TYPE_CHECKING:
    from cmeans.view.player.captions import Narrator

LISTED_UP_TO = 4  # more clusters are counted, with the one that came nearest to the threshold


def thresholds(stage: Stage, t: Words) -> list[str]:
    """The sentence that tells ISODATA's thresholds, which the user may have left to it."""
    return [t("family.thresholds", **stage.settings)] if stage.algorithm == "isodata" else []


def shared(narrator: Narrator, step: Step, event: Shared) -> str:
    if event.change is None:
        m = narrator.stage_at(step.index).settings["m"]
        return narrator.t("family.share.first", count=narrator.dataset.n, m=number(m, 12))
    key = "settled" if event.change <= SETTLED else "changed" if event.changed else "same"
    return narrator.t(f"family.share.{key}", count=event.changed, change=_change(event.change))


def collapsed(stage: Stage, ids: np.ndarray, t: Words) -> str:
    """How a fuzzy stage ends if its centers have merged."""
    k = len(ids)
    if distinct_centers(k, stage.merged) == 1:
        return t("family.collapsed.all", count=stage.n_iter, k=k)
    merged = sorted(center for group in stage.merged for center in group)
    key = "few" if len(stage.merged) == 1 and len(merged) <= LISTED_UP_TO else "many"
    values = {"centers": _numbers(ids[merged]), "distinct": distinct_centers(k, stage.merged)}
    return t(f"family.collapsed.{key}", count=stage.n_iter, k=k, **values)


def _change(change: float) -> str:
    """Written out in full, to be compared with the 0.000001 at which the run stops."""
    return f"{change:.9f}".rstrip("0") if 1e-9 <= change < 1e-4 else number(change, 3)


def deleted(narrator: Narrator, step: Step, event: Deleted) -> str:
    t, count = narrator.t, len(event.clusters)
    values = {"clusters": _numbers(event.clusters), "min_size": event.min_size}
    key = "few" if count <= LISTED_UP_TO else "many"
    sizes = {"sizes": joined(event.sizes), "size": max(event.sizes)}
    parts = [t(f"family.delete.{key}", count=count, **values, **sizes)]
    if event.spared:
        parts.append(t("family.delete.spared", cluster=step.ids[0] + 1))
    if any(event.sizes):
        parts.append(t("family.delete.orphans", count=sum(event.sizes)))
    return t("common.space").join(parts)


def split(narrator: Narrator, step: Step, event: Split) -> str:
    cuts = event.cuts
    listed = len(cuts) <= LISTED_UP_TO
    deviations, max_std = _beside([cut.deviation for cut in cuts], event.max_std)
    if event.overall_reach is None:
        reason = Message("family.split.too_few", count=len(step.ids) - len(cuts))
    else:
        reaches, overall = _beside([cut.reach for cut in cuts], event.overall_reach)
        reason = Message("family.split.loose", reach=reaches, overall=overall)
    return narrator.t(
        "family.split.few" if listed else "family.split.many",
        count=len(cuts),
        clusters=_numbers(cut.cluster for cut in cuts),
        new=_numbers(cut.new for cut in cuts),
        axis=narrator.dataset.features[cuts[0].axis],
        deviations=deviations,
        max_std=max_std,
        reason=reason,
    )


def merged(narrator: Narrator, step: Step, event: Merged) -> str:
    t, count = narrator.t, len(event.pairs)
    distances, limit = _beside([pair.distance for pair in event.pairs], event.min_distance)
    names = [{"gone": pair.gone + 1, "kept": pair.kept + 1} for pair in event.pairs]
    pairs = joined([t("family.merge.pair", **name) for name in names])
    key = "one" if count == 1 else "few" if count <= LISTED_UP_TO else "many"
    values = {"pairs": pairs, "distances": distances, "min_distance": limit, **names[0]}
    return t(f"family.merge.{key}", count=count, **values)


def _beside(values: list[float], threshold: float) -> tuple[str, str]:
    """Values and the threshold that they crossed, with the digits that it takes to see so."""
    nearest = min(values, key=lambda value: abs(value - threshold))
    listed = values if len(values) <= LISTED_UP_TO else [nearest]
    return joined([apart(value, threshold)[0] for value in listed]), apart(nearest, threshold)[1]


def _numbers(ids: Iterable[int]) -> str:
    return joined([cluster + 1 for cluster in ids])


def joined(items: Sequence[object]) -> str:
    *most, last = items
    return Message("family.joined", most=most, last=last) if most else str(last)

"""ISODATA: batch, in which clusters are also deleted, split and merged.

That renumbers the clusters, so its events name them by their ids.
"""

from collections.abc import Iterator

import numpy as np

from cmeans.engine import Deleted, Merged, Split, Step
from cmeans.text import apart, joined
from cmeans.view.worksheet.explanation import ASSIGN, START, UPDATE, Explanation, Phase
from cmeans.view.worksheet.iterations import distance_table
from cmeans.view.worksheet.sentences import LISTED_UP_TO, cluster_numbers
from cmeans.view.worksheet.sheet import MOST_CLUSTERS, Block, Formulas, Sheet, center, tex
from cmeans.view.worksheet.story import Story


def pseudocode(sheet: Sheet) -> dict[str, bool]:
    phase = sheet.step.phase
    return {
        "start": phase == "start",
        "assign": phase == "assign",
        "delete": phase == "delete",
        "update": phase == "update",
        "split": phase == "split",
        "merge": phase == "merge",
        "unchanged": sheet.has_converged,
    }


def deleted(story: Story, step: Step) -> str:
    event: Deleted = step.event
    t, count = story.t, len(event.clusters)
    values = {"clusters": cluster_numbers(event.clusters), "min_size": event.min_size}
    key = "few" if count <= LISTED_UP_TO else "many"
    sizes = {"sizes": joined(event.sizes), "size": max(event.sizes)}
    parts = [t(f"captions.delete.{key}", count=count, **values, **sizes)]
    if event.spared:
        parts.append(t("captions.delete.spared", cluster=step.ids[0] + 1))
    if any(event.sizes):
        parts.append(t("captions.delete.orphans", count=sum(event.sizes)))
    return t("common.space").join(parts)


def was_split(story: Story, step: Step) -> str:
    event: Split = step.event
    cuts = event.cuts
    listed = len(cuts) <= LISTED_UP_TO
    deviations, max_std = _beside([cut.deviation for cut in cuts], event.max_std)
    if event.overall_reach is None:
        reason = story.t("captions.split.too_few", count=len(step.ids) - len(cuts))
    else:
        reaches, overall = _beside([cut.reach for cut in cuts], event.overall_reach)
        reason = story.t("captions.split.loose", reach=reaches, overall=overall)
    return story.t(
        "captions.split.few" if listed else "captions.split.many",
        count=len(cuts),
        clusters=cluster_numbers(cut.cluster for cut in cuts),
        new=cluster_numbers(cut.new for cut in cuts),
        axis=story.dataset.features[cuts[0].axis],
        deviations=deviations,
        max_std=max_std,
        reason=reason,
    )


def merged(story: Story, step: Step) -> str:
    event: Merged = step.event
    t, count = story.t, len(event.pairs)
    distances, limit = _beside([pair.distance for pair in event.pairs], event.min_distance)
    names = [{"gone": pair.gone + 1, "kept": pair.kept + 1} for pair in event.pairs]
    pairs = joined([t("captions.merge.pair", **name) for name in names])
    key = "one" if count == 1 else "few" if count <= LISTED_UP_TO else "many"
    values = {"pairs": pairs, "distances": distances, "min_distance": limit, **names[0]}
    return t(f"captions.merge.{key}", count=count, **values)


def _beside(values: list[float], threshold: float) -> tuple[str, str]:
    """Values and the threshold that they crossed, with the digits that it takes to see so.

    Of many values, only the one nearest to the threshold is given.
    """
    nearest = min(values, key=lambda value: abs(value - threshold))
    listed = values if len(values) <= LISTED_UP_TO else [nearest]
    return joined([apart(value, threshold)[0] for value in listed]), apart(nearest, threshold)[1]


def _place(state: Step, identity: int) -> int:
    """Where the cluster with that id is among the centers of `state`."""
    return state.ids.tolist().index(identity)


def delete(sheet: Sheet) -> Iterator[Block]:
    event = sheet.step.event
    yield sheet.say("worksheet.delete", clusters=[identity + 1 for identity in event.clusters])
    gone = list(zip(event.clusters, event.sizes, strict=True))[:MOST_CLUSTERS]
    yield Formulas(f"n_{{{identity + 1}}} = {size} < {event.min_size}" for identity, size in gone)
    yield distance_table(sheet, "rearranged")


def split(sheet: Sheet) -> Iterator[Block]:
    before, step, event = sheet.before, sheet.step, sheet.step.event
    for cut in event.cuts[:MOST_CLUSTERS]:
        feature, old = sheet.dataset.features[cut.axis], _place(before, cut.cluster)
        why = "few" if event.overall_reach is None else "wide"
        yield sheet.say(f"worksheet.split.{why}", cluster=cut.cluster + 1, feature=feature)
        lines = [rf"\sigma = {tex(cut.deviation)} > {tex(event.max_std)}"]
        if event.overall_reach is not None:
            reach = f"{tex(cut.reach)} > {tex(event.overall_reach)}"
            lines.append(rf"\bar D_{{{cut.cluster + 1}}} = {reach} = \bar D")
        shift = np.eye(1, sheet.dataset.d, cut.axis)[0] * cut.deviation / 2
        for sign, identity in zip("-+", sorted([cut.cluster, cut.new]), strict=True):
            j = _place(step, identity)
            moved = f"{sheet.point(before.centers[old])} {sign} {sheet.point(shift)}"
            lines.append(f"{center(step, j)} = {moved} = {sheet.point(step.centers[j])}")
        yield Formulas(lines)
    yield distance_table(sheet, "rearranged")


def merge(sheet: Sheet) -> Iterator[Block]:
    before, step, event = sheet.before, sheet.step, sheet.step.event
    for pair in event.pairs[:MOST_CLUSTERS]:
        a, b, j = _place(before, pair.kept), _place(before, pair.gone), _place(step, pair.kept)
        yield sheet.say("worksheet.merge", kept=pair.kept + 1, gone=pair.gone + 1)
        gap = rf"\lVert {center(before, a)} - {center(before, b)} \rVert = {tex(pair.distance)}"
        terms = " + ".join(
            rf"{before.sizes[i]} \cdot {sheet.point(before.centers[i])}" for i in (a, b)
        )
        mean = rf"\frac{{1}}{{{step.sizes[j]}}} \big[{terms}\big] = {sheet.point(step.centers[j])}"
        yield Formulas([f"{gap} < {tex(event.min_distance)}", f"{center(step, j)} = {mean}"])
    yield distance_table(sheet, "rearranged")


EXPLANATION = Explanation(
    pseudocode=pseudocode,
    phases={
        "start": START,
        "assign": ASSIGN,
        "update": UPDATE,
        "delete": Phase(caption=deleted, writer=delete, by_nearest_center=True),
        "split": Phase(caption=was_split, writer=split, by_nearest_center=True),
        "merge": Phase(caption=merged, writer=merge, by_nearest_center=True),
    },
)

"""The titles and captions of the phases that several algorithms share."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from cmeans.engine import ALGORITHMS, TIE, Assigned, Step, Swept, Updated, Visit
from cmeans.experiment.model import ALL_STARTS
from cmeans.text import apart, joined, number
from cmeans.view.worksheet.metrics import metric_of
from cmeans.view.worksheet.story import Story

LISTED_UP_TO = 4  # a caption lists this many clusters, and only counts more


def cluster_numbers(ids: Iterable[int]) -> str:
    """Clusters as they are numbered on screen: "1, 2 and 5"."""
    return joined([cluster + 1 for cluster in ids])


def written_out(change: float) -> str:
    """A small change, so that it can be compared with the 0.000001 at which a run stops."""
    return f"{change:.9f}".rstrip("0") if 1e-9 <= change < 1e-4 else number(change, 3)


def start_title(story: Story, step: Step) -> str:
    return story.t("captions.title.start")


def iteration_title(story: Story, step: Step) -> str:
    return _title(story, step, "iteration")


def sweep_title(story: Story, step: Step) -> str:
    return _title(story, step, "sweep")


def _title(story: Story, step: Step, unit: str) -> str:
    key = unit if step.iteration else "first_pass"
    phase = story.t(f"captions.phase.{step.phase}")
    return story.t(f"captions.title.{key}", number=step.iteration, phase=phase)


def started(story: Story, step: Step) -> str:
    method, count = ALL_STARTS[story.start], len(step.centers)
    if method.is_seeded(story.dataset.n) and not method.is_random:  # the seed picked a sample
        key = f"captions.start.{method.name}_sampled"
        return story.t(key, count=count, samples=method.seeded_above)
    return story.t(f"captions.start.{method.name}", count=count)


def assigned(story: Story, step: Step) -> str:
    event: Assigned = step.event
    if story.history.phases[step.index - 1] == "start":
        return story.t("captions.assign.first", count=story.dataset.n)
    key = "none" if not event.changed else "tied" if _broke_a_tie(story, step) else "changed"
    return story.t(f"captions.assign.{key}", count=event.changed)


def _broke_a_tie(story: Story, step: Step) -> bool:
    """Whether some sample has left for a center that is no nearer than its own."""
    before = story.history[step.index - 1].labels
    rows, metric = np.flatnonzero(before != step.labels), metric_of(step.algorithm)
    old, new = (
        metric.measure(story.dataset.X[rows] - step.centers[labels[rows]])
        for labels in (before, step.labels)
    )
    return bool((old <= new * (1 + TIE)).any())


def updated(story: Story, step: Step) -> str:
    event: Updated = step.event
    moved = story.t(f"captions.update.{'moved' if event.shift else 'still'}", shift=event.shift)
    return with_empties(story, step, moved)


def with_empties(story: Story, step: Step, sentence: str) -> str:
    """An update's sentence, and what became of any empty clusters."""
    event: Updated = step.event
    t, parts = story.t, [sentence]
    if len(event.empty):
        clusters = [int(step.ids[cluster]) + 1 for cluster in event.empty]
        samples = [story.dataset.name(sample) for sample in event.relocated]
        key = "captions.update.relocated" if samples else "captions.update.empty"
        parts.append(t(key, count=len(clusters), clusters=clusters, samples=samples))
    return t("common.space").join(parts)


def visited(story: Story, step: Step) -> str:
    visit: Visit = step.event
    t, name = story.t, story.dataset.name(visit.sample)
    if visit.source is None:
        target = step.ids[step.labels[visit.sample]] + 1
        return t("captions.visit.joins", sample=name, target=target, go=visit.d_target)
    values: dict[str, Any] = {"sample": name, "source": step.ids[visit.source] + 1}
    if visit.target is None or (step.phase == "stay" and visit.n_source == 1):
        return t("captions.visit.last" if visit.n_source == 1 else "captions.visit.only", **values)
    stay, go = apart(visit.stay, visit.go)
    weighs_sizes = ALGORITHMS[step.algorithm].weighs_sizes
    if weighs_sizes:
        stay = f"{visit.n_source}/{visit.n_source - 1} × {number(visit.d_source)} = {stay}"
        go = f"{visit.n_target}/{visit.n_target + 1} × {number(visit.d_target)} = {go}"
    values |= {"target": step.ids[visit.target] + 1, "stay": stay, "go": go}
    return t(f"captions.visit.{'rho' if weighs_sizes else 'distances'}.{step.phase}", **values)


def swept(story: Story, step: Step) -> str:
    event: Swept = step.event
    return story.t(f"captions.sweep.{'moves' if event.moves else 'none'}", count=event.moves)

"""A history as the player's frames: one for each step, or for each group of steps."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from cmeans.analysis.scores import confusion
from cmeans.engine import ALGORITHMS, History, Joined, Step, Visit
from cmeans.text import Words, apart, number
from cmeans.view.player.captions import Narrator
from cmeans.view.player.density import wave
from cmeans.view.player.merging import centered, last_merge
from cmeans.view.player.spreads import spread_key, spreads
from cmeans.view.projection import Projection
from cmeans.view.specs.player import FrameChanges, FrameSpec, MembershipChanges, TieSpec, VisitSpec
from cmeans.view.worksheet.algorithms import phase_of
from cmeans.view.worksheet.metrics import metric_of
from cmeans.view.worksheet.story import last_steps

MOST_FRAMES = 2_000
MOST_MEMBERSHIPS = 8_000_000  # bytes in the browser, over all frames
MOST_CLASSES = 100
# Each step of a run that has no start costs a pass over all samples, so it gets fewer frames.
MOST_WITHOUT_START, LAST_MERGES = 400, 100
LISTED_UP_TO = 100  # clusters, of an algorithm that finds their number itself


def frame_steps(history: History, shown: int, wanted: int | None = None) -> np.ndarray:
    """The steps that get a frame. Moves are grouped first, and `wanted` is never skipped."""
    most = MOST_FRAMES
    has_memberships = any(ALGORITHMS[stage.algorithm].memberships for stage in history.stages)
    if has_memberships:
        most = min(most, max(12, MOST_MEMBERSHIPS // (shown * history.k)))
    steps = np.arange(len(history))
    musts = [0, 1, 2, steps[-1], wanted or 0, *last_steps(history)]
    if not ALGORITHMS[history.stages[0].algorithm].has_start:
        first, steps = np.split(steps, [last_steps(history)[0] + 1])
        singly = 0 if history.tree is None else LAST_MERGES
        grouped, last = np.split(first, [max(len(first) - singly, 0)])
        musts += [*_thin(grouped, MOST_WITHOUT_START - singly), *last]
    if len(steps) > most:
        steps = _grouped(steps, history.phases[steps], most, has_memberships)
    return np.unique(np.minimum(np.concatenate([musts, steps]), len(history) - 1))


def _grouped(steps: np.ndarray, phases: np.ndarray, most: int, has_memberships: bool) -> np.ndarray:
    visits = np.isin(phases, ("move", "stay"))
    # A run with memberships does most of its moving early on, and then creeps.
    bias = 2 if has_memberships else 1
    others = _thin(steps[~visits], most // 2 if visits.any() else most, bias)
    return np.concatenate([others, _thin(steps[visits], most - len(others))])


def chosen_steps(history: History, shown: int, only: Sequence[int], between: bool) -> np.ndarray:
    """These steps, with the usual ones before and perhaps `between`, for trails and the curve."""
    usual, last = frame_steps(history, shown), len(history) - 1
    wanted = [*usual[usual < only[-1 if between else 0]], max(only[0] - 1, 0), *only]
    return np.unique(np.minimum(wanted, last))


def memory_for_frames(history: History, n: int, shown: int) -> int:
    """About the most bytes that it takes to make and pack the frames of n samples."""
    count = min(len(history), MOST_FRAMES)
    listed = history.k if ALGORITHMS[history.algorithm].has_k else LISTED_UP_TO
    needs = count * (15_000 + 100 * listed) + 60 * n
    if any(ALGORITHMS[stage.algorithm].memberships for stage in history.stages):
        one_step = shown * history.k
        needs += 24 * one_step + 6 * min(count * one_step, max(MOST_MEMBERSHIPS, 12 * one_step))
    return needs


def _thin(steps: np.ndarray, most: int, bias: int = 1) -> np.ndarray:
    """At most so many of the steps, evenly spread, or closer at first if `bias` is above 1."""
    if len(steps) <= most:
        return steps
    return steps[(np.linspace(0, 1, most) ** bias * (len(steps) - 1)).astype(int)]


def frames(
    narrator: Narrator,
    projection: Projection,
    steps: np.ndarray,
    by_jc: bool = False,
    only: Sequence[int] = (),
) -> Iterator[FrameSpec]:
    """Each frame holds only the labels that changed since the one before.

    With `by_jc`, the curve gets J_c even from an algorithm that has a criterion of its own. If
    `only` some steps will be seen, the caption of each tells of all since the one before.
    """
    history = narrator.history
    drawn = _Drawn(narrator, projection)
    since, seen_before = 0, {after: before for before, after in pairwise(only)}
    for step, following in zip(history.walk(steps), [*steps[1:], None], strict=True):
        assigned, row = not math.isnan(step.jc), ALGORITHMS[step.algorithm]
        own, listed = not by_jc and row.has_own_criterion, drawn.listed(step)
        frame: FrameSpec = {
            "step": step.index,
            "iteration": step.iteration,
            "title": narrator.title(step),
            "text": narrator.sentence(step, seen_before.get(step.index, since)),
            "score": narrator.score(step, seen_before.get(step.index, since)),
            "next": narrator.next_label(step.index, following),
            "jc": step.jc if assigned else None,
            "value": (step.criterion if own else step.jc) if step.index else None,
            "centers": projection(step.centers[listed if row.has_centers else []]).ravel(),
            "sizes": step.sizes[listed].astype(np.int32) if assigned else None,
            "cells": projection.is_whole_plane and _has_cells(step),
            **drawn.advance(step, listed),
        }
        if not row.has_start:
            frame["count"] = narrator.t("player.key.clusters", count=len(step.ids))
        if own:
            frame["own"] = True
        if visit := _visit(step, narrator, projection):
            frame["visit"] = visit
        if row.has_covariances:
            frame["spreads"] = spreads(step, history, projection)
            frame["keys"] = [spread_key(len(projection.axes), narrator.t)]
        elif history.core is not None:
            frame["wave"], frame["keys"] = wave(step, narrator, projection)
        elif step.index <= drawn.last_merge:
            kept = step.event.kept if isinstance(step.event, Joined) else None
            frame["merge"] = {"kept": kept, "alone": step.index - since == 1}
            frame["keys"] = _merge_keys(step, drawn.last_merge, narrator.t)
        yield frame
        since = step.index


def _merge_keys(step: Step, last: int, t: Words) -> list[str]:
    shown = {"alone": step.index < last and step.sizes.min() == 1, "merged": step.index > 0}
    return [t(f"player.key.{name}") for name, is_shown in shown.items() if is_shown]


def _has_cells(step: Step) -> bool:
    """Whether samples go to their nearest center, by the usual distance, around this step."""
    row = ALGORITHMS[step.algorithm]
    if row.has_covariances or not row.has_start:
        return False
    return metric_of(step.algorithm).has_cells and phase_of(step).by_nearest_center


class _Drawn:
    """What the browser has been told so far, so that only changes are sent."""

    def __init__(self, narrator: Narrator, projection: Projection) -> None:
        self.dataset, self.shown = narrator.dataset, projection.shown
        history = narrator.history
        self.last_merge = last_merge(history)
        self.labels = np.full(len(self.shown), -1, np.int16 if history.k < 2**15 else np.int32)
        self.ids: list[int] = []
        self.percents: np.ndarray | None = None

    def listed(self, step: Step) -> np.ndarray:
        """The places of the clusters that the frame names."""
        if step.index < self.last_merge:
            return centered(step)
        is_crowd = len(step.ids) > LISTED_UP_TO and not ALGORITHMS[step.algorithm].has_k
        return np.arange(0 if is_crowd else len(step.ids))

    def advance(self, step: Step, listed: np.ndarray) -> FrameChanges:
        ids = step.ids[listed].tolist()
        # While clusters merge, a sample that is still alone is drawn as one in no cluster.
        shown = np.where(step.sizes > 1, step.ids, -1) if step.index < self.last_merge else step.ids
        labels = np.append(shown, -1).astype(self.labels.dtype)[step.labels[self.shown]]
        changed = np.flatnonzero(labels != self.labels)
        frame: FrameChanges = {"to": labels[changed]}
        if ids != self.ids:
            frame["ids"] = ids
        if len(changed) < len(labels):
            frame["changed"] = changed.astype(np.uint16)
        self.ids, self.labels = ids, labels
        classes, count = self.dataset.classes, len(self.dataset.class_names)
        if classes is not None and count <= MOST_CLASSES and ids and step.phase != "start":
            table = confusion(step.labels, classes, len(step.ids), count)[listed]
            frame["majority"] = table.argmax(axis=1).astype(np.uint8)
        return {**frame, **self._memberships(step)}

    def _memberships(self, step: Step) -> MembershipChanges:
        memberships = step.memberships_of(self.shown)
        if memberships is None:
            self.percents = None
            return {}
        percents = np.rint(100 * memberships).astype(np.uint8).ravel()
        change = percents if self.percents is None else percents - self.percents
        self.percents = percents
        return {"fuzzy": True, "shares": change} if change.any() else {"fuzzy": True}


def _visit(step: Step, narrator: Narrator, projection: Projection) -> VisitSpec | None:
    """The visited sample, tied to the centers as they stood when it was weighed."""
    visit = step.event
    if not isinstance(visit, Visit):
        return None
    x, moved = narrator.dataset.X[visit.sample], step.phase == "move"

    def tie(center: int, gained: int, size: int, text: str, chosen: bool) -> TieSpec:
        z = step.centers[center]
        before = z + gained * (z - x) / size if moved and size else z
        point = projection(before).tolist()
        return {"center": center, "point": point, "text": text, "chosen": chosen}

    ties = []
    if visit.target is not None and visit.source is None:
        ties = [tie(visit.target, 1, visit.n_target, f"d² = {number(visit.d_target)}", True)]
    elif visit.target is not None and visit.source is not None and visit.n_source > 1:
        names = ("ρ_ii", "ρ_il") if ALGORITHMS[step.algorithm].weighs_sizes else ("d²", "d²")
        stay, go = apart(visit.stay, visit.go)
        ties = [
            tie(visit.source, -1, visit.n_source, f"{names[0]} = {stay}", not moved),
            tie(visit.target, 1, visit.n_target, f"{names[1]} = {go}", moved),
        ]
    return {"point": projection(x).tolist(), "ties": ties}

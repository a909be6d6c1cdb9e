"""What each step says: a title, one sentence with the numbers, and the criterion."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from cmeans.data.dataset import Dataset
from cmeans.engine import (
    ALGORITHMS,
    TIE,
    WARD_SAMPLES,
    Assigned,
    Deleted,
    History,
    Merged,
    Shared,
    Split,
    Stage,
    Step,
    Swapped,
    Swept,
    Updated,
    Visit,
)
from cmeans.text import Words, apart, number
from cmeans.view.player import family_captions

SYMBOLS = {"jc": "J_c", "jm": "J_m", "l1": "J_L"}


def symbol_of(algorithm: str) -> str:
    """The name of the criterion that an algorithm lowers."""
    return SYMBOLS[ALGORITHMS[algorithm].criterion]


def say(t: Words, algorithm: str, key: str, /, **values: Any) -> str:
    """An entry of the captions, in the algorithm's own words if it has any."""
    own = f"captions.{algorithm}.{key}"
    return t(own if own in t else f"captions.{key}", **values)


def stage_at(history: History, step: int) -> Stage:
    return [stage for stage in history.stages if stage.first_step <= step][-1]


def last_steps(history: History) -> list[int]:
    """Where each stage ends."""
    return [stage.first_step - 1 for stage in history.stages[1:]] + [len(history) - 1]


def stop_sentence(history: History, t: Words, stage: int = -1) -> str:
    """Why a stage ended."""
    ended = history.stages[stage]
    values = {**ended.settings, "count": ended.n_iter, "k": history.ks[last_steps(history)[stage]]}
    if ended.merged and ended.stop_reason == "converged":
        return family_captions.collapsed(ended, history[last_steps(history)[stage]].ids, t)
    return say(t, ended.algorithm, f"stop.{ended.stop_reason}", **values)


@dataclass(frozen=True)
class Narrator:
    history: History
    dataset: Dataset
    t: Words
    start: str  # the name of the start
    digits: int = 4  # of the last step's criterion; it takes more to tell close runs apart

    @cached_property
    def ends(self) -> dict[int, int]:
        """For the last step of each stage, that stage's index."""
        return {step: stage for stage, step in enumerate(last_steps(self.history))}

    @cached_property
    def swaps(self) -> list[int]:
        return np.flatnonzero(self.history.phases == "swap").tolist()

    def title(self, step: Step) -> str:
        t = self.t
        if step.phase == "start":
            return t("captions.title.start")
        phase = say(t, step.algorithm, f"phase.{step.phase}")
        unit = "sweep" if step.phase in ("move", "stay", "sweep") else "iteration"
        title = say(t, step.algorithm, f"title.{unit}", number=step.iteration, phase=phase)
        if step.phase == "swap":
            title = t("captions.title.swap", number=self.swaps.index(step.index) + 1)
        elif step.iteration == 0:
            title = t("captions.title.first_pass", phase=phase)
        if len(self.history.stages) > 1:
            title = f"{t(f'settings.algorithm.{step.algorithm}')} · {title}"
        return title

    def sentence(self, step: Step, since: int) -> str:
        """What happened since the step `since`, the one before unless steps are grouped."""
        t = self.t
        if step.phase == "start":
            sampled = self.start == "ward" and self.dataset.n > WARD_SAMPLES
            key = f"captions.start.{'ward_sampled' if sampled else self.start}"
            parts = [t(key, count=len(step.centers), samples=WARD_SAMPLES)]
        elif step.index - since > 1:
            phases = self.history.phases[since + 1 : step.index + 1]
            moves = int((phases == "move").sum())
            key = "captions.grouped" if moves else "captions.grouped_plain"
            parts = [t(key, count=step.index - since, moves=moves)]
            parts.append(SENTENCES[type(step.event)](self, step, step.event))
        else:
            parts = [SENTENCES[type(step.event)](self, step, step.event)]
        if (current := self.stage_at(step.index)).first_step == step.index:
            parts += family_captions.thresholds(current, t)
        stage = self.ends.get(step.index)
        if stage is not None:
            parts.append(stop_sentence(self.history, t, stage))
        return t("common.space").join(parts)

    def score(self, step: Step, since: int) -> str:
        if math.isnan(step.jc):
            return self.t("captions.not_assigned")
        symbol, before = symbol_of(step.algorithm), float(self.history.criteria[since])
        same_kind = symbol_of(self.stage_at(since).algorithm) == symbol
        digits = self.digits if step.index == len(self.history) - 1 else 4
        known = same_kind and not math.isnan(before)
        old, new = apart(before if known else step.criterion, step.criterion, digits)
        score = f"{symbol} {old} → {new}" if old != new else f"{symbol} = {new}"
        return score if symbol == "J_c" else f"{score} (J_c = {number(step.jc, digits)})"

    def stage_at(self, index: int) -> Stage:
        return stage_at(self.history, index)


def _assigned(narrator: Narrator, step: Step, event: Assigned) -> str:
    if narrator.history.phases[step.index - 1] == "start":
        return say(narrator.t, step.algorithm, "assign.first", count=narrator.dataset.n)
    key = "none" if not event.changed else "tied" if _broke_a_tie(narrator, step) else "changed"
    return say(narrator.t, step.algorithm, f"assign.{key}", count=event.changed)


def _broke_a_tie(narrator: Narrator, step: Step) -> bool:
    """Whether some sample has left for a center that is no nearer than its own."""
    before = narrator.history[step.index - 1].labels
    rows, power = np.flatnonzero(before != step.labels), 1 if step.algorithm == "medians" else 2
    old, new = (
        (np.abs(narrator.dataset.X[rows] - step.centers[labels[rows]]) ** power).sum(axis=1)
        for labels in (before, step.labels)
    )
    return bool((old <= new * (1 + TIE)).any())


def _updated(narrator: Narrator, step: Step, event: Updated) -> str:
    t = narrator.t
    key = "update.moved" if event.shift else "update.still"
    parts = [say(t, step.algorithm, key, shift=event.shift)]
    if len(event.empty):
        clusters = [int(step.ids[cluster]) + 1 for cluster in event.empty]
        samples = [narrator.dataset.name(sample) for sample in event.relocated]
        key = "update.relocated" if samples else "update.empty"
        parts.append(
            say(t, step.algorithm, key, count=len(clusters), clusters=clusters, samples=samples)
        )
    return t("common.space").join(parts)


def weighs_sizes(step: Step, visit: Visit) -> bool:
    """Whether a visit compares ρ values, rather than plain squared distances."""
    return step.algorithm != "sequential" and visit.source is not None


def _visited(narrator: Narrator, step: Step, visit: Visit) -> str:
    t, name = narrator.t, narrator.dataset.name(visit.sample)
    if visit.source is None:
        target = step.ids[step.labels[visit.sample]] + 1
        return t("captions.visit.joins", sample=name, target=target, go=visit.d_target)
    values: dict[str, Any] = {"sample": name, "source": step.ids[visit.source] + 1}
    if visit.target is None or (step.phase == "stay" and visit.n_source == 1):
        return t("captions.visit.last" if visit.n_source == 1 else "captions.visit.only", **values)
    stay, go = apart(visit.stay, visit.go)
    if weighs_sizes(step, visit):
        stay = f"{visit.n_source}/{visit.n_source - 1} × {number(visit.d_source)} = {stay}"
        go = f"{visit.n_target}/{visit.n_target + 1} × {number(visit.d_target)} = {go}"
    kind = "transfer" if weighs_sizes(step, visit) else "sequential"
    values |= {"target": step.ids[visit.target] + 1, "stay": stay, "go": go}
    return t(f"captions.visit.{kind}.{step.phase}", **values)


def _swept(narrator: Narrator, step: Step, event: Swept) -> str:
    return narrator.t(f"captions.sweep.{'moves' if event.moves else 'none'}", count=event.moves)


def _swapped(narrator: Narrator, step: Step, event: Swapped) -> str:
    """A swap is judged by where the descent after it ends, and not by the jump itself."""
    t, jcs = narrator.t, narrator.history.jcs
    ends = [*(swap - 1 for swap in narrator.swaps), *narrator.ends]
    before, after = apart(jcs[step.index - 1], jcs[min(end for end in ends if end >= step.index)])
    jump = t("captions.swapped.jump", center=step.ids[event.center] + 1, count=event.tried)
    way = "rises" if step.jc > jcs[step.index - 1] else "falls"
    return t("common.space").join([jump, t(f"captions.swapped.{way}", before=before, after=after)])


SENTENCES: dict[type, Callable[[Narrator, Step, Any], str]] = {
    Assigned: _assigned,
    Updated: _updated,
    Visit: _visited,
    Swept: _swept,
    Swapped: _swapped,
    Shared: family_captions.shared,
    Deleted: family_captions.deleted,
    Split: family_captions.split,
    Merged: family_captions.merged,
}

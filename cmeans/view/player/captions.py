"""What each step says: a title, one sentence with the numbers, and the criterion.

The title and the sentence of a phase come from the algorithm's file in view/worksheet/algorithms.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cmeans.data.dataset import Dataset
from cmeans.engine import ALGORITHMS, History, Stage, Step, distinct_centers
from cmeans.text import Words, apart, number, words
from cmeans.view.worksheet.algorithms import phase_of
from cmeans.view.worksheet.sentences import LISTED_UP_TO, cluster_numbers
from cmeans.view.worksheet.story import Story, last_steps, stage_at


def criterion_symbol(criterion: str) -> str:
    """J_c for "jc". A symbol is the same in every language."""
    return words("en")(f"player.symbol.{criterion}")


def symbol_of(algorithm: str) -> str:
    """The symbol of the criterion that an algorithm lowers."""
    return criterion_symbol(ALGORITHMS[algorithm].criterion)


def settings_used(stage: Stage, t: Words) -> list[str]:
    """The sentence that tells a stage's settings, from an algorithm that may choose them itself."""
    own = t.about(stage.algorithm)
    key = "captions.settings_used"
    return [own(key, **stage.settings)] if key in own else []


def stop_sentence(history: History, t: Words, stage: int = -1) -> str:
    """Why a stage ended."""
    ended, last = history.stages[stage], last_steps(history)[stage]
    t = t.about(ended.algorithm)
    if ended.merged and ended.stop_reason == "converged":
        return _collapsed(ended, history[last].ids, t)
    noise = int(np.count_nonzero(history.labels < 0))
    if not history.ks[last] and ended.stop_reason == "converged":
        return t("captions.stop.no_clusters", noise=noise)
    values = {**ended.settings, "count": ended.n_iter, "k": history.ks[last], "noise": noise}
    return t(f"captions.stop.{ended.stop_reason}", **values)


def _collapsed(stage: Stage, ids: np.ndarray, t: Words) -> str:
    """How a stage ends if some of its centers have come to lie in one place."""
    k = len(ids)
    if distinct_centers(k, stage.merged) == 1:
        return t("captions.collapsed.all", count=stage.n_iter, k=k)
    merged = sorted(center for group in stage.merged for center in group)
    key = "few" if len(stage.merged) == 1 and len(merged) <= LISTED_UP_TO else "many"
    values = {
        "centers": cluster_numbers(ids[merged]),
        "distinct": distinct_centers(k, stage.merged),
    }
    return t(f"captions.collapsed.{key}", count=stage.n_iter, k=k, **values)


@dataclass(frozen=True)
class Narrator:
    history: History
    dataset: Dataset
    t: Words
    start: str  # the name of the start
    digits: int = 4  # of the last step's criterion; it takes more to tell close runs apart

    @cached_property
    def _stories(self) -> dict[str, Story]:
        """By algorithm, because each has some words of its own."""
        names = (stage.algorithm for stage in self.history.stages)
        return {n: Story(self.history, self.dataset, self.start, self.t.about(n)) for n in names}

    @cached_property
    def _ends(self) -> dict[int, int]:
        """For the last step of each stage, that stage's index."""
        return {step: stage for stage, step in enumerate(last_steps(self.history))}

    def title(self, step: Step) -> str:
        title = phase_of(step).title(self._stories[step.algorithm], step)
        if len(self.history.stages) > 1 and step.phase != "start":
            return f"{self.t(f'settings.algorithm.{step.algorithm}')} · {title}"
        return title

    def sentence(self, step: Step, since: int) -> str:
        """What happened since the step `since`, the one before unless steps are grouped."""
        t, parts = self.t, []
        if step.index - since > 1:
            parts.append(self._grouped(step, since))
        parts.append(phase_of(step).caption(self._stories[step.algorithm], step))
        if (stage := stage_at(self.history, step.index)).first_step == step.index:
            parts += settings_used(stage, t)
        if step.index in self._ends:
            parts.append(stop_sentence(self.history, t, self._ends[step.index]))
        return t("common.space").join(parts)

    def _grouped(self, step: Step, since: int) -> str:
        """An algorithm's own words may tell how the clusters' number or the criterion changed."""
        history = self.history
        moves = int((history.phases[since + 1 : step.index + 1] == "move").sum())
        return self._stories[step.algorithm].t(
            "captions.grouped" if moves else "captions.grouped_plain",
            count=step.index - since,
            moves=moves,
            before=int(history.ks[since]),
            after=len(step.centers),
            gained=int(np.nan_to_num(step.criterion - history.criteria[since])),
        )

    def score(self, step: Step, since: int) -> str:
        """The criterion, and how it has changed since the step `since`."""
        if math.isnan(step.jc):
            return ""
        symbol, before = symbol_of(step.algorithm), float(self.history.criteria[since])
        same_kind = symbol_of(stage_at(self.history, since).algorithm) == symbol
        digits = self.digits if step.index == len(self.history) - 1 else 4
        known = same_kind and not math.isnan(before)
        old, new = apart(before if known else step.criterion, step.criterion, digits)
        score = f"{symbol} {old} → {new}" if old != new else f"{symbol} = {new}"
        row = ALGORITHMS[step.algorithm]
        if row.has_own_criterion and row.has_centers:
            return f"{score} (J_c = {number(step.jc, digits)})"
        return score

    def next_label(self, index: int, following: int | None) -> str:
        """What the forward button says, if it leads from the step `index` to `following`."""
        if following is None:
            return self.t("captions.next.none")
        phase = self.history.phases[following] if following - index == 1 else "group"
        story = self._stories[stage_at(self.history, following).algorithm]
        return story.t(f"captions.next.{phase}")

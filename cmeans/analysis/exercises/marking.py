"""Marks a student's tries in order, and explains the first thing that is wrong in each."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from cmeans.analysis.exercises.exercise import Exercise, Question
from cmeans.analysis.exercises.rounding import places_for, rounded_costs, square_places
from cmeans.analysis.exercises.typed import judge, readings
from cmeans.analysis.matching import match
from cmeans.engine import TIE, join_factor, leave_factor
from cmeans.text import Message, apart, number

NOBODY = -1  # as the sample that moves
_SLACK = 0.006  # in ρ, for other ways to round, such as to three digits


@dataclass(frozen=True)
class Answer:
    """One try at one question. Clusters count from 0."""

    labels: tuple[int | None, ...] = ()
    values: tuple[str, ...] = ()  # the centers' coordinates, row by row, or ρ for each cluster
    sample: int | None = None
    target: int | None = None


@dataclass(frozen=True)
class Mark:
    status: str  # "right", "wrong", or "unfinished", which is no mistake
    place: str = ""  # the entry that it is about
    lines: tuple[Message, ...] = ()


@dataclass
class Marked:
    exercise: Exercise
    tries: list[tuple[int, Answer, Mark]] = field(default_factory=list)  # with their questions
    position: int = 0  # how many questions have been answered rightly

    @property
    def solved(self) -> bool:
        return self.position == len(self.exercise.questions)

    @property
    def mistakes(self) -> int:
        return sum(result.status == "wrong" for _, _, result in self.tries)

    @property
    def has_marks(self) -> bool:
        return bool(self.position or self.mistakes)


def mark(exercise: Exercise, answers: Sequence[Answer], *, withheld: bool = False) -> Marked:
    """Each try answers the first question that has not yet been answered rightly.

    If the solution is `withheld`, a wrong try is told where it is wrong, and not what is right.
    """
    marked = Marked(exercise)
    for given in answers:
        if marked.solved:
            break
        question, is_batch = exercise.questions[marked.position], exercise.method == "batch"
        answer = _renumbered(given, question.after.labels, exercise.k) if is_batch else given
        marker = _Marker(exercise, question, answer)
        result = marker.round() if is_batch else marker.move()
        if withheld and result.status == "wrong":
            slips = [line for line in result.lines if line.key.startswith("exercises.mark.slip.")]
            result = replace(result, lines=(_say("withheld"), *slips))
        if answer != given:
            result = replace(result, lines=(*result.lines, _say("renumbered")))
        marked.tries.append((marked.position, answer, result))
        marked.position += result.status == "right"
    return marked


def _renumbered(answer: Answer, true: np.ndarray, k: int) -> Answer:
    """If the clusters are right but numbered differently, give them the problem's numbers."""
    if None in answer.labels:
        return answer
    theirs = match(true, np.array(answer.labels), k)
    if tuple(theirs[true]) != answer.labels:
        return answer
    d = len(answer.values) // k
    values = tuple(text for j in theirs for text in answer.values[j * d : (j + 1) * d])
    return replace(answer, labels=tuple(true.tolist()), values=values)


def _say(key: str, **values: object) -> Message:
    return Message(f"exercises.mark.{key}", **values)


@dataclass
class _Marker:
    exercise: Exercise
    question: Question
    answer: Answer

    @property
    def kind(self) -> str:
        return self.exercise.method if self.question.stayer is None else "stay"

    def name(self, sample: int) -> str:
        return self.exercise.dataset.name(sample)

    def squares(self, sample: int, cluster: int) -> str:
        """(5 − 2)² + (0 − 17/3)²"""
        pairs = np.column_stack(
            [self.exercise.dataset.X[sample], self.question.before.centers[cluster]]
        )
        written = (map(self.exercise.write, pair) for pair in pairs.tolist())
        return " + ".join(f"({x} − {z})²".replace("− −", "+ ") for x, z in written)

    def unreadable(self, index: int, verdict: str, places: int) -> Mark | None:
        text, place = self.answer.values[index].strip(), f"value-{index}"
        if not readings(text):
            line = _say("not_a_number", value=text) if text else _say(f"blank.{self.kind}")
        elif verdict == "coarse":
            line = _say("coarse", value=text, count=places)
        else:
            return None
        return Mark("unfinished", place, (line,))

    def round(self) -> Mark:
        if None in self.answer.labels:
            sample = self.answer.labels.index(None)
            line = _say("no_cluster", sample=self.name(sample))
            return Mark("unfinished", f"sample-{sample}", (line,))
        given = np.array(self.answer.labels)
        if len(wrong := np.flatnonzero(self.question.after.labels != given)):
            return self.wrong_cluster(wrong.tolist(), given)
        for cluster in range(self.exercise.k):
            for axis in range(self.exercise.dataset.d):
                if problem := self.coordinate(cluster, axis):
                    return problem
        return Mark("right")

    def wrong_cluster(self, wrong: list[int], given: np.ndarray) -> Mark:
        sample, question = wrong[0], self.question
        pair = int(question.after.labels[sample]), int(given[sample])
        near, far = question.costs[sample, pair].tolist()
        lines = [_say("cluster", sample=self.name(sample), right=pair[0] + 1, given=pair[1] + 1)]
        for cluster, value in zip(pair, apart(near, far), strict=True):
            center = self.exercise.point(question.before.centers[cluster])
            sums = {"center": center, "squares": self.squares(sample, cluster), "value": value}
            lines.append(_say("distance", cluster=cluster + 1, **sums))
        lines += [_say("tie")] * (far - near <= TIE * far)
        lines += [_say("more", count=len(wrong) - 1)] * (len(wrong) > 1)
        return Mark("wrong", f"sample-{sample}", tuple(lines))

    def coordinate(self, cluster: int, axis: int) -> Mark | None:
        exercise, after = self.exercise, self.question.after
        index = cluster * exercise.dataset.d + axis
        text, members = self.answer.values[index].strip(), after.labels == cluster
        if not members.any() or (self.question.is_last and not text):
            return None
        true, values = float(after.centers[cluster, axis]), exercise.dataset.X[members, axis]
        places = int(exercise.places(after, cluster)[axis])
        verdict = judge(text, [true], places)
        if verdict == "right":
            return None
        if problem := self.unreadable(index, verdict, places):
            return problem
        terms = " + ".join(map(exercise.write, values.tolist())).replace("+ −", "− ")
        mean = {"terms": terms, "total": exercise.write(values.sum()), "mean": exercise.write(true)}
        if mean["mean"] == f"{mean['total']}/{len(values)}":  # which the sentence has just said
            mean["mean"] = number(float(true), 6)
        feature = exercise.dataset.features[axis]
        lines = [
            _say("center", cluster=cluster + 1, feature=feature, given=text),
            _say(
                "mean",
                names=[*map(self.name, np.flatnonzero(members).tolist())],
                n=len(values),
                **mean,
            ),
        ]
        slips = {"sum": values.sum(), "old": self.question.before.centers[cluster, axis]}
        return Mark("wrong", f"value-{index}", (*lines, *_slip(text, slips, places)))

    def move(self) -> Mark:
        question, sample, mover = self.question, self.answer.sample, self.question.mover
        if question.stayer is not None:
            return self.costs(question.stayer) or Mark(
                "right", "", self.why("stays", question.stayer)[:1]
            )
        if sample is None:
            return Mark("unfinished", "sample", (_say("no_sample"),))
        if sample != (NOBODY if mover is None else mover):
            if mover is None or sample in question.visits:
                return Mark("wrong", "sample", self.why("stays", sample))
            return Mark(
                "wrong", "sample", self.why("missed" if sample == NOBODY else "first", mover)
            )
        if mover is None:
            return Mark("right")
        if problem := self.costs(mover):
            return problem
        if self.answer.target is None:
            return Mark("unfinished", "target", (_say("no_target"),))
        if self.answer.target != question.after.labels[mover]:
            return Mark("wrong", "target", self.why("target", mover))
        return Mark("right")

    def why(self, key: str, sample: int) -> tuple[Message, ...]:
        """What a sample does when it is visited, with all its ρ values."""
        before, costs, name = self.question.before, self.question.costs[sample], self.name(sample)
        own = int(before.labels[sample])
        if before.sizes[own] == 1:
            return (_say("last", sample=name, cluster=own + 1),)
        stay, go = apart(float(costs[own]), float(np.delete(costs, own).min()))
        target = int(self.question.after.labels[sample]) + 1
        clusters = sorted(range(self.exercise.k), key=lambda cluster: cluster != own)
        first = _say(key, sample=name, stay=stay, go=go, cluster=target)
        return (first, *(self.rho_line(sample, cluster) for cluster in clusters))

    def rho_line(self, sample: int, cluster: int) -> Message:
        n, own = int(self.question.before.sizes[cluster]), self.question.before.labels[sample]
        return _say(
            "leave" if cluster == own else "join",
            cluster=cluster + 1,
            factor=f"{n}/{n - 1 if cluster == own else n + 1}",
            squares=self.squares(sample, cluster),
            value=float(self.question.costs[sample, cluster]),
        )

    def costs(self, sample: int) -> Mark | None:
        problems = (self.rho(sample, cluster) for cluster in range(self.exercise.k))
        return next(filter(None, problems), None)

    def rho(self, sample: int, cluster: int) -> Mark | None:
        before, exercise = self.question.before, self.exercise
        x, z, n = exercise.dataset.X[sample], before.centers[cluster], int(before.sizes[cluster])
        factor, other = leave_factor(n), join_factor(n)
        if cluster != before.labels[sample]:
            factor, other = other, factor
        text, true = self.answer.values[cluster].strip(), self.question.costs[sample, cluster]
        kept = exercise.places(before, cluster)
        places = min(places_for(true), square_places(kept)) if true else square_places(kept)
        verdict = judge(text, rounded_costs(x, z, factor, kept), places)
        if verdict == "right":
            return None
        squares = np.square(x - z)
        slips = {
            "no_factor": squares.sum(),
            "other_factor": other * squares.sum(),
            "root": factor * squares.sum() ** 0.5,
            "stale": factor * np.square(x - self.old_centers()[cluster]).sum(),
            "feature": factor * (squares.sum() - squares) if len(x) > 1 else [],
        }
        slip = _slip(text, slips, places)
        if not slip and judge(text, true, places, _SLACK) == "right":
            return None
        if problem := self.unreadable(cluster, "wrong" if slip else verdict, places):
            return problem
        facts = {"sample": self.name(sample), "cluster": cluster + 1, "given": text}
        lines = (_say(f"rho.{self.kind}", **facts), self.rho_line(sample, cluster), *slip)
        return Mark("wrong", f"value-{cluster}", lines)

    def old_centers(self) -> np.ndarray:
        """The centers before the last move, or else those of the start."""
        states = [self.exercise.history[0], *(one.before for one in self.exercise.run_questions)]
        return [state for state in states if state.index < self.question.before.index][-1].centers


def _slip(text: str, slips: Mapping[str, ArrayLike], places: int) -> list[Message]:
    """The common slip that would give this wrong number, if there is one."""
    fitting = (name for name, value in slips.items() if judge(text, value, places) == "right")
    return [_say(f"slip.{name}") for name in fitting][:1]

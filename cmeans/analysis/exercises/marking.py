"""Marks a student's tries in order, and explains the first thing that is wrong in each."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from cmeans.analysis.exercises.exercise import Exercise, Question, places_for
from cmeans.analysis.exercises.typed import judge, readings
from cmeans.analysis.matching import match
from cmeans.engine.distances import TIE
from cmeans.engine.transfer import join_factor, leave_factor
from cmeans.text import Message, apart

NOBODY = -1  # as the sample that moves
_SLACK = 0.006  # in ρ, for a factor such as 2/3 taken as 0.67


@dataclass(frozen=True)
class Answer:
    """One try at one question, as it was entered. Clusters are in the student's numbering."""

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
    numbering: np.ndarray  # the student's number for each cluster
    tries: list[tuple[int, Answer, Mark]] = field(default_factory=list)  # with their questions
    position: int = 0  # how many questions have been answered rightly

    @property
    def solved(self) -> bool:
        return self.position == len(self.exercise.questions)

    @property
    def mistakes(self) -> int:
        return sum(result.status == "wrong" for _, _, result in self.tries)


def mark(exercise: Exercise, answers: Sequence[Answer]) -> Marked:
    """Each try answers the first question that has not yet been answered rightly."""
    marked = Marked(exercise, np.arange(exercise.k))
    for answer in answers:
        if marked.solved:
            break
        marker = _Marker(exercise, exercise.questions[marked.position], answer, marked.numbering)
        result = marker.round() if exercise.method == "batch" else marker.move()
        marked.tries.append((marked.position, answer, result))
        if result.status == "right":
            marked.position, marked.numbering = marked.position + 1, marker.numbering
    return marked


def _say(key: str, **values: object) -> Message:
    return Message(f"exercises.mark.{key}", **values)


@dataclass
class _Marker:
    exercise: Exercise
    question: Question
    answer: Answer
    numbering: np.ndarray

    def name(self, sample: int) -> str:
        return self.exercise.dataset.name(sample)

    def numeral(self, cluster: int) -> int:
        return int(self.numbering[cluster]) + 1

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
            line = (
                _say("not_a_number", value=text) if text else _say(f"blank.{self.exercise.method}")
            )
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
        given, true = np.array(self.answer.labels), self.question.after.labels
        renumbered = match(self.numbering[true], given, self.exercise.k)[self.numbering]
        # A few slips must not be taken for another numbering.
        if 2 * (renumbered[true] != given).sum() < (self.numbering[true] != given).sum():
            self.numbering = renumbered
        if len(wrong := np.flatnonzero(self.numbering[true] != given)):
            return self.wrong_cluster(wrong.tolist(), given)
        for cluster in self.numbering.argsort():
            for axis in range(self.exercise.dataset.d):
                if problem := self.coordinate(int(cluster), axis):
                    return problem
        return Mark("right")

    def wrong_cluster(self, wrong: list[int], given: np.ndarray) -> Mark:
        sample, question = wrong[0], self.question
        pair = int(question.after.labels[sample]), self.numbering.tolist().index(given[sample])
        near, far = question.costs[sample, pair].tolist()
        numerals = {"right": self.numeral(pair[0]), "given": self.numeral(pair[1])}
        lines = [_say("cluster", sample=self.name(sample), **numerals)]
        for cluster, value in zip(pair, apart(near, far), strict=True):
            center = self.exercise.point(question.before.centers[cluster])
            sums = {"center": center, "squares": self.squares(sample, cluster), "value": value}
            lines.append(_say("distance", cluster=self.numeral(cluster), **sums))
        lines += [_say("tie")] * (far - near <= TIE * far)
        lines += [_say("more", count=len(wrong) - 1)] * (len(wrong) > 1)
        return Mark("wrong", f"sample-{sample}", tuple(lines))

    def coordinate(self, cluster: int, axis: int) -> Mark | None:
        exercise, after = self.exercise, self.question.after
        index = int(self.numbering[cluster]) * exercise.dataset.d + axis
        text, members = self.answer.values[index].strip(), after.labels == cluster
        if not members.any() or (self.question.is_last and not text):
            return None
        true, values = float(after.centers[cluster, axis]), exercise.dataset.X[members, axis]
        verdict = judge(text, [true], exercise.places)
        if verdict == "right":
            return None
        if problem := self.unreadable(index, verdict, exercise.places):
            return problem
        terms = " + ".join(map(exercise.write, values.tolist())).replace("+ −", "− ")
        mean = {"terms": terms, "total": exercise.write(values.sum()), "mean": exercise.write(true)}
        feature = exercise.dataset.features[axis]
        lines = [
            _say("center", cluster=self.numeral(cluster), feature=feature, given=text),
            _say(
                "mean",
                names=[*map(self.name, np.flatnonzero(members).tolist())],
                n=len(values),
                **mean,
            ),
        ]
        slips = {"sum": values.sum(), "old": self.question.before.centers[cluster, axis]}
        return Mark("wrong", f"value-{index}", (*lines, *_slip(text, slips, exercise.places)))

    def move(self) -> Mark:
        question, sample, mover = self.question, self.answer.sample, self.question.mover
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
        for cluster in range(self.exercise.k):
            if problem := self.rho(mover, cluster):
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

    def rho(self, sample: int, cluster: int) -> Mark | None:
        before, exercise = self.question.before, self.exercise
        x, z, n = exercise.dataset.X[sample], before.centers[cluster], int(before.sizes[cluster])
        factor, other = leave_factor(n), join_factor(n)
        if cluster != before.labels[sample]:
            factor, other = other, factor
        # The student may have worked from a rounded center.
        centers = [z, *(z.round(exercise.places + extra) for extra in range(3))]
        distances = [float(np.square(x - center).sum()) for center in centers]
        text = self.answer.values[cluster].strip()
        places = places_for(float(self.question.costs[sample, before.labels[sample]]))
        verdict = judge(text, [factor * distance for distance in distances], places, _SLACK)
        if verdict == "right":
            return None
        if problem := self.unreadable(cluster, verdict, places):
            return problem
        exact = distances[0]
        slips = {"no_factor": exact, "other_factor": other * exact, "root": factor * exact**0.5}
        first = _say("rho", sample=self.name(sample), cluster=cluster + 1, given=text)
        lines = (first, self.rho_line(sample, cluster), *_slip(text, slips, places))
        return Mark("wrong", f"value-{cluster}", lines)


def _slip(text: str, slips: dict[str, float], places: int) -> list[Message]:
    """The common slip that would give this wrong number, if there is one."""
    fitting = (name for name, value in slips.items() if judge(text, [value], places) == "right")
    return [_say(f"slip.{name}") for name in fitting][:1]

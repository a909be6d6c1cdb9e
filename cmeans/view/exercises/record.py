"""What a student answered, in words, and the marked page that they hand in."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from cmeans.analysis.exercises import Answer, Assignment, Exercise, Marked
from cmeans.analysis.exercises.marking import NOBODY
from cmeans.text import Words
from cmeans.view.exercises.problem import samples_table, statement, title
from cmeans.view.export.document import PRINT_STYLES, document
from cmeans.view.markup import Html, tag

MarkedAttempt = tuple[Marked, int | None]  # the number is `seen`; see `hand_in`

_STYLES = PRINT_STYLES + Path(__file__).with_name("record.css").read_text("utf-8")


def heading(exercise: Exercise, question: int, t: Words) -> str:
    return t(f"exercises.heading.{exercise.method}", number=question + 1)


def answer_lines(exercise: Exercise, question: int, answer: Answer, t: Words) -> list[str]:
    """An answer, with its numbers as they were typed."""
    dataset, values = exercise.dataset, [text.strip() or "?" for text in answer.values]
    if (stayer := exercise.questions[question].stayer) is not None:
        return [t("exercises.said.stay", sample=dataset.name(stayer), values=values)]
    if exercise.method == "transfer":
        if answer.sample is None or answer.sample == NOBODY:
            return [t("exercises.ui.nobody")]
        target = "?" if answer.target is None else answer.target + 1
        sample = dataset.name(answer.sample)
        return [t("exercises.said.move", sample=sample, values=values, target=target)]
    lines = []
    for j in range(exercise.k):
        names = [dataset.name(i) for i, label in enumerate(answer.labels) if label == j] or ["∅"]
        center = values[j * dataset.d : (j + 1) * dataset.d]
        key = "members" if set(center) == {"?"} else "cluster"
        written = f"({', '.join(center)})" if dataset.d > 1 else center[0]
        lines.append(t(f"exercises.said.{key}", cluster=j + 1, names=names, center=written))
    return lines


def hand_in(
    assignment: Assignment,
    marked: Marked,
    seen: int | None,
    link: str,
    t: Words,
    earlier: Sequence[MarkedAttempt] = (),
) -> str:
    """A page that prints. The browser fills in the name and the date, and saves it.

    `seen` is how many questions had been answered when the solution was first shown. `earlier`
    has the attempts that Start over has cleared from the form.
    """
    exercise, name = marked.exercise, title(assignment, t)
    attempts = [(one, look) for one, look in earlier if one.has_marks or look is not None]
    attempts.append((marked, seen))
    parts = [
        tag("h1", name),
        tag("p", tag("b", id="student"), " ", tag("span", id="date")),
        tag("p", tag("b", t("common.space").join(_summary(attempts, t)))),
        statement(assignment, exercise, t),
        samples_table(exercise, t),
        *_attempts(attempts, t),
        tag("p", tag("a", link, href=link)),
    ]
    return document(name, _STYLES, *parts, t=t).decode()


def _summary(attempts: Sequence[MarkedAttempt], t: Words) -> list[str]:
    last = attempts[-1][0]
    lines = [t(f"exercises.record.{'solved' if last.solved else 'unsolved'}", count=last.position)]
    lines.append(t("exercises.record.mistakes", count=sum(one.mistakes for one, _ in attempts)))
    if len(attempts) > 1:
        lines.append(t("exercises.record.restarts", count=len(attempts) - 1))
    for number, (marked, seen) in enumerate(attempts, 1):
        if seen is not None and seen < len(marked.exercise.questions):
            key, step = (
                "seen_in" if len(attempts) > 1 else "seen",
                heading(marked.exercise, seen, t),
            )
            return [*lines, t(f"exercises.record.{key}", step=step, number=number)]
        if marked.solved and number < len(attempts):
            return [*lines, t("exercises.record.played", number=number)]
    return lines


def _attempts(attempts: Sequence[MarkedAttempt], t: Words) -> list[Html]:
    parts = []
    for number, (marked, seen) in enumerate(attempts, 1):
        if len(attempts) > 1:
            parts.append(tag("h2", t("exercises.record.attempt", number=number)))
            parts.append(tag("p", t("common.space").join(_summary([(marked, seen)], t))))
        parts += _tries(marked, t)
    return parts


def _tries(marked: Marked, t: Words) -> list[Html]:
    parts, last = [], None
    for question, answer, result in marked.tries:
        if result.status == "unfinished":
            continue
        if question != last:
            parts.append(tag("h3", heading(marked.exercise, question, t)))
        last = question
        said = (tag("p", line) for line in answer_lines(marked.exercise, question, answer, t))
        why = (tag("p", tag("i", t.show(line))) for line in result.lines)
        verdict = tag("p", tag("b", t(f"exercises.record.{result.status}")))
        parts.append(tag("section", *said, verdict, *why, class_=result.status))
    return parts

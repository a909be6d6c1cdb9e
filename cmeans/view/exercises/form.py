"""What the form is sent: the question that is open, and the mark of the last try."""

from __future__ import annotations

import numpy as np

from cmeans.analysis.exercises import Assignment, Exercise, Marked
from cmeans.engine import Step
from cmeans.text import Words, number
from cmeans.view.exercises.problem import known_state
from cmeans.view.exercises.record import answer_lines, heading
from cmeans.view.palette import css_color
from cmeans.view.player.spec import section
from cmeans.view.specs.exercises import DoneSpec, FormSpec, MarkSpec, QuestionSpec


def form(assignment: Assignment, marked: Marked, t: Words) -> FormSpec:
    exercise, dataset = marked.exercise, marked.exercise.dataset
    sign = "= " if dataset.d == 1 else ""
    done: list[DoneSpec] = [
        {
            "title": heading(exercise, question, t),
            "lines": answer_lines(exercise, question, answer, t),
        }
        for question, answer, result in marked.tries
        if result.status == "right"
    ]
    return {
        "kind": "answers",
        "words": section(t.lang, "exercises.ui."),
        "method": exercise.method,
        "samples": [(dataset.name(i), sign + exercise.point(x)) for i, x in enumerate(dataset.X)],
        "features": [t.show(feature) for feature in dataset.features],
        "colors": [css_color(cluster) for cluster in range(exercise.k)],
        "position": marked.position,
        "done": done,
        "question": None if marked.solved else _question(marked, t),
        "mark": _mark(assignment, marked, t),
    }


def given_lines(exercise: Exercise, state: Step, t: Words) -> list[str]:
    """What is known of each cluster when a question is asked."""
    given = []
    for cluster in range(exercise.k):
        members = np.flatnonzero(state.labels == cluster).tolist()
        facts = {
            "cluster": cluster + 1,
            "center": exercise.point(state.centers[cluster]),
            "n": len(members),
            "names": [exercise.dataset.name(sample) for sample in members] or ["∅"],
        }
        given.append(t(f"exercises.given.{exercise.method}", **facts))
    return given


def _question(marked: Marked, t: Words) -> QuestionSpec:
    exercise, state = marked.exercise, known_state(marked)
    dataset = exercise.dataset
    question = exercise.questions[marked.position]
    first = question.visits[0]
    sample = {"sample": dataset.name(first), "point": exercise.point(dataset.X[first])}
    stage = "stay" if question.stayer is not None else "next" if marked.position else "first"
    is_batch = exercise.method == "batch"
    labels = [None if j < 0 else j for j in state.labels.tolist()]
    return {
        "title": heading(exercise, marked.position, t),
        "given": given_lines(exercise, state, t),
        "labels": labels,
        "ask": t(
            f"exercises.ask.{exercise.method}.{stage}", cluster=state.labels[first] + 1, **sample
        ),
        "stays": question.stayer is not None,
        "blank": {
            "labels": labels if is_batch else [],
            "values": [""] * exercise.k * (dataset.d if is_batch else 1),
            "sample": None,
            "target": None,
        },
    }


def _mark(assignment: Assignment, marked: Marked, t: Words) -> MarkSpec | None:
    if not marked.tries:
        return None
    exercise, (question, answer, result) = marked.exercise, marked.tries[-1]
    lines = [t.show(line) for line in result.lines]
    if marked.solved:
        jc = number(exercise.history.jc, 5)
        count = marked.position if exercise.method == "batch" else exercise.moves
        lines.insert(
            0, t(f"exercises.solved.{exercise.method if count else 'none'}", count=count, jc=jc)
        )
        if (key := f"exercises.after.{assignment.name}.{assignment.method}") in t:
            lines.append(t(key))
    elif result.status == "right":
        lines.insert(0, t("exercises.right", step=heading(exercise, question, t)))
    return {
        "status": result.status,
        "place": result.place,
        "lines": lines,
        "answer": {
            "labels": list(answer.labels),
            "values": list(answer.values),
            "sample": answer.sample,
            "target": answer.target,
        },
    }

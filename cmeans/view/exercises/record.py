"""What a student answered, in words, and the marked page that they hand in."""

from __future__ import annotations

from cmeans.analysis.exercises import Answer, Assignment, Exercise, Marked
from cmeans.analysis.exercises.marking import NOBODY
from cmeans.text import Words
from cmeans.view.exercises.problem import statement, title
from cmeans.view.markup import Html, table, tag

_PAGE = """<!doctype html>
<html lang="{lang}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
{title}
<style>
body {{ max-width: 46rem; margin: 2rem auto; padding: 0 1rem; font: 16px/1.5 sans-serif; }}
h1 {{ font-size: 1.4rem; }}
h2 {{ font-size: 1.1rem; margin: 1.2rem 0 0; }}
a {{ overflow-wrap: anywhere; }}
th, td {{ padding: 0 0.8rem; text-align: right; }}
section {{ margin: 0.5rem 0; padding-left: 0.8rem; border-left: 4px solid #1a9466; }}
section p {{ margin: 0; }}
.wrong {{ border-color: #d1242f; }}
</style>
{body}
</html>
"""


def heading(exercise: Exercise, question: int, t: Words) -> str:
    return t(f"exercises.heading.{exercise.method}", number=question + 1)


def answer_lines(exercise: Exercise, answer: Answer, t: Words) -> list[str]:
    """An answer as it was typed."""
    dataset, values = exercise.dataset, [text.strip() or "?" for text in answer.values]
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


def hand_in(assignment: Assignment, marked: Marked, seen: int | None, link: str, t: Words) -> str:
    """A page that prints. The browser fills in the name and the date, and saves it.

    `seen` is how many questions had been answered when the solution was first shown.
    """
    exercise, name = marked.exercise, title(assignment, t)
    dataset, count = exercise.dataset, len(exercise.questions)
    progress = "solved" if marked.solved else "unsolved"
    summary = [t(f"exercises.record.{progress}", count=marked.position)]
    summary.append(t("exercises.record.mistakes", count=marked.mistakes))
    if seen is not None and seen < count:
        summary.append(t("exercises.record.seen", step=heading(exercise, seen, t)))
    rows = ([dataset.name(i), *map(exercise.write, x)] for i, x in enumerate(dataset.X.tolist()))
    parts = [
        tag("h1", name),
        tag("p", tag("b", id="student"), " ", tag("span", id="date")),
        tag("p", tag("b", t("common.space").join(summary))),
        statement(assignment, exercise, t),
        table(["", *map(t.show, dataset.features)], rows),
        *_tries(marked, t),
        tag("p", tag("a", link, href=link)),
    ]
    return _PAGE.format(lang=t.html_lang, title=tag("title", name), body="\n".join(parts))


def _tries(marked: Marked, t: Words) -> list[Html]:
    parts, last = [], None
    for question, answer, result in marked.tries:
        if result.status == "unfinished":
            continue
        if question != last:
            parts.append(tag("h2", heading(marked.exercise, question, t)))
        last = question
        said = (tag("p", line) for line in answer_lines(marked.exercise, answer, t))
        why = (tag("p", tag("i", t.show(line))) for line in result.lines)
        verdict = tag("p", tag("b", t(f"exercises.record.{result.status}")))
        parts.append(tag("section", *said, verdict, *why, class_=result.status))
    return parts

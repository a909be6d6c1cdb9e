"""A class set on paper: a sheet for each student, and the answer key as a file of its own."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from cmeans.analysis.exercises import Answer, Assignment, Exercise, Question
from cmeans.analysis.exercises.class_set import WORKLOADS, ClassSet, Workload
from cmeans.analysis.exercises.marking import NOBODY
from cmeans.text import Words
from cmeans.view.exercises.form import given_lines
from cmeans.view.exercises.problem import samples_table, statement, title
from cmeans.view.exercises.record import answer_lines
from cmeans.view.export.document import PRINT_STYLES, document
from cmeans.view.export.progress import Progress
from cmeans.view.export.qr import qr_code
from cmeans.view.markup import Html, table, tag

Link = Callable[[Assignment], str]
_STYLES = PRINT_STYLES + Path(__file__).with_name("sheets.css").read_text("utf-8")
_SQUARE, _LINES = 20, 10  # of the graph paper, whose coordinates go from 0 to 9


def workload_name(method: str, workload: Workload, t: Words) -> str:
    return t(f"exercises.set.workload.{method}", **workload._asdict())


def sheets_file(chosen: ClassSet, link: Link, t: Words, progress: Progress) -> bytes:
    pages = [
        _sheet(t("exercises.sheet.title", set=chosen.number, sheet=sheet), *one, link(one[0]), t)
        for sheet, one in _numbered(chosen, progress)
    ]
    name = t("exercises.sheet.file", set=chosen.number)
    hint = tag("p", t("exercises.sheet.print", count=chosen.count), class_="cm-screen-only cm-hint")
    return document(name, _STYLES, hint, *pages, t=t)


def key_file(chosen: ClassSet, link: Link, t: Words, progress: Progress) -> bytes:
    name = t("exercises.key.title", set=chosen.number)
    work = workload_name(chosen.method, chosen.workload, t)
    about = t("exercises.key.about", method=t(f"settings.algorithm.{chosen.method}"), work=work)
    entries = [_entry(sheet, *one, link(one[0]), t) for sheet, one in _numbered(chosen, progress)]
    top = tag("h1", name), tag("p", about), tag("p", t(f"exercises.key.{chosen.method}"))
    return document(name, _STYLES, *top, *entries, t=t)


def _numbered(
    chosen: ClassSet, progress: Progress
) -> Iterator[tuple[int, tuple[Assignment, Exercise]]]:
    for sheet, one in enumerate(chosen.exercises(), 1):
        progress(sheet / chosen.count)
        yield sheet, one


def _sheet(name: str, assignment: Assignment, exercise: Exercise, link: str, t: Words) -> Html:
    samples, first = samples_table(exercise, t), exercise.questions[0].before
    given = given_lines(exercise, first, t) if exercise.method == "transfer" else []
    blanks = (tag("span", t(f"exercises.sheet.{blank}")) for blank in ("name", "date"))
    online = tag("p", t("exercises.sheet.online"), Html("<br>"), tag("a", link, href=link))
    return tag(
        "section",
        tag("header", tag("h1", name), tag("small", title(assignment, t))),
        tag("p", *blanks, class_="cm-blanks"),
        statement(assignment, exercise, t),
        *(tag("p", line, class_="cm-given") for line in given),
        tag("div", samples, _graph_paper(exercise, t), class_="cm-samples"),
        tag("p", t(f"exercises.sheet.ask.{exercise.method}")),
        _answer_table(exercise, t),
        tag("footer", qr_code(link, t("share.qr")), online),
        class_="cm-page cm-sheet",
    )


def _graph_paper(exercise: Exercise, t: Words) -> Html:
    """The samples on a grid, to draw on. A ring marks each starting center."""

    def at(name: str, x: float, y: float, *content: object, **attributes: str) -> Html:
        shift = f"translate({_SQUARE * x:g} {_SQUARE * (_LINES - 1 - y):g})"
        return tag(name, *content, transform=shift, **attributes)

    side = _SQUARE * (_LINES - 1)
    lines = "".join(f"M{p} 0V{side}M0 {p}H{side}" for p in range(0, side + 1, _SQUARE))
    parts = [tag("path", d=lines)]
    for value in range(_LINES):
        parts.append(at("text", value, -0.8, value, class_="cm-tick"))
        parts.append(at("text", -0.65, value - 0.13, value, class_="cm-tick"))
    parts += [at("circle", *z, r="5", class_="cm-start") for z in exercise.history[0].centers]
    for sample, (x, y) in enumerate(exercise.dataset.X):
        parts.append(at("circle", x, y, r="2.5"))
        parts.append(at("text", x + 0.22, y + 0.2, exercise.dataset.name(sample)))
    box = f"{-_SQUARE} {-_SQUARE} {side + 2 * _SQUARE} {side + 2 * _SQUARE}"
    return tag("svg", *parts, viewBox=box, role="img", **{"aria-label": t("exercises.picture")})


def _answer_table(exercise: Exercise, t: Words) -> Html:
    """It has rows to spare, so that it does not tell when the run stops."""
    method, numbers = exercise.method, range(1, exercise.k + 1)
    head = [t(f"exercises.sheet.cluster.{method}", cluster=number) for number in numbers]
    if method == "transfer":
        head = [t("exercises.ui.mover"), *head, t("exercises.ui.target")]
    most = max(workload.steps for workload in WORKLOADS[method])
    rows = ([row, *[""] * len(head)] for row in range(1, most + 2))
    return tag(
        "div", table([t(f"exercises.sheet.step.{method}"), *head], rows), class_="cm-answers"
    )


def _entry(sheet: int, assignment: Assignment, exercise: Exercise, link: str, t: Words) -> Html:
    dataset = exercise.dataset
    number = tag("a", t("exercises.numbered", seed=str(assignment.seed)), href=link)
    named = (f"{dataset.name(i)} {exercise.point(x)}" for i, x in enumerate(dataset.X))
    samples = t("common.comma").join(one.replace(" ", "\N{NO-BREAK SPACE}") for one in named)
    steps = (
        tag(
            "li",
            *(tag("span", line) for line in answer_lines(exercise, i, _answer(exercise, q), t)),
        )
        for i, q in enumerate(exercise.questions)
    )
    result = tag("span", f"J_c = {_rounded(exercise.history.jc)}")
    return tag(
        "section",
        tag("h2", t("exercises.key.sheet", sheet=sheet), " ", tag("small", number), " ", result),
        tag("p", tag("small", samples)),
        tag("ol", *steps),
        class_="cm-together cm-entry",
    )


def _answer(exercise: Exercise, question: Question) -> Answer:
    """What a student should write."""
    after, mover = question.after, question.mover
    if exercise.method == "batch":
        centers = map(exercise.write, np.ravel(after.centers).tolist())
        return Answer(tuple(after.labels.tolist()), tuple(centers))
    if mover is None:
        return Answer(sample=NOBODY)
    costs = tuple(map(_rounded, question.costs[mover].tolist()))
    return Answer(values=costs, sample=mover, target=int(after.labels[mover]))


def _rounded(value: float) -> str:
    return f"{value:.3f}".rstrip("0").rstrip(".")

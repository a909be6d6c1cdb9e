"""The Exercises page: the choice of exercise, the problem beside its form, and the solution."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import streamlit as st

from cmeans.analysis.exercises import METHODS, TEXTBOOK, Answer, Assignment, Exercise, Marked, mark
from cmeans.experiment.link import SEED
from cmeans.experiment.params import Choice
from cmeans.ui import runs
from cmeans.ui.capacity.cache import cached
from cmeans.ui.export.share import address, without_settings
from cmeans.ui.player.companion import companion, position_of
from cmeans.ui.player.shown import Shown
from cmeans.ui.runtime import state
from cmeans.ui.runtime.mount import mount
from cmeans.ui.runtime.widgets import bound, button, fold
from cmeans.ui.shell import Page
from cmeans.ui.worksheet import worksheet
from cmeans.view.describe import run_id
from cmeans.view.exercises import form, hand_in, picture, statement
from cmeans.view.packing import pack
from cmeans.view.player.spec import ShownRun, player
from cmeans.view.specs.exercises import AnswersSpec, AttemptReported, WorkReported

MOST_TRIES, MOST_RESTARTS = 500, 100
WITHHELD = {"ex_solution": "no"}  # in a link


@dataclass(frozen=True)
class Attempt:
    """What was done between one Start over and the next."""

    tries: tuple[Answer, ...] = ()
    seen: int | None = None  # how many questions were done when the solution was asked for

    @classmethod
    def of(cls, sent: AttemptReported) -> Attempt:
        tries = tuple(
            Answer(tuple(one["labels"]), tuple(one["values"]), one["sample"], one["target"])
            for one in sent["tries"][:MOST_TRIES]
        )
        return cls(tries, sent["seen"])


@dataclass(frozen=True)
class SavedAnswers:
    """The server's copy of the answers that the browser holds for one exercise."""

    id: str
    serial: int = 0
    attempts: tuple[Attempt, ...] = (Attempt(),)  # the last is the one in the form


def exercise_of(assignment: Assignment) -> Exercise:
    return cached(assignment, assignment.make)


def is_withheld(page: Page) -> bool:
    return page.option("ex_solution", Choice(("yes", "no")), "yes") == "no"


def menu(page: Page, assignment: Assignment) -> None:
    t = page.t
    has_own = assignment.name == "own" or "ex_points" in page.query.given
    names = {name: t(f"exercises.name.{name}") for name in (*TEXTBOOK, "fresh", *["own"] * has_own)}
    methods = {method: t(f"settings.algorithm.{method}") for method in METHODS}

    def control(widget: Any, option: str, value: Any, *args: Any, **kwargs: Any) -> None:
        label, apply = t(f"exercises.menu.{option}"), lambda new: state.change(**{option: new})
        bound(widget, option, value, apply, label, *args, label_visibility="collapsed", **kwargs)

    with st.container(horizontal=True, vertical_alignment="center", key="cm-exercise-menu"):
        control(st.selectbox, "exercise", assignment.name, names, format_func=names.get, width=375)
        choices = {"format_func": methods.get, "required": True}
        control(st.segmented_control, "ex_method", assignment.method, methods, **choices)
        fresh = assignment.name == "fresh"
        if fresh:
            control(st.number_input, "ex_seed", assignment.seed, 0, SEED.high, width=90)
        seed = (assignment.seed + 1) % SEED.high if fresh else page.option("ex_seed", SEED, 1)
        label = t("exercises.menu.another" if fresh else "exercises.name.fresh")
        button(label, "fresh", lambda: state.change(exercise="fresh", ex_seed=seed))


def _heard(event: WorkReported) -> None:
    attempts = tuple(map(Attempt.of, [*event["earlier"][:MOST_RESTARTS], event]))
    st.session_state["saved-answers"] = SavedAnswers(event["id"], event["serial"], attempts)


def problem(page: Page, assignment: Assignment) -> None:
    t, exercise, name = page.t, exercise_of(assignment), run_id(assignment)
    saved = st.session_state.get("saved-answers", SavedAnswers(name))
    saved = saved if saved.id == name else SavedAnswers(name)
    withheld = is_withheld(page)
    attempts = [(mark(exercise, one.tries, withheld=withheld), one.seen) for one in saved.attempts]
    *earlier, (marked, seen) = attempts
    left, right = st.columns([5, 6], gap="medium")
    with left.container(key="cm-problem", gap="xsmall"):
        st.html(statement(assignment, exercise, t))
        mount(picture(marked, t), "problem")
        if exercise.dataset.d > 2:
            st.caption(t("exercises.two_features"))
    options = assignment.options | (WITHHELD if withheld else {})
    link = address(page, without_settings(page).link(None, **options))
    has_marks = any(one.has_marks for one, _ in attempts)
    shown = marked.solved or (seen is not None and not withheld)
    played_from = exercise.questions[0 if marked.solved else marked.position].before.index
    spec: AnswersSpec = {
        **form(assignment, marked, t),
        "id": name,
        "serial": saved.serial,
        "handIn": hand_in(assignment, marked, seen, link, t, earlier) if has_marks else None,
        "fileName": f"cmeans-{assignment.name}-{assignment.method}",
        "shown": shown,
        "withheld": withheld,
        "solutionStep": played_from,
    }
    with right:
        mount(spec, "answers", _heard)
    with st.container():
        if shown:
            _solution(page, assignment, marked)


def _solution(page: Page, assignment: Assignment, marked: Marked) -> None:
    t, exercise = page.t, marked.exercise
    dataset, history = exercise.dataset, exercise.history
    shown = Shown(dataset, runs.projection_of(dataset), exercise.experiment, history)

    def build() -> bytes:
        played, step = [ShownRun(exercise.experiment, history)], exercise.questions[0].before.index
        spec = player(dataset, shown.projection, played, t, step=step, layout="compact")
        return pack(spec | {"autoplay": marked.solved})

    st.subheader(t("exercises.solution"), anchor=False)
    mount(cached(("solution", assignment, t.lang, marked.solved), build), "solution")
    if sheet := fold(t("worksheet.title"), "solution"):
        with sheet:
            worksheet(page, shown, position_of(page, shown.id, len(history)))
    companion(shown.id, report=bool(sheet))

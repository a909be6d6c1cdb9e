"""A page's side of heavy work: ask for a result, show progress, and come back for it."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import streamlit as st

from cmeans.limits import limits
from cmeans.text import Words
from cmeans.ui.runtime import pool, session, startup
from cmeans.ui.runtime.controls import Controls
from cmeans.ui.runtime.pool import Ending, Waiter, Work
from cmeans.ui.runtime.widgets import button

T = TypeVar("T")
LIGHT = 2_000_000  # work of at most this size takes milliseconds, so it needs no turn
PATIENCE_SECONDS = 0.7  # so long a page waits for new work, before it shows a progress bar
POLL_SECONDS = 0.5


@dataclass(frozen=True, eq=False)
class Job(Generic[T]):
    """What one run of a page knows of some work. It holds still while the page is drawn."""

    name: str  # also in its buttons' names, so that a click on Stop is not lost if work restarts
    waiter: Waiter[T]
    resumable: bool
    running: bool
    reports: int
    value: T | None  # the answer, or as much of it as there is
    ended_by: Ending | None


@dataclass
class Waiters:
    """One visitor's, by the name of the job."""

    by_name: dict[str, Waiter[Any]] = field(default_factory=dict)


def ask(
    name: str,
    question: Hashable,
    compute: Callable[[Work[T]], T],
    size: float,
    *,
    resumable: bool = False,
) -> Job[T]:
    """This visitor's job of that name, finished if that takes only a moment.

    Pass the job to `show`, and draw `job.value` unless it is None. Errors of the work are raised
    here. `size` is about samples × features × clusters × runs.

    All who ask the same `question` get the result of one `compute`, whoever passed it. So the
    question must hold everything that the result depends on, such as the language.

    `resumable` work that was cut short can go on: it then finds its last result in `work.value`.
    """
    mine = session.own(Waiters).by_name
    waiter = mine.get(name)
    earlier = waiter.work if waiter and waiter.work.question == question else None
    if waiter is None or earlier is None or waiter.ended_by == "dropped":
        if waiter is not None:
            waiter.leave()
        waiter = mine[name] = pool.join(
            question,
            compute,
            in_place=size <= LIGHT and startup.is_ready(),
            go_on_from=earlier if resumable else None,
        )
        session.wait(waiter.work.future, math.inf if waiter.work.in_place else PATIENCE_SECONDS)
    waiter.keep_waiting()
    work = waiter.work
    # The work goes on meanwhile. Read in this order, the value is never older than what is said
    # about it, and a value that was cut short always comes with the reason.
    running = not work.future.done()
    job = Job(name, waiter, resumable, running, work.reports, work.value, waiter.ended_by)
    if not running and (work.is_cached or work.future.exception() is not None):
        del mine[name]  # the next run finds the answer in the cache, or tries again
        work.future.result()
    return job


def show(job: Job[Any], t: Words, *, quiet: bool = False) -> None:
    """Progress and a stop button while a job runs, and a mark on a result that is unfinished."""
    if job.running:
        _follow(job.name, job.waiter, job.reports, t, quiet)
    elif job.ended_by == "dropped":
        session.rerun()
    elif job.ended_by and not quiet:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(t(f"shell.job.{job.ended_by}", seconds=limits().job_seconds))
            if job.ended_by == "stopped" or job.resumable:
                label = t("shell.job.go_on" if job.resumable else "shell.job.again")
                button(label, f"again-{job.name}", job.waiter.leave)  # the next run asks anew


@st.fragment(run_every=POLL_SECONDS)
def _follow(name: str, waiter: Waiter[Any], reports_drawn: int, t: Words, quiet: bool) -> None:
    """Runs again and again by itself, and reruns the whole page when there is news."""
    waiter.keep_waiting()
    work = waiter.work
    if work.future.done() or work.reports != reports_drawn or session.own(Controls).pressed:
        session.rerun()
    if quiet:
        return
    is_queued = work.turns.mostly_waiting
    status = "waiting" if is_queued else "working" if startup.is_ready() else "starting"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(min(work.fraction, 1.0), t(f"shell.job.{status}"))
        button(t("shell.job.stop"), f"stop-{name}", waiter.stop)

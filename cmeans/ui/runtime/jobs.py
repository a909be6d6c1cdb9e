"""A page's side of heavy work: ask for a result, show progress, and come back for it."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from time import monotonic
from typing import Any, Generic, TypeVar

import streamlit as st

from cmeans.limits import limits
from cmeans.text import Words
from cmeans.ui.capacity import door, memory, pool
from cmeans.ui.capacity.pool import Allowance, Cost, Ending, Waiter, Work
from cmeans.ui.runtime import line, session, startup
from cmeans.ui.runtime.controls import Controls
from cmeans.ui.runtime.widgets import button

T = TypeVar("T")
LIGHT = 2_000_000  # work of at most this size takes milliseconds, so it needs no turn
PATIENCE_SECONDS = 0.7  # so long a page waits for new work, before it shows a progress bar
POLL_SECONDS = 0.5
IN_LINE_SECONDS = 0.25  # how often a page whose work has not begun looks whether it has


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
    asked: dict[str, bool] = field(default_factory=dict)  # by this run: whether each still runs
    allowance: Allowance = field(default_factory=Allowance)
    has_news: bool = False  # whether the next run is only to show how the work has gone


def begin() -> bool:
    """Before every run of a page. Returns whether the run is only to show how work has gone.

    Otherwise the visitor has done something, which gives the page its whole time limit anew.
    """
    mine = session.own(Waiters)
    has_news, mine.has_news, mine.asked = mine.has_news, False, {}
    if not has_news:
        mine.allowance = Allowance()
    return has_news


def finish() -> None:
    """After a whole run, let go of what the page no longer shows, or can find in the cache.

    While some work still runs, the page keeps its other answers, which the cache might lose.
    """
    mine = session.own(Waiters)
    is_busy = any(mine.asked.values())
    for name, waiter in list(mine.by_name.items()):
        is_whole = waiter.work.future.done() and not waiter.ended_by
        if (waiter.work.is_cached and not is_busy) if name in mine.asked else is_whole:
            del mine.by_name[name]


def ask(
    name: str,
    question: Hashable,
    compute: Callable[[Work[T]], T],
    size: float,
    *,
    needs: float = 0,
    grows: bool = False,
    resumable: bool = False,
) -> Job[T]:
    """This visitor's job of that name, finished if that takes only a moment.

    Pass the job to `show`, and draw `job.value` unless it is None. Errors of the work are raised
    here. `size` is about samples × features × clusters × runs, and `needs` is the most bytes that
    the work takes at a time. If it `grows` beyond that, it is cut short when memory runs out.

    All who ask the same `question` get the result of one `compute`, whoever passed it. So the
    question must hold everything that the result depends on, such as the language.

    `resumable` work that was cut short can go on: it then finds its last result in `work.value`.
    """
    mine = session.own(Waiters)
    waiter = mine.by_name.get(name)
    earlier = waiter.work if waiter and waiter.work.question == question else None
    if waiter is None or earlier is None or waiter.ended_by == "dropped":
        if waiter is not None:
            waiter.leave()
        in_place = size <= LIGHT and needs < memory.SMALL and startup.is_ready()
        cost = Cost(size, needs, mine.allowance, in_place, grows)
        waiter = pool.join(question, compute, cost, go_on_from=earlier if resumable else None)
        mine.by_name[name] = waiter
        _wait(waiter)
    job = look_at(name, waiter, resumable)
    if not job.running and waiter.work.future.exception() is not None:
        del mine.by_name[name]  # the next run tries again
        mine.asked.pop(name, None)
        waiter.work.future.result()
    mine.asked[name] = job.running
    return job


def _wait(waiter: Waiter[Any]) -> None:
    """Until the work has begun, and a moment more, so that quick work needs no progress bar.

    If a crowd's pages were drawn and polled while their work is in line, little else would be done.
    """
    work = waiter.work
    if session.wait(work.future, math.inf if work.cost.in_place else PATIENCE_SECONDS):
        return
    if work.turns.began_at is None:
        with door.outside(), line.told():
            while work.turns.began_at is None and not work.future.done():
                mine = session.own(Waiters)
                for name in mine.asked:
                    mine.by_name[name].keep_waiting()
                waiter.keep_waiting()
                session.wait(work.future, IN_LINE_SECONDS, IN_LINE_SECONDS)
    session.wait(work.future, (work.turns.began_at or 0) + PATIENCE_SECONDS - monotonic())


def look_at(name: str, waiter: Waiter[T], resumable: bool = False) -> Job[T]:
    waiter.keep_waiting()
    work = waiter.work
    # The work goes on meanwhile. Read in this order, the value is never older than what is said
    # about it, and a value that was cut short always comes with the reason.
    running = not work.future.done()
    return Job(name, waiter, resumable, running, work.reports, work.value, waiter.ended_by)


def show(job: Job[Any], t: Words, *, quiet: bool = False, doing: str = "") -> None:
    """Progress and a stop button while a job runs, and a mark on a result that is unfinished."""
    if job.running:
        _follow(
            job.name, job.waiter, job.reports, t, "" if quiet else doing or t("shell.job.working")
        )
    elif job.ended_by == "dropped":
        session.rerun()
    elif job.ended_by and not quiet:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(t(f"shell.job.{job.ended_by}", seconds=limits().job_seconds))
            if job.ended_by != "timed_out" or job.resumable:
                label = t("shell.job.go_on" if job.resumable else "shell.job.again")
                button(label, f"again-{job.name}", job.waiter.leave)  # the next run asks anew


@st.fragment(run_every=POLL_SECONDS)
def _follow(name: str, waiter: Waiter[Any], reports_drawn: int, t: Words, doing: str) -> None:
    """Runs again and again by itself, and reruns the whole page when there is news."""
    waiter.keep_waiting()
    work = waiter.work
    is_pressed = bool(session.own(Controls).pressed)
    if work.future.done() or work.reports != reports_drawn or is_pressed:
        session.own(Waiters).has_news = not is_pressed
        session.rerun()
    if not doing:
        return
    status = doing if startup.is_ready() else t("shell.job.starting")
    if work.turns.mostly_waiting:
        status += t("common.space") + t("shell.job.waiting")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(min(work.fraction, 1.0), status)
        button(t("shell.job.stop"), f"stop-{name}", waiter.stop)

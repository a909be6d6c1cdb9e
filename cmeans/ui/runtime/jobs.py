"""A page's side of heavy work: ask for a result, show progress, and come back for it."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import streamlit as st

from cmeans.limits import limits
from cmeans.text import Words
from cmeans.ui.runtime import cache, session, startup
from cmeans.ui.runtime.controls import Controls
from cmeans.ui.runtime.pool import Job
from cmeans.ui.widgets import button

T = TypeVar("T")
LIGHT = 2_000_000  # a job of at most this size takes milliseconds, so it needs no turn
PATIENCE_SECONDS = 0.7
POLL_SECONDS = 0.5


def ask(
    name: str,
    question: Hashable,
    work: Callable[[Job[T]], T],
    size: float,
    *,
    resumable: bool = False,
) -> Job[T]:
    """This visitor's job of that name, finished if that takes only a moment.

    `question` must determine the result, which is then shared through the cache. A new question
    drops the old job. `size` is about samples × features × clusters × runs. Pass the job to
    `show`, and draw `job.value` unless it is None. Errors of the work are raised here.

    `resumable` work that was cut short can go on: it then finds its last result in `job.value`.
    """
    held: dict[str, tuple[Hashable, Job[Any]]] = st.session_state.setdefault("jobs", {})
    asked, job = held.get(name, (None, None))
    so_far = job.value if job is not None and asked == question and resumable else None
    if job is not None and (asked != question or job.ended_by == "dropped"):
        held.pop(name)[1].stop("dropped")
        job = None
    if job is None:
        job = Job(work, name, resumable)
        job.value = cache.get(question)
        if job.value is not None:
            return job
        job.value = so_far
        if size <= LIGHT and startup.is_ready():
            job.value = work(job)
        else:
            held[name] = (question, job)
            session.wait(job.start(), PATIENCE_SECONDS)
    job.want()
    job.collected = job.reports if job.running else None
    if job.collected is not None:
        return job
    if job.future is not None:
        job.future.result()
    if job.ended_by is None and cache.put(question, job.value):
        held.pop(name, None)
    else:
        held[name] = (question, job)
    return job


def show(job: Job[Any], t: Words, *, quiet: bool = False) -> None:
    """Progress and a stop button while a job runs, and a mark on a result that is unfinished."""
    if job.collected is not None:
        _follow(job, job.collected, t, quiet)
    elif job.ended_by == "dropped":
        session.rerun()
    elif job.ended_by and not quiet:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(t(f"shell.job.{job.ended_by}", seconds=limits().job_seconds))
            if job.ended_by == "stopped" or job.resumable:
                label = t("shell.job.go_on" if job.resumable else "shell.job.again")
                button(label, f"again-{job.name}", lambda: setattr(job, "ended_by", "dropped"))


@st.fragment(run_every=POLL_SECONDS)
def _follow(job: Job[Any], reports: int, t: Words, quiet: bool) -> None:
    job.want()
    if not job.running or job.reports != reports or session.own(Controls).pressed:
        session.rerun()
    if quiet:
        return
    status = "waiting" if job.waiting else "working" if startup.is_ready() else "starting"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(min(job.fraction or 0.0, 1.0), t(f"shell.job.{status}"))
        button(t("shell.job.stop"), f"stop-{job.name}", job.stop)

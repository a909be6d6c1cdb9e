"""The page's jobs as one piece of work: Stop ends them all, and Go on resumes them all."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any, cast

from cmeans.text import Words
from cmeans.ui.capacity.pool import Waiter
from cmeans.ui.runtime import jobs
from cmeans.ui.runtime.jobs import Job


@dataclass
class Parts:
    """The jobs that this run of the page has shown so far."""

    t: Words
    shown: list[Job[Any]] = field(default_factory=list)

    def show(self, *together: Job[Any]) -> None:
        """As `jobs.show`, with one bar or one notice for all that are shown together."""
        self.shown += together
        first = next((job for job in together if job.running), None)
        first = first or next((job for job in together if job.ended_by), None)
        for job in together:
            waiter = cast(Waiter[Any], _ForAll(job.waiter, self.shown))
            jobs.show(replace(job, waiter=waiter), self.t, quiet=job is not first)


@dataclass
class _ForAll:
    """One job's waiter, whose two buttons act on the other jobs too."""

    waiter: Waiter[Any]
    everything: list[Job[Any]]

    def __getattr__(self, name: str) -> Any:
        return getattr(self.waiter, name)

    def stop(self) -> None:
        for job in self.everything:
            if job.running:
                job.waiter.stop()

    def leave(self) -> None:
        for job in self.everything:
            if job.ended_by == "stopped" or job.waiter is self.waiter:
                job.waiter.leave()

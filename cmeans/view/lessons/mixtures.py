"""Lesson 12: from k-means to EM."""

from __future__ import annotations

from cmeans.text import Words, percent
from cmeans.view.lessons.basics import BLOBS, POOR_START
from cmeans.view.lessons.slide import Slide, trial


def shares(t: Words) -> Slide:
    run = trial("data=blobs&spread=2&algorithm=mixture&seed=2")
    step = run.history[1]
    assert step.memberships is not None
    pulls = step.memberships[:, 0]
    others = percent(pulls[step.labels != 0].sum() / pulls.sum(), 0)
    facts = {"n": run.dataset.n, "own": step.sizes[0], "others": others}
    return Slide([run], "b", facts, hold=1, end=2)


def ellipses(t: Words) -> Slide:
    run = trial("data=stretched&seed=3&then=mixture")
    held = run.handover
    facts = {"before": float(run.history.jcs[held]), "after": run.history.jc}
    facts |= {"iterations": run.history.stages[1].n_iter}
    return Slide([run], "c", facts, opens=held, hold=held, brisk=True, view=("equal",))


def trapped_too(t: Words) -> Slide:
    runs = [trial(f"{start}&algorithm=mixture") for start in (BLOBS, POOR_START)]
    good, poor = (run.history[-1].criterion for run in runs)
    return Slide(runs, "c", {"good": good, "poor": poor}, brisk=True)

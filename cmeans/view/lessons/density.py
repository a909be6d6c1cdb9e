"""Lesson 14: clusters as dense regions. Its first two slides have the data of lesson 9."""

from __future__ import annotations

from cmeans.text import Words
from cmeans.view.lessons.slide import STRAY, Slide, trial

DENSE = "algorithm=dbscan"
UNEVEN = "data=blobs&gaussians=60_0_0_4_0_0_4~60_9_0.8_0.04_0_0_0.04~60_9_-0.8_0.04_0_0_0.04"


def core_and_border(t: Words) -> Slide:
    run = trial(f"{STRAY}&{DENSE}&eps=1.5&min_samples=3")
    return Slide([run], "b", run.history.stages[0].settings, asides=False)


def waves(t: Words) -> Slide:
    from scipy.spatial.distance import pdist

    run = trial(f"data=moons&{DENSE}&eps=0.8&min_samples=5")
    settings, history = run.history.stages[0].settings, run.history
    span = pdist(run.dataset.X[history.labels == 0]).max()
    facts = {**settings, "times": round(span / settings["eps"])}
    facts["waves"] = sum(step.phase == "grow" and step.iteration == 1 for step in history)
    return Slide([run], "a", facts, hold=2)


def one_radius(t: Words) -> Slide:
    runs = [trial(f"{UNEVEN}&{DENSE}&eps={eps}&min_samples=5") for eps in (0.3, 1.5)]
    facts = {"noise": int((runs[0].history.labels < 0).sum())}
    return Slide(runs, "c", facts)

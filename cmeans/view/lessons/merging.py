"""Lesson 13: clusters that are built by merging."""

from __future__ import annotations

from cmeans.text import Words
from cmeans.view.lessons.slide import Slide, trial

MERGING = "algorithm=hierarchical"


def nearest_pair(t: Words) -> Slide:
    from scipy.spatial.distance import cdist, pdist

    run = trial(f"data=eight-points&k=2&{MERGING}&linkage=single")
    X, held = run.dataset.X, run.history[-2]
    places = held.labels[[0, 2, 1]]  # the clusters of A1, A3 and A2
    upper, right, left = (X[held.labels == place] for place in places)
    facts = {
        "gap": float(cdist(upper, right).min()),
        "upper_left": float(cdist(upper, left).min()),
        "right_left": float(cdist(right, left).min()),
        "means": float(pdist(held.centers).min()),
    }
    return Slide([run], "a", facts, hold=held.index)


def chains(t: Words) -> Slide:
    runs = [trial(f"data=moons&{MERGING}&linkage={linkage}") for linkage in ("ward", "single")]
    facts = {"n": runs[0].dataset.n, "ward": runs[0].accuracy}
    return Slide(runs, "b", facts, brisk=True)


def no_way_back(t: Words) -> Slide:
    run = trial(f"data=blobs&n=60&spread=2&data_seed=2&{MERGING}&then=batch")
    merged = run.history[run.handover]
    facts = {"n": run.dataset.n, "k": run.history.k, "before": merged.jc, "after": run.history.jc}
    facts |= {"changed": int((merged.labels != run.history.labels).sum())}
    return Slide([run], "c", facts, opens=merged.index - 3, hold=merged.index)

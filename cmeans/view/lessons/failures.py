"""Lesson 9: data on which the criterion itself is the wrong one."""

from __future__ import annotations

import numpy as np

from cmeans.analysis.scores import class_means
from cmeans.text import Words, percent
from cmeans.view.lessons.slide import Slide, Trial, experiment, trial

STRAY = "data=points&points=1~2~3~7~8~9~26&names=1_2_3_7_8_9_26&init=rows&rows=2_5"
WINE = "data=wine&seed=1"
PROLINE, FLAVONOIDS = 12, 6
WINE_AXES = (str(PROLINE + 1), str(FLAVONOIDS + 1))


def outlier(t: Words) -> Slide:
    runs = [trial(STRAY), trial(f"{STRAY}&algorithm=medians")]
    mean, median = (run.history[2].centers[1].item() for run in runs)
    return Slide(runs, "b", {"mean": mean, "median": median})


def units(t: Words) -> Slide:
    run = trial(WINE)
    X = run.dataset.X
    variances = X.var(axis=0)
    facts = {"n": run.dataset.n, "d": run.dataset.d, "accuracy": run.accuracy}
    facts |= {"share": percent(variances[PROLINE] / variances.sum())}
    return Slide([run], "c", facts, view=("trails",), axes=WINE_AXES)


def z_scores(t: Words) -> Slide:
    run = trial("data=wine&scale=zscore&seed=2")
    facts = {"raw": trial(WINE).accuracy, "scaled": run.accuracy}
    return Slide([run], "a", facts, view=("trails", "wrong"), axes=WINE_AXES)


def moons(t: Words) -> Slide:
    plain = experiment("data=moons")
    dataset = plain.source.load()
    assert dataset.classes is not None
    means = class_means(dataset.X, dataset.classes)
    run = Trial.of(plain.starting_at(means.round(2)))
    true = float(np.square(dataset.X - means[dataset.classes]).sum())
    return Slide([run], "c", {"true": true, "found": run.history.jc})

"""Lesson 9: data on which the criterion itself is the wrong one."""

from __future__ import annotations

from cmeans.analysis.scores import class_means
from cmeans.text import Words, percent
from cmeans.view.lessons import density
from cmeans.view.lessons.slide import STRAY, Slide, Trial, experiment, trial

WINE = "data=wine&seed=1"
PROLINE, FLAVONOIDS = 12, 6
WINE_AXES = (str(PROLINE + 1), str(FLAVONOIDS + 1))


def outlier(t: Words) -> Slide:
    start = f"{STRAY}&init=rows&rows=2_5"
    runs = [trial(start), trial(f"{start}&algorithm=medians")]
    mean, median = (run.history[2].centers[1].item() for run in runs)
    return Slide(runs, "b", {"mean": mean, "median": median}, cure=density.core_and_border)


def units(t: Words) -> Slide:
    run = trial(WINE)
    X = run.dataset.X
    variances = X.var(axis=0)
    facts = {"n": run.dataset.n, "d": run.dataset.d, "accuracy": run.accuracy}
    facts |= {"share": percent(variances[PROLINE] / variances.sum())}
    return Slide([run], "c", facts, view=("trails",), axes=WINE_AXES, cure=z_scores)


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
    return Slide([run], "c", {"true": run.true_jc, "found": run.history.jc}, cure=density.waves)

"""Lesson 11: what clustering is for. The centers are colors, and then pictures."""

from __future__ import annotations

from cmeans.analysis.scores import confusion
from cmeans.text import Words, percent
from cmeans.view.export.repainting import PhotoPalette
from cmeans.view.lessons.slide import Slide, Trial, trial

REDDER_BY = 50  # a red pixel has so much more red than green, out of 255
PALE_FROM = 170  # in each of the three colors


def palette(t: Words) -> Slide:
    run = trial("data=photo&k=6&init=random&seed=1")  # with so few, no start finds a red
    X, centers = run.dataset.X, run.history.centers
    facts = {
        "n": run.dataset.n,
        "k": run.history.k,
        "red": percent((X[:, 0] - X[:, 1] > REDDER_BY).mean(), 0),
        "pale": percent((X.min(axis=1) > PALE_FROM).mean(), 0),
        "sky": int((centers.min(axis=1) > PALE_FROM).sum()),
    }
    return Slide([run], "c", facts, brisk=True, view=("equal",))


def more_colors(t: Words) -> Slide:
    def cost(run: Trial) -> tuple[int, str]:
        assert run.dataset.photo is not None
        colors = PhotoPalette.of(run.dataset, run.history)
        before, after = colors.sizes(run.dataset.photo)
        return colors.bits, percent(after / before)

    runs = [trial(f"data=photo&k={k}") for k in (4, 16)]
    (few, small), (many, large) = map(cost, runs)
    facts = {"few": few, "many": many, "small": small, "large": large}
    return Slide(runs, "a", facts, brisk=True, view=("equal",))


def digits(t: Words) -> Slide:
    run = trial("data=digits&seed=4")
    classes, k = run.dataset.classes, run.history.k
    assert classes is not None
    led = confusion(run.history.labels, classes, k, k).argmax(axis=1).tolist()
    facts = {"n": run.dataset.n, "d": run.dataset.d, "k": k, "accuracy": run.accuracy}
    facts |= {"twice": max(led, key=led.count), "never": min(range(k), key=led.count)}
    facts |= {"true": run.true_jc, "found": run.history.jc}
    return Slide([run], "b", facts, view=("equal",))

"""Lessons 0 to 3: what clustering is, and the batch method."""

from __future__ import annotations

import numpy as np

from cmeans.engine import restarts
from cmeans.text import Words, number, percent
from cmeans.view.lessons.exhibits import table
from cmeans.view.lessons.slide import CELLS, LINES, Slide, Trial, experiment, trial

BLOBS = "data=blobs&seed=0"
POOR_START = "data=blobs&seed=7"
TWENTY = "data=twenty-points"
HARD = "data=gaussians-2d&tol=0.1&seed=28"
SPARE = "data=gaussians-3d&seed=7"
NOTATIONS = ("count", "center", "criterion", "cluster", "size", "method")
STARTS = 1_000


def no_labels(t: Words) -> Slide:
    run = trial(BLOBS)
    return Slide([run], "b", {"n": run.dataset.n, "k": run.history.k})


def ingredients(t: Words) -> Slide:
    run = trial(BLOBS)
    n, k = run.dataset.n, run.history.k
    facts = {"n": n, "k": k, "d": run.dataset.d, "distances": n * k}
    facts |= {"digits": len(str(partitions(n, k))), "iterations": run.history.n_iter}
    return Slide([run], "c", facts, opens=1, hold=1, view=LINES)


def partitions(n: int, k: int) -> int:
    """The ways to split n samples into k clusters: a Stirling number of the second kind."""
    ways = [1] + [0] * k
    for _ in range(n):
        ways = [0] + [j * ways[j] + ways[j - 1] for j in range(1, k + 1)]
    return ways[k]


def two_starts(t: Words) -> Slide:
    good, poor = trial(BLOBS), trial(POOR_START)
    return Slide([good, poor], "c", {"good": good.history.jc, "poor": poor.history.jc})


def notation(t: Words) -> Slide:
    def row(name: str) -> list[str]:
        return [t(f"lessons.notation.{name}.{column}") for column in ("what", "here", "elsewhere")]

    key = table(t("lessons.notation.key"), row("head"), map(row, NOTATIONS))
    return Slide([trial(BLOBS)], "a", proof=key)


def assign(t: Words) -> Slide:
    run = trial(TWENTY)
    step = run.history[1]
    return Slide([run], "a", {"far": step.sizes[1], "jc": step.jc}, end=1, view=LINES)


def update(t: Words) -> Slide:
    run = trial(TWENTY)
    before, after = run.history[1:3]
    x, y = after.centers[1].tolist()
    facts = {"size": after.sizes[1], "x": x, "y": y, "before": before.jc, "after": after.jc}
    return Slide([run], "b", facts, opens=1, hold=1, end=2, view=LINES)


def never_rises(t: Words) -> Slide:
    run = trial(TWENTY)
    facts = {"values": " → ".join(map(number, run.history.jcs[2:]))}
    return Slide([run], "b", facts, opens=2, hold=2, plays=False, view=LINES)


def matrix_u(t: Words) -> Slide:
    run = trial(HARD)
    n, k, step = run.dataset.n, run.history.k, run.history[1]
    members = np.unique(step.labels, return_index=True)[1].tolist()  # one of each cluster
    columns = sorted({1, n - 1, *members})
    head = ["", *map(run.dataset.name, columns), t("lessons.matrix_u.sum")]
    rows = [
        [_cluster(j, t), *(int(step.labels[i] == j) for i in columns), step.sizes[j]]
        for j in range(k)
    ]
    proof = table(t("lessons.matrix_u.table", n=n), head, rows)
    return Slide([run], "b", {"n": n, "k": k, "entries": n * k}, end=1, view=CELLS, proof=proof)


def matrix_p(t: Words) -> Slide:
    run = trial(HARD)
    before, after = run.history[1:3]

    def point(center: np.ndarray) -> str:
        return f"({center[0]:.2f}, {center[1]:.2f})".replace("-", "−")

    head = ["", t("lessons.matrix_p.before"), t("lessons.matrix_p.after")]
    pairs = enumerate(zip(before.centers, after.centers, strict=True))
    rows = [[_cluster(j, t), point(old), point(new)] for j, (old, new) in pairs]
    proof = table(t("lessons.matrix_p.table"), head, rows)
    facts = {"before": before.jc, "after": after.jc}
    return Slide([run], "a", facts, opens=1, hold=1, end=2, view=CELLS, proof=proof)


def _cluster(index: int, t: Words) -> str:
    return t("player.ui.cluster", number=index + 1)


def threshold(t: Words) -> Slide:
    run = Trial.of(experiment(HARD).then("batch"))
    history, tol = run.history, run.experiment.settings["tol"]
    stopped = history[run.handover]
    early, whole = (restarts(run.dataset.X, history.k, STARTS, tol=each).jc for each in (tol, None))
    facts = {
        "tol": tol,
        "early": stopped.jc,
        "final": history.jc,
        "changed": int((stopped.labels != history.labels).sum()),
        "starts": STARTS,
        "typical": percent(float(np.median(early / whole - 1))),
    }
    return Slide([run], "c", facts, opens=2, hold=run.handover)


def spare_center(t: Words) -> Slide:
    run = trial(SPARE)
    small, large = sorted(run.history[-1].sizes.tolist())[:2]
    return Slide([run], "b", {"small": small, "large": large})


def three_or_four(t: Words) -> Slide:
    three, four = trial("data=gaussians-3d&k=3&seed=6"), trial(SPARE)
    return Slide([three, four], "b", {"three": three.history.jc, "four": four.history.jc})

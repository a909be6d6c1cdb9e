"""Lessons 4 to 6: how a run goes wrong, and the methods that move one sample at a time."""

from __future__ import annotations

import numpy as np

from cmeans.analysis.best import best_found
from cmeans.data.examples import Points
from cmeans.text import Message, Words
from cmeans.view.lessons.slide import CELLS, LINES, Slide, Trial, trial

FIVE = "data=five-points&then=transfer"
NINE = "data=points&points=10_2~9_1~5_8~4_7~1_2~0_1~4_9~10_0~2_1&k=3&init=first"
HUDDLED = ((-4, -2), (-2, -2), (-4, -4), (-2, -4))
SPREAD = ((0, 4), (-5, -3), (-2, -3), (4, -4))
BROKEN = 1.1  # times the best J_c found


def bad_start(t: Words) -> Slide:
    trapped, free = (trial(f"data=blobs&init=centers&centers={x}_2~3_-4~1_-6") for x in (-1, -5))
    facts = {"trapped": trapped.history.jc, "free": free.history.jc}
    return Slide([trapped, free], "b", facts, view=CELLS)


def break_it(t: Words) -> Slide:
    given = trial("data=blobs&clusters=4&n=160&seed=3")
    best = best_found(given.dataset.X, given.history.k).jc

    def slide(run: Trial) -> Slide:
        jc, outcome = run.history.jc, "broken" if run.history.jc > BROKEN * best else "whole"
        outcome = outcome if run.history[-1].sizes.all() else "empty"
        said = Message(f"lessons.break_it.{outcome}", jc=jc, best=best, times=f"{jc / best:.1f}")
        return Slide([run], facts={"outcome": said}, view=CELLS, moved=moved, stand_in=recorded)

    def run_from(centers: Points) -> Trial:
        return Trial.of(given.experiment.starting_at(np.array(centers)))

    def moved(centers: Points) -> Slide:
        return slide(run_from(centers))

    def recorded() -> Slide:
        huddled, spread = run_from(HUDDLED), run_from(SPREAD)
        facts = {"huddled": huddled.history.jc, "spread": spread.history.jc}
        return Slide([huddled, spread], "b", facts, view=CELLS, name="broken_for_you")

    return slide(given)


def empty_cluster(t: Words) -> Slide:
    run = trial("data=points&points=2~3~7~8&names=2_3_7_8&init=centers&centers=0~5~10")
    return Slide([run], "c", hold=2)


def tie(t: Words) -> Slide:
    line = "data=points&points=0~4~8~9&names=0_4_8_9&init=rows"
    runs = [trial(f"{line}&rows={rows}") for rows in ("1_3", "3_1")]
    return Slide(runs, "b", {"first": runs[0].history.jc, "second": runs[1].history.jc}, view=CELLS)


def one_move(t: Words) -> Slide:
    run = trial("data=eight-points&algorithm=sequential")
    visit = run.history[3].event
    facts = {"sample": run.dataset.name(visit.sample)}
    facts |= {"source": visit.source + 1, "target": visit.target + 1}
    return Slide([run], "c", facts, hold=2, plays=False, view=LINES)


def order(t: Words) -> Slide:
    down, up = (trial(f"{NINE}&algorithm=sequential&order={way}") for way in ("rows", "reversed"))
    facts = {"down": down.history.jc, "up": up.history.jc}
    return Slide([down, up], "a", facts, opens=2, hold=2)


def stuck(t: Words) -> Slide:
    run = trial(FIVE)
    before, after = run.history[run.handover : run.handover + 2]
    visit = after.event
    facts = {"before": before.jc, "after": after.jc, "stay": visit.stay, "go": visit.go}
    facts |= {"near": visit.d_source, "far": visit.d_target}
    return Slide([run], "b", facts, hold=before.index, end=after.index, view=LINES)


def next_transfer(t: Words) -> Slide:
    run = trial(FIVE)
    moved = run.handover + 1
    visit = run.history[moved + 1].event
    facts = {"stay": visit.stay, "go": visit.go, "final": run.history.jc}
    facts |= {"batch": float(run.history.jcs[run.handover])}
    return Slide([run], "c", facts, opens=moved, hold=moved, view=LINES)

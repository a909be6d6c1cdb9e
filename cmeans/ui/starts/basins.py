"""The Starts page's basin map."""

from __future__ import annotations

from dataclasses import replace

import streamlit as st

from cmeans.analysis.starts.basins import Sweep, grid
from cmeans.analysis.starts.outcomes import Outcome, tally
from cmeans.analysis.starts.success import lowest
from cmeans.experiment import Experiment
from cmeans.experiment.params import Number
from cmeans.limits import limits
from cmeans.ui import runs
from cmeans.ui.capacity.cache import cached
from cmeans.ui.export.downloads import csv_button
from cmeans.ui.runtime import state
from cmeans.ui.runtime.mount import mount
from cmeans.ui.runtime.widgets import bound, md
from cmeans.ui.starts.findings import Findings
from cmeans.ui.starts.restarting import ask_in_parts, memory_for, run_size, shareable
from cmeans.view.describe import describe
from cmeans.view.export.spreadsheets import CSV_BYTES
from cmeans.view.packing import pack
from cmeans.view.specs.widgets import ChartClicked
from cmeans.view.starts.basins import BasinMap
from cmeans.view.starts.outcomes import sampling_note
from cmeans.view.starts.tables import basins_frame

SIDES = (10, 15, 25, 50, 100, 200)
USUAL_SIDE = 100
USUAL_SIZE = 800_000_000  # a few seconds at most


def basin_map(findings: Findings) -> None:
    t, dataset, own = findings.page.t, findings.dataset, findings.page.experiment.restarted_with()
    if dataset.d != 2:
        st.info(md(t("starts.basins.not_2d", count=dataset.d)))
        return
    plain, projection = shareable(own), runs.projection_of(dataset)
    start = runs.record(dataset, plain.using(max_iter=1), "basins-start")
    with st.container():
        findings.parts.show(start)
    if start.value is None:
        return
    centers = start.value[0].centers
    caption = st.container()
    left, right = st.columns([2, 1], gap="medium")
    with right:
        swept, side = _controls(findings, plain, len(centers))
    sentences = [t("starts.basins.caption", center=swept + 1, run=describe(own, t, dataset.n))]
    caption.markdown(md(t("common.space").join(sentences + sampling_note(dataset, t))))
    positions = grid(projection.bounds(projection(centers)), side)
    sweep = Sweep(centers, swept, projection.back(positions))
    question = (dataset.fingerprint, plain, swept, side)
    job = ask_in_parts(
        "basins",
        question,
        lambda pause_or_stop, kept: sweep.run(dataset.X, plain, pause_or_stop, kept),
        side**2 * run_size(dataset, plain),
        memory_for(dataset, {plain: side**2}),
    )
    with right.container():
        findings.parts.show(job)
    if (ends := job.value) is None:
        return
    target = replace(findings.shown.target, best=min(findings.shown.target.best, lowest(ends)))
    found = tally(ends, target.gauge)
    picture = BasinMap(found, findings.shown, target, findings.symbol, t)

    def clicked(event: ChartClicked) -> None:
        row, column = event["index"]
        chosen = own.starting_at(sweep.start(row * side + column))
        history = runs.record(dataset, chosen).value  # Watch asks for this very job next
        findings.play(chosen, None if history is None else Outcome.of("own", history, own.k))

    with left:
        seen = (dataset.token, t.lang, len(ends), target, *picture.marks.items())
        key = ("basin map", question, seen)
        mount(cached(key, lambda: pack(picture.figure(projection, sweep))), "basins", clicked)
    with right:
        st.html(picture.legend())
        csv_button(
            t("starts.csv.basins"),
            "basins",
            lambda: basins_frame(sweep, ends, found, target, findings.symbol, t),
            10 * CSV_BYTES * len(ends),
        )


def _controls(findings: Findings, experiment: Experiment, centers: int) -> tuple[int, int]:
    """The center that is swept, and the number of positions along each side."""
    page, t = findings.page, findings.page.t
    largest = max(2, min(SIDES[-1], int(limits().max_restarts ** 0.5)))
    sides = [side for side in SIDES if side <= largest] or [largest]
    affordable = min((USUAL_SIZE / run_size(findings.dataset, experiment)) ** 0.5, USUAL_SIDE)
    usual = max((side for side in sides if side <= affordable), default=sides[0])
    side = page.option("positions", Number(2, largest), usual)
    swept = min(page.option("swept", Number(1, limits().max_k), 1), centers)
    with st.container(horizontal=True, wrap=False):
        menu = (t("starts.basins.swept"), range(1, centers + 1))
        bound(st.selectbox, "swept", swept, lambda new: state.change(swept=new), *menu)
        bound(
            st.selectbox,
            "positions",
            side,
            lambda new: state.change(positions=new),
            t("starts.basins.positions"),
            sorted({side, *sides}),
            format_func=lambda n: f"{n} × {n}",
        )
    return swept - 1, side

"""The Starts page's heat map of start methods against algorithms."""

from __future__ import annotations

from math import inf

import streamlit as st

from cmeans.analysis.starts.methods import compare_methods, judge
from cmeans.analysis.starts.success import Gauge, criterion_of, reference_run
from cmeans.data.dataset import Dataset
from cmeans.engine import START_METHODS, STARTS
from cmeans.experiment import Experiment
from cmeans.limits import limits
from cmeans.text import number
from cmeans.ui.export.downloads import csv_button
from cmeans.ui.runtime.mount import mount
from cmeans.ui.runtime.widgets import md
from cmeans.ui.shell import Page
from cmeans.ui.starts.controls import algorithm_pills
from cmeans.ui.starts.findings import Findings
from cmeans.ui.starts.restarting import (
    ask_in_parts,
    count_of,
    data_key,
    fits_all,
    memory_for,
    run_size,
    shareable,
)
from cmeans.view.player.captions import symbol_of
from cmeans.view.starts.excess import margin_text
from cmeans.view.starts.odds import heat_chart, heat_map
from cmeans.view.starts.tables import methods_frame


def methods_map(findings: Findings) -> None:
    t, dataset, own = findings.page.t, findings.dataset, findings.page.experiment
    algorithm_pills(findings, "against")
    rows = _cells(own, findings.algorithms)
    if (swap_run := findings.swap_run) is None:
        st.caption(md(t("starts.methods.waiting")))
        return
    counts = _counts(findings.page, dataset, rows)
    rivals = [reference_run(e, swap_run.centers) for e in rows[0] if criterion_of(e) != "jc"]
    plan = dict.fromkeys(rivals, 1) | counts
    job = ask_in_parts(
        "methods",
        (data_key(dataset, findings.truth), *plan.items()),
        lambda pause_or_stop, kept: compare_methods(
            dataset.X, plan, pause_or_stop, findings.truth, kept
        ),
        sum(count * run_size(dataset, experiment) for experiment, count in plan.items()),
        memory_for(dataset, plan),
    )
    with st.container():
        findings.parts.show(job)
    if (found := job.value) is None:
        return
    judged = judge(found, list(findings.bests.items()), findings.success, dataset.n)
    scores = {experiment: judged[experiment] for experiment in counts if experiment in judged}
    best_of = {symbol_of(e.algorithm): score.target.best for e, score in scores.items()}
    bests = [f"{symbol} = {number(v, 6) if v < inf else '—'}" for symbol, v in best_of.items()]
    done = sorted({s.rate.count for e, s in scores.items() if e.start_method.is_random})
    starts = "–".join(f"{count:,}" for count in dict.fromkeys(done[:1] + done[-1:])) or "0"
    margin = margin_text((Gauge(e.algorithm, dataset.n) for e in rows[0]), t)
    rule = t(f"starts.rule.{findings.success}", symbol=" / ".join(best_of), margin=margin)
    sizes = {e.start_size for e in rows[0]}
    own_size = [t(f"settings.algorithm.{e.algorithm}") for e in rows[0] if e.start_size != e.k]
    key = "starts.methods.caption" if len(sizes) == 1 else "starts.methods.caption_sizes"
    caption = [rule, t(key, starts=starts, bests=bests, algorithms=own_size)]
    st.caption(md(t("common.space").join(caption)))
    st.html(heat_map(rows, scores, dataset.n, t))
    mount(heat_chart(rows, scores, t), "cm-unseen-heat")  # for the Export menu
    csv_button(t("starts.csv.methods"), "methods", lambda: methods_frame(scores, t))


def _cells(own: Experiment, algorithms: list[str]) -> list[list[Experiment]]:
    """The random methods, the fixed ones, and last the start that the user gave."""
    inits = sorted(STARTS, key=lambda name: not START_METHODS[name].is_random)
    given = [] if isinstance(own.init, str) else [own.init]
    return [
        [shareable(own.using(name).restarted_with(init=init, run=0)) for name in algorithms]
        for init in (*inits, *given)
        if init in STARTS or fits_all(own, algorithms)
    ]


def _counts(page: Page, dataset: Dataset, rows: list[list[Experiment]]) -> dict[Experiment, int]:
    """A fixed start runs once. The whole map stays within the limit on restarts."""
    cells = [experiment for row in rows for experiment in row]
    fixed = sum(not experiment.start_method.is_random for experiment in cells)
    most = max(1, (limits().max_restarts - fixed) // (len(cells) - fixed))
    return {
        e: min(count_of(page, dataset, e), most) if e.start_method.is_random else 1 for e in cells
    }

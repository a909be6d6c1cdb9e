"""The Starts page's table of each start, with the algorithms side by side."""

from __future__ import annotations

from collections.abc import Sequence

import streamlit as st

from cmeans.analysis.starts.lineup import Lineup, line_up
from cmeans.experiment import Experiment
from cmeans.ui.export.menu import Offer
from cmeans.ui.export.reports import starts_report_offer
from cmeans.ui.runs import memory_of
from cmeans.ui.runtime.jobs import Job
from cmeans.ui.runtime.mount import mount
from cmeans.ui.starts.controls import algorithm_pills, count_field, table_button
from cmeans.ui.starts.findings import Findings
from cmeans.ui.starts.restarting import ask_in_parts, memory_for, run_size
from cmeans.view.export.spreadsheets import CSV_BYTES
from cmeans.view.markup import tag
from cmeans.view.report.starts import Study
from cmeans.view.starts.lineup import LineupTable, other_names
from cmeans.view.starts.odds import by_start
from cmeans.view.starts.tables import lineup_frame

REPORT_SIZE = 1_000_000_000  # of the runs that a report makes: about ten seconds
LEAST_REPORTED = 10  # starts, however long they take


def lineup_table(findings: Findings) -> None:
    t, dataset = findings.page.t, findings.dataset
    with st.container(horizontal=True, vertical_alignment="bottom", key="cm-lineup-choices"):
        count_field(findings, "lineup-restarts")
        algorithm_pills(findings, "lineup-against")
    repeated, fixed = findings.rivals
    asked = [_ask("lineup", findings, repeated, findings.count)]
    asked += [_ask("lineup-own", findings, fixed, 1)] if fixed else []
    with st.container():
        findings.parts.show(*asked)
    if (lineup := asked[0].value) is None:
        return
    own = asked[1].value if fixed else None
    table = LineupTable(dataset, lineup, own, findings.bests, t)
    reading = table.reading()
    reading = reading if len(lineup) == findings.count else t("starts.so_far", sentence=reading)
    notes = tag("div", tag("p", table.notes()), *other_names(findings.algorithms, t))
    st.html(tag("div", tag("p", reading), table.table(), notes, class_="cm-lineup-fold"))
    if len(lineup) > 1:
        mount(by_start(lineup, t), "by-start")
    table_button(
        t("starts.csv.lineup"),
        "start-by-start",
        lambda pause: lineup_frame(dataset, lineup, own, t, pause),
        memory_for(dataset, {}) + CSV_BYTES * len(lineup) * (dataset.d + 3 * len(repeated)),
    )


def _ask(
    name: str, findings: Findings, experiments: Sequence[Experiment], count: int
) -> Job[Lineup]:
    dataset = findings.dataset
    return ask_in_parts(
        name,
        (dataset.token, *experiments, count),
        lambda pause_or_stop, kept: line_up(dataset, experiments, count, pause_or_stop, kept),
        count * sum(run_size(dataset, experiment) for experiment in experiments),
        memory_for(dataset, dict.fromkeys(experiments, count)),
    )


def report_offers(findings: Findings | None) -> list[Offer]:
    """The report runs each algorithm anew, from as many of the starts as take some seconds."""
    if findings is None:
        return []
    dataset, (repeated, fixed) = findings.dataset, findings.rivals
    affordable = REPORT_SIZE // sum(run_size(dataset, experiment) for experiment in repeated)
    count = min(len(findings.shown.found.ends), max(affordable, LEAST_REPORTED))
    facts = (count, findings.count, findings.bests)
    study = Study(findings.shown, findings.success, repeated, fixed, *facts)
    needs = memory_for(dataset, dict.fromkeys(repeated, count))
    return [starts_report_offer(findings.page, dataset, study, needs + memory_of(dataset))]

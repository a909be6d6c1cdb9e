"""The report of two or three runs side by side."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from cmeans.analysis.ranking import Ranking, winners
from cmeans.text import joined
from cmeans.view.compare.conclusion import LETTERS
from cmeans.view.compare.endings import endings
from cmeans.view.export.album import Album
from cmeans.view.export.progress import Progress, pausing
from cmeans.view.export.python_code import runs_code
from cmeans.view.player.captions import criterion_symbol, stop_sentence
from cmeans.view.player.spec import ShownRun
from cmeans.view.report import ending, pictures, setup
from cmeans.view.report.paper import Paper
from cmeans.view.report.reproduce import reproduce_section
from cmeans.view.report.setup import Context


def compare_report(context: Context, runs: Sequence[ShownRun], progress: Progress) -> Album:
    t, dataset = context.t, context.dataset
    histories = [run.history for run in runs]
    names = list(dict.fromkeys(t(f"settings.algorithm.{one.algorithm}") for one in histories))
    title = t("report.title.compare", count=len(names), names=joined(names), data=context.data_name)
    paper = Paper(title, t)
    setup.data_section(paper, context)
    setup.methods_section(paper, dataset, histories)
    paper.table(t("report.settings"), setup.facts_table([_settings(context, run) for run in runs]))

    paper.section(t("result.title"))
    spec = pictures.played(context, runs, pausing(progress, 0.1))
    if headline := spec["headline"]:
        paper.say(headline["lead"], headline["rest"] or "", style="cm-lead-in")
    stops = (
        t("report.whose", run=letter) + stop_sentence(history, t)
        for letter, history in zip(LETTERS, histories, strict=False)
    )
    note = t("common.space").join([*stops, t("starts.lineup.iterations")])
    paper.table(t("report.endings"), endings(dataset, runs, t, why=False), note=note)
    paper.figure(t("common.space").join([t("report.ends"), *spec["notes"]]), pictures.panels(spec))
    ranking = Ranking.of(histories)
    symbol = criterion_symbol(ranking.criterion)
    paper.figure(t("report.curves", symbol=symbol), pictures.curve(spec))

    # A run that leaves all samples as noise has no clusters to describe.
    winner = max(winners(histories, dataset.classes), key=lambda place: histories[place].k > 0)
    letter, best = LETTERS[winner], runs[winner]
    paper.section(t("report.clusters"))
    for place, run in enumerate(runs):
        twin = next(i for i, other in enumerate(runs) if _end_alike(run, other))
        if twin < place and run is not best:
            paper.say(t("report.same_end", run=LETTERS[place], other=LETTERS[twin]))
            continue
        if not run.history.k:
            paper.say(t("compare.all_noise", run=LETTERS[place]))
            continue
        paper.use_colors(run.colors)
        made = ending.pieces_of(dataset, run, t, pausing(progress, 0.4 + 0.2 * place))
        ending.titled_tables(paper, made.centers, LETTERS[place])
        ending.titled_tables(paper, made.confusion, LETTERS[place])
        if run is best:
            of_best = made
    if best.history.k:
        paper.use_colors(best.colors)
        ending.profiles_section(paper, of_best, best.history[-1].sizes.tolist(), letter)
    reproduce_section(paper, context, runs_code([run.experiment for run in runs], dataset, t))
    return paper.album()


def _end_alike(one: ShownRun, other: ShownRun) -> bool:
    """In the same clusters, numbered alike, and at the same J_c."""
    first, second = one.history, other.history
    return np.array_equal(first.labels, second.labels) and math.isclose(first.jc, second.jc)


def _settings(context: Context, run: ShownRun) -> tuple[str, str]:
    t, experiment = context.t, run.experiment
    facts = setup.start_facts(experiment, context.dataset.n, t)
    said = [t("report.setting", name=name, value=value) for name, value in facts]
    said += [setup.stage_fact(stage, t)[1] for stage in experiment.stages]
    return run.label, t("report.semicolon").join(said)

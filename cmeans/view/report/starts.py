"""The report of many starts: the algorithms side by side, the outcomes, and the best run."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cmeans.analysis.starts.lineup import Lineup, line_up
from cmeans.analysis.starts.outcomes import ShownOutcomes
from cmeans.experiment import Experiment
from cmeans.text import Words, joined
from cmeans.view.compare.conclusion import LETTERS
from cmeans.view.export.album import Album
from cmeans.view.export.progress import Progress, pausing
from cmeans.view.export.python_code import starts_code
from cmeans.view.gallery import gallery
from cmeans.view.player.captions import symbol_of
from cmeans.view.player.spec import ShownRun
from cmeans.view.report import ending, pictures, setup
from cmeans.view.report.paper import Paper
from cmeans.view.report.reproduce import reproduce_section
from cmeans.view.report.setup import Context
from cmeans.view.starts import headline, outcomes
from cmeans.view.starts.lineup import LineupTable
from cmeans.view.starts.odds import by_start, distribution

ABREAST = 3  # the most algorithms in one table
COLUMNS_WIDTH = 84  # the digits across a page that are left for their columns


@dataclass(frozen=True)
class Study:
    """What the page has found, and what the report is to run."""

    shown: ShownOutcomes
    success: str
    repeated: Sequence[Experiment]  # each algorithm, from the first of the random starts
    fixed: Sequence[Experiment]  # each from the user's fixed start, if there is one
    count: int  # of the starts to run each from
    asked: int  # the page's number of starts
    bests: Mapping[str, float]


def starts_report(context: Context, study: Study, progress: Progress) -> Album:
    t, dataset = context.t, context.dataset
    lineup = _lined_up(context, study.repeated, study.count, progress)
    own = _lined_up(context, study.fixed, 1, lambda _: progress(0.6)) if study.fixed else None
    table = LineupTable(dataset, lineup, own, study.bests, t)
    start, best = _telling_start(lineup)
    pause = pausing(progress, 0.7)
    tried = [one.experiment.restarted_with(run=start) for one in lineup.entrants]
    runs = [ShownRun(one, one.record(dataset, pause)) for one in tried]

    names = joined([t(f"settings.algorithm.{one.algorithm}") for one in study.repeated])
    title = t("report.title.starts", names=names, data=context.data_name, count=len(lineup))
    paper = Paper(title, t)
    setup.data_section(paper, context)
    setup.methods_section(paper, dataset, [run.history for run in runs])
    facts = setup.start_facts(lineup.leader, dataset.n, t)
    facts.append((t("starts.count"), f"{len(lineup):,}"))
    facts += [setup.stage_fact(one.stages[0], t) for one in study.repeated]
    paper.table(t("report.settings"), setup.facts_table(facts))
    _table_section(paper, table, study)
    _outcomes_section(paper, context, study)
    _best_section(paper, context, runs, best, progress)
    code = starts_code(context.experiment, study.repeated, len(lineup), dataset, t)
    reproduce_section(paper, context, code)
    return paper.album()


def _lined_up(
    context: Context, experiments: Sequence[Experiment], count: int, progress: Progress
) -> Lineup:
    share = 0.0

    def pause() -> bool:
        return pausing(progress, 0.6 * share)()

    for lineup, share in line_up(context.dataset, experiments, count, pause):  # noqa: B007
        pass
    return lineup


def _telling_start(lineup: Lineup) -> tuple[int, int]:
    """A start from which the lowest value is reached, and the entrant that reaches it.

    Of several, it is the one on which the algorithms differ most.
    """
    ends = [one.ends for one in lineup.alike]
    values = np.array([np.where(one.comparable, one.criterion, np.inf) for one in ends])
    is_lowest = values <= lineup.alike[0].gauge.ceiling(values.min())
    worst = np.max([one.criterion for one in ends], axis=0)
    # Single precision levels the differences that are only rounding.
    shares = worst / (np.abs(worst).max() or 1)
    start = int(np.where(is_lowest.any(axis=0), shares, -np.inf).astype("f").argmax())
    return start, lineup.entrants.index(lineup.alike[is_lowest[:, start].argmax()])


def _table_section(paper: Paper, table: LineupTable, study: Study) -> None:
    t, lineup = paper.t, table.lineup
    paper.section(t("report.lineup"))
    fewer = t("report.fewer_starts", count=len(lineup), asked=study.asked)
    paper.say(fewer * (len(lineup) < study.asked), table.reading())
    places = range(len(lineup.entrants))
    abreast = min(max(COLUMNS_WIDTH // table.width, 1), ABREAST)
    groups = np.array_split(places, -(-len(places) // abreast))
    parts = (table.table(group.tolist()) for group in groups)
    paper.table(t("report.lineup_table"), *parts, note=table.notes())
    if len(lineup) > 1:
        chart = by_start(lineup, t)
        symbol = symbol_of(lineup.alike[0].experiment.algorithm)
        paper.figure(t("report.by_start", symbol=symbol), {"spec": chart, "width": pictures.WIDE})


def _outcomes_section(paper: Paper, context: Context, study: Study) -> None:
    t, dataset, shown, own = (
        context.t,
        context.dataset,
        study.shown,
        context.experiment.restarted_with(),
    )
    symbol, ends = symbol_of(own.algorithm), shown.found.ends
    algorithm = t(f"settings.algorithm.{own.algorithm}")
    paper.section(t("report.outcomes", algorithm=algorithm))
    reading = headline.reading(ends, shown.target, study.success, own, t)
    method = headline.method(own, dataset.n, len(ends), study.success, t)
    paper.say(method, reading, style="cm-lead-in")
    cards = outcomes.cards(dataset, shown, symbol, t)
    drawn = gallery(context.projection, cards, label=t("starts.gallery"), photo=dataset.photo)
    notes = outcomes.remarks(
        shown, symbol, outcomes.picture_notes(dataset, context.projection, t), t
    )
    caption = t("common.space").join([t("report.gallery"), *notes])
    paper.figure(caption, {"spec": drawn, "width": pictures.WIDE})
    if len(ends) > headline.FEW:
        chart = distribution(shown, symbol, t)
        paper.figure(t("report.histogram", symbol=symbol), {"spec": chart, "width": pictures.WIDE})


def _name(run: ShownRun, t: Words) -> str:
    return t(f"settings.algorithm.{run.history.algorithm}")


def _best_section(
    paper: Paper, context: Context, runs: Sequence[ShownRun], best: int, progress: Progress
) -> None:
    t, run, pause = context.t, runs[best], pausing(progress, 0.8)
    number = run.experiment.run + 1
    paper.section(t("report.best"))
    key = "report.best_is" if run.history.k == run.experiment.k else "report.no_best"
    key = "starts.all_collapsed" if run.history.stages[-1].collapsed else key
    said = t(key, symbol=symbol_of(run.history.algorithm), algorithm=_name(run, t), start=number)
    paper.say(said, style="cm-lead-in")
    spec = pictures.played(context, [run], pause)
    caption = t("common.space").join([t("report.before_after"), *context.picture_notes])
    paper.figure(caption, pictures.panels(spec))
    if len(runs) > 1:
        few = runs[: len(LETTERS)] if best < len(LETTERS) else [*runs[: len(LETTERS) - 1], run]
        together = [replace(one, label=_name(one, t)) for one in few]
        spec = pictures.played(context, together, pause)
    paper.figure(t("report.start_curves", start=number), pictures.curve(spec))
    made = ending.pieces_of(context.dataset, run, t, pausing(progress, 0.9))
    ending.titled_tables(paper, made.centers)
    ending.titled_tables(paper, made.confusion)
    ending.profiles_section(paper, made, run.history[-1].sizes.tolist())

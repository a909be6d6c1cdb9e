"""A run's steps on paper: a table of their captions, and on small data the whole worksheet."""

from __future__ import annotations

from cmeans.analysis.pausing import PauseOrStop
from cmeans.data.dataset import Dataset
from cmeans.view.markup import Html, table, tag
from cmeans.view.player.captions import Narrator
from cmeans.view.player.spec import ShownRun
from cmeans.view.report.columns import fitted, inside
from cmeans.view.report.paper import Paper
from cmeans.view.worksheet import Formulas, Sheet, arithmetic
from cmeans.view.worksheet.sheet import ALL_ROWS_UP_TO
from cmeans.view.worksheet.typeset import formula

FIRST_STEPS, LAST_STEPS = 20, 5  # that the table lists of a long run
MOST_WORKED = 40  # steps


def steps_section(paper: Paper, dataset: Dataset, run: ShownRun, pause: PauseOrStop) -> None:
    narrator = Narrator(run.history, dataset, paper.t, run.experiment.start_name)
    if dataset.n <= ALL_ROWS_UP_TO:
        paper.section(paper.t("report.worksheet"))
        _worksheet(paper, narrator, pause)
    else:
        paper.section(paper.t("report.steps"))
        _captions(paper, narrator, pause)


def _captions(paper: Paper, narrator: Narrator, pause: PauseOrStop) -> None:
    t, steps = paper.t, range(len(narrator.history))
    listed = sorted({*steps[:FIRST_STEPS], *steps[-LAST_STEPS:]})
    notes = [t("report.no_worksheet", most=ALL_ROWS_UP_TO, n=narrator.dataset.n)]
    rows: list[list[object]] = []
    for step in narrator.history.walk(listed):
        pause()
        before = max(step.index - 1, 0)
        said = tag("b", narrator.title(step)), " · ", narrator.sentence(step, before)
        score = narrator.score(step, step.index)
        rows.append([f"{step.index:,}", tag("div", *said, class_="cm-words"), score])
    if len(listed) < len(steps):
        rows.insert(FIRST_STEPS, ["…", "", ""])
        notes.insert(0, t("report.some_steps", count=len(steps) - len(listed)))
    header = [t("downloads.step"), tag("div", t("report.happened"), class_="cm-words"), ""]
    whole = tag("div", table(header, rows), class_="cm-steps")
    paper.table(t("report.steps_table"), whole, note=t("common.space").join(notes))


def _worksheet(paper: Paper, narrator: Narrator, pause: PauseOrStop) -> None:
    t, dataset, history = paper.t, narrator.dataset, narrator.history
    paper.say(
        t("report.worked", samples=ALL_ROWS_UP_TO, steps=MOST_WORKED),
        t("worksheet.scaled") * (dataset.scale != "none"),
        style="cm-lead-in",
    )
    for index in range(min(len(history), MOST_WORKED)):
        pause()
        sheet, before = Sheet.at(dataset, history, index, t), max(index - 1, 0)
        title = t("report.step", number=index, title=narrator.title(sheet.step))
        blocks = [tag("h3", title), tag("p", narrator.sentence(sheet.step, before))]
        blocks += map(_printed, arithmetic(sheet))
        paper.add(tag("section", *blocks, class_="cm-step"))
    if len(history) > MOST_WORKED:
        paper.say(t("report.more_worked", count=len(history) - MOST_WORKED))


def _printed(block: Html | Formulas) -> Html:
    if isinstance(block, Formulas):
        return tag("div", *(tag("p", formula(line)) for line in block), class_="cm-formulas")
    if "<table" not in block or (parts := fitted(block)) == [block]:
        return block
    return Html(tag("p", inside(block, "p")[0]) + "".join(parts))

"""The end of one run, as a report's tables and cards."""

from __future__ import annotations

import html

import numpy as np

from cmeans.analysis.pausing import PauseOrStop
from cmeans.analysis.profiles import largest, profile
from cmeans.data.dataset import Dataset
from cmeans.text import Words
from cmeans.view.markup import Html, table, tag
from cmeans.view.player.spec import ShownRun
from cmeans.view.report.columns import inside, is_narrow
from cmeans.view.report.paper import Paper
from cmeans.view.result.pieces import Pieces, pieces

MOST_CARDS = 12
MOST_ABREAST = 6  # so few clusters become the columns of a table that is too wide
MOST_CELLS = 600  # of a table with a row for each cluster


def pieces_of(dataset: Dataset, run: ShownRun, t: Words, pause: PauseOrStop) -> Pieces:
    history = run.history
    found = profile(dataset, history.labels, history.centers, pause)
    return pieces(dataset, history, t, run.names, found)


def scores_table(paper: Paper, made: Pieces) -> None:
    """On paper nothing unfolds, so each score has its meaning beside it."""
    t, rows = paper.t, []
    for score in inside(made.figures + made.more_scores, "details"):
        name, value, meaning = (inside(score, part)[0] for part in ("small", "b", "p"))
        rows.append([name, tag("b", value), tag("div", meaning, class_="cm-words cm-note")])
    header = [
        t("report.score"),
        t("report.value"),
        tag("div", t("report.meaning"), class_="cm-words"),
    ]
    paper.table(t("report.scores"), tag("div", table(header, rows), class_="cm-scores"))


def titled_tables(paper: Paper, sections: Html, whose: str = "") -> None:
    """Number each of Result's tables. One that would fill pages is cut to its first columns."""
    t = paper.t
    for section in inside(sections, "section"):
        title = Html(inside(section, "b")[0])
        head, *rows = (inside(row, "t[hd]") for row in inside(section, "tr"))
        kept = max(MOST_CELLS // len(rows), 3)
        notes = [t("report.some_columns")] * (kept < len(head) or "<small>" in section)
        notes += [html.unescape(said) for said in inside(section, "p")]
        caption = tag("span", t("report.whose", run=whose) if whose else "", title)
        shown = table(head[:kept], (row[:kept] for row in rows))
        if not is_narrow(shown) and len(rows) <= MOST_ABREAST:
            head, *turned = map(list, zip(*(row[:kept] for row in (head, *rows)), strict=True))
            shown = table(head, turned)
        paper.table(caption, shown, note=t("common.space").join(notes))


def profiles_section(paper: Paper, made: Pieces, sizes: list[int], whose: str = "") -> None:
    t = paper.t
    if not made.cards:
        return
    chosen = largest(np.array([card.size for card in made.cards]), MOST_CARDS)
    paper.section(t("report.profiles"))
    paper.say(t("report.profiles_of", run=whose) * bool(whose), style="cm-lead-in")
    if len(chosen) < len(sizes):
        paper.say(t("report.some_cards", most=MOST_CARDS, k=len(sizes)), style="cm-lead-in")
    paper.add(tag("div", made.key, class_="cm-lead-in"))
    for j in chosen:
        # A word processor lays out no boxes, and would run their words together.
        paper.add(Html(made.cards[j].whole.replace("</span><span>", "</span>\n<span>")))
    titled_tables(paper, made.mixes)

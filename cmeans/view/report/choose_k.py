"""The report on how many clusters there are: the measures, their table and the suggestion."""

from __future__ import annotations

from cmeans.analysis.choose_k.curves import MEASURES, Curves
from cmeans.analysis.choose_k.suggestion import Suggestion
from cmeans.view.choose_k.curves import measure_chart, scores_table
from cmeans.view.choose_k.labels import sample_note
from cmeans.view.choose_k.suggestion import suggestion_box
from cmeans.view.export.album import Album
from cmeans.view.export.python_code import choose_k_code
from cmeans.view.figures import literal
from cmeans.view.markup import table, tag
from cmeans.view.report import setup
from cmeans.view.report.columns import inside
from cmeans.view.report.paper import Paper
from cmeans.view.report.pictures import WIDE
from cmeans.view.report.reproduce import reproduce_section
from cmeans.view.report.setup import Context
from cmeans.view.specs.export import SubjectSpec


def choose_k_report(context: Context, curves: Curves, suggestion: Suggestion) -> Album:
    t, dataset = context.t, context.dataset
    paper = Paper(t("report.title.choose_k", data=context.data_name), t)
    setup.data_section(paper, context)

    paper.section(t("report.suggestion"))
    box = suggestion_box(suggestion, curves, t)
    why, rule = inside(box, "p")
    paper.add(tag("p", tag("b", inside(box, "h2")[0])), tag("p", why))
    paper.say(t("report.unfinished_k") * (curves.progress < 1))
    measures = [name for name in MEASURES if curves.scores.get(name)]
    header = [t("report.measure"), t("report.its_choice"), _words(t("report.how_to_read"))]
    rows = (
        [
            t(f"choose_k.name.{name}"),
            suggestion.choices.get(name) or "—",
            _words(_read(context, curves, name)),
        ]
        for name in measures
    )
    paper.table(t("report.choices", top=curves.top), table(header, rows))
    paper.add(tag("p", rule, class_="cm-note"))

    paper.section(t("report.measures"))
    for first in range(0, len(measures), 2):
        pair = measures[first : first + 2]
        names = [t(f"choose_k.name.{name}") for name in pair]
        caption = t("report.measure_charts", count=len(pair), left=names[0], right=names[-1])
        caption += t("common.space") + t("report.ring") if not first else ""
        paper.figure(caption, *(_chart(curves, name, suggestion, context) for name in pair))
    if measures:
        paper.table(t("report.k_table"), scores_table(curves, suggestion, t))
    reproduce_section(paper, context, choose_k_code(context.experiment, dataset, curves.top, t))
    return paper.album()


def _words(text: str) -> object:
    return tag("div", text, class_="cm-words")


def _read(context: Context, curves: Curves, name: str) -> str:
    t, n = context.t, context.dataset.n
    note = sample_note(curves.sampled.get(name, n), n, t)
    return t("common.space").join(filter(None, [t(f"choose_k.read.{name}"), note]))


def _chart(curves: Curves, name: str, suggestion: Suggestion, context: Context) -> SubjectSpec:
    chart = measure_chart(curves, name, suggestion, context.t, height=230)
    title = {"text": literal(chart["label"]), "standoff": 6}
    chart["layout"]["yaxis"].setdefault("title", title)
    return {"spec": chart, "width": WIDE // 2}

"""The report of one run."""

from __future__ import annotations

from cmeans.analysis.starts.beginnings import Placement
from cmeans.view.export.album import Album
from cmeans.view.export.progress import Progress, pausing
from cmeans.view.export.python_code import python_code
from cmeans.view.player.captions import settings_used, stop_sentence, symbol_of
from cmeans.view.player.spec import USUAL_VIEW, ShownRun
from cmeans.view.report import ending, pictures, setup
from cmeans.view.report.paper import Paper
from cmeans.view.report.reproduce import reproduce_section
from cmeans.view.report.setup import Context
from cmeans.view.report.steps import steps_section
from cmeans.view.starts.beginnings import start_text, start_title


def run_report(context: Context, run: ShownRun, progress: Progress, verdict: str = "") -> Album:
    dataset, experiment, history = context.dataset, run.experiment, run.history
    t = context.t.about(experiment.algorithm)
    names = " → ".join(t(f"settings.algorithm.{stage.algorithm}") for stage in experiment.stages)
    paper = Paper(t("report.title.run", algorithm=names, data=context.data_name), t)
    setup.data_section(paper, context)
    setup.methods_section(paper, dataset, [history])
    facts = setup.start_facts(experiment, dataset.n, t)
    if experiment.row.has_start:
        start = Placement.of(dataset.X, experiment, history)
        facts.append((start_title([start], t), start_text(start, dataset)))
    facts += [setup.stage_fact(stage, t) for stage in experiment.stages]
    paper.table(t("report.settings"), setup.facts_table(facts))

    paper.section(t("result.title"))
    paper.say(stop_sentence(history, t), *settings_used(history.stages[-1], t), style="cm-lead-in")
    paper.say(verdict)
    spec = pictures.played(context, [run], pausing(progress, 0.1))
    caption = t("common.space").join([t("report.before_after"), *context.picture_notes])
    paper.figure(caption, pictures.panels(spec))
    if "report.aside" in t:  # a chart that has no room beside two panels
        paper.figure(t("report.aside"), pictures.panels({**spec, "view": list(USUAL_VIEW)}))
    paper.figure(t("report.curve", symbol=symbol_of(history.algorithm)), pictures.curve(spec))
    paper.use_colors(run.colors)
    made = ending.pieces_of(dataset, run, t, pausing(progress, 0.5))
    ending.scores_table(paper, made)
    ending.titled_tables(paper, made.centers)
    ending.titled_tables(paper, made.covariances)
    paper.add(made.savings)
    ending.titled_tables(paper, made.confusion)
    ending.profiles_section(paper, made, history[-1].sizes.tolist())
    steps_section(paper, dataset, run, pausing(progress, 0.9))
    reproduce_section(paper, context, python_code(experiment, dataset, t))
    return paper.album()

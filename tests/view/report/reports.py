"""Reports made without a browser, with blank pictures, and read back."""

import io
from html.parser import HTMLParser

from PIL import Image

from cmeans.analysis.choose_k.curves import curves_of
from cmeans.analysis.choose_k.suggestion import suggest
from cmeans.analysis.starts.outcomes import find_outcomes, outcomes_to_show
from cmeans.analysis.starts.success import criterion_of
from cmeans.experiment import Query, from_query
from cmeans.text import words
from cmeans.view.compare.comparison import compared
from cmeans.view.player.spec import ShownRun
from cmeans.view.projection import project
from cmeans.view.report.choose_k import choose_k_report
from cmeans.view.report.compare import compare_report
from cmeans.view.report.run import run_report
from cmeans.view.report.setup import Context
from cmeans.view.report.starts import Study, starts_report

LINK = "http://localhost/?v=1&data=iris"


def about(lang="en", dataset=None, link=LINK, file_name="", **query):
    experiment = from_query(Query({name: str(value) for name, value in query.items()}))
    dataset = dataset or experiment.source.load()
    return Context(dataset, experiment, project(dataset), words(lang), link, file_name)


def of_run(context, names=(), progress=bool):
    history = context.experiment.record(context.dataset)
    return packed(run_report(context, ShownRun(context.experiment, history, names=names), progress))


def of_compare(context, *algorithms):
    experiments = [context.experiment.using(name) for name in algorithms]
    histories = [experiment.record(context.dataset) for experiment in experiments]
    return packed(compare_report(context, compared(experiments, histories, context.t), bool))


def of_starts(context, count, *algorithms, reported=None, progress=bool):
    own = context.experiment
    is_fixed = not own.start_method.is_random
    run = own.restarted_with(init="random") if is_fixed else own
    *_, (found, _) = find_outcomes(context.dataset, run, count)
    shown = outcomes_to_show(found, run, {})
    repeated = [run.using(name) for name in algorithms]
    fixed = [own.using(name) for name in algorithms if is_fixed]
    bests = {criterion_of(own): shown.target.best}
    study = Study(shown, "near", repeated, fixed, reported or count, count, bests)
    return packed(starts_report(context, study, progress))


def of_choose_k(context, top):
    curves = curves_of(context.dataset, top)
    return packed(choose_k_report(context, curves, suggest(curves)))


def packed(album):
    def blank(subject):
        size = subject["width"], subject.get("height") or subject["spec"].get("height", 300)
        Image.new("L", size, 235).save(file := io.BytesIO(), "PNG")
        return file.getvalue()

    return Read(album.pack([*map(blank, album.subjects)], bool).decode())


class Read(HTMLParser):
    """The page's elements, its text, each table's rows of cells, and its program."""

    def __init__(self, html):
        super().__init__()
        self.html, self.elements, self.tables, self.text, self.code = html, [], [], "", ""
        self._open = []
        self.feed(html)

    def handle_starttag(self, name, attributes):
        self.elements.append((name, dict(attributes)))
        self._open += [name] * (name not in ("meta", "link", "img", "br"))
        if name == "table":
            self.tables.append([])
        elif name == "tr":
            self.tables[-1].append([])
        elif name in ("th", "td"):
            self.tables[-1][-1].append("")

    def handle_endtag(self, name):
        assert self._open.pop() == name

    def handle_data(self, data):
        self.text += data * ("style" not in self._open)
        self.code += data * ("pre" in self._open)
        if {"th", "td"} & {*self._open}:
            self.tables[-1][-1][-1] += data

    def table(self, title):
        """The first whose heading has that cell."""
        return next(rows for rows in self.tables if title in rows[0])

"""What every report begins with: the data, and the methods with their settings."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cmeans.data.dataset import Dataset
from cmeans.data.examples import EXAMPLES, Source
from cmeans.engine import ALGORITHMS, History
from cmeans.experiment import Experiment, PlannedStage
from cmeans.text import Words, number
from cmeans.view.markup import Html, tag
from cmeans.view.projection import Projection
from cmeans.view.report.paper import Paper
from cmeans.view.starts.lineup import other_names
from cmeans.view.worksheet import Sheet, code_lines
from cmeans.view.worksheet.typeset import with_formulas

MOST_NAMED = 20  # features or classes
Facts = list[tuple[str, object]]


@dataclass(frozen=True)
class Context:
    """What a report is about, apart from its runs."""

    dataset: Dataset
    experiment: Experiment  # the page's, which names the data
    projection: Projection
    t: Words
    link: str | None  # None if the settings are too long for one
    file_name: str = ""  # of an upload
    is_local: bool = False  # whether the link opens on this computer only
    camera: tuple[float, ...] | None = None  # of a 3D picture that the user has turned

    @property
    def source(self) -> Source:
        return self.experiment.source

    @property
    def data_name(self) -> str:
        if self.source.name == "points":
            return self.t("report.own_points")
        return self.file_name or self.t(f"data.name.{self.source.name}")

    @property
    def picture_notes(self) -> list[str]:
        return [self.t.show(note) for note in self.projection.notes]


def facts_table(facts: Facts) -> Html:
    rows = (
        tag("tr", tag("th", name, scope="row", align="left"), tag("td", value, class_="cm-words"))
        for name, value in facts
    )
    return tag("div", tag("table", tag("tbody", *rows)), class_="cm-table cm-facts")


def data_section(paper: Paper, context: Context) -> None:
    t, dataset, source = context.t, context.dataset, context.source
    facts: Facts = [
        (t("settings.data"), context.data_name),
        (t("settings.knob.n"), f"{dataset.n:,}"),
        (t("report.features", count=dataset.d), _named(dataset.features, t)),
    ]
    if dataset.classes is not None:
        sizes = np.bincount(dataset.classes + 1, minlength=len(dataset.class_names) + 1)[1:]
        pairs = zip(dataset.class_names, sizes.tolist(), strict=True)
        classes = [t("report.class_size", name=name, size=size) for name, size in pairs]
        facts.append((t("report.classes", count=len(classes)), _named(classes, t)))
    knobs = EXAMPLES[source.name].knobs
    if "spread" in knobs and not source.gaussians:
        facts.append((t("settings.knob.spread"), number(source.spread)))
    if source.outliers:
        facts.append((t("settings.knob.outliers"), source.outliers))
    if "data_seed" in knobs:
        facts.append((t("report.data_seed"), source.data_seed))
    scale = t(f"scaling.name.{dataset.scale}"), t(f"scaling.units.{dataset.scale}")
    with_units = t("report.scale", name=scale[0], units=scale[1])
    facts.append(
        (t("settings.scale"), with_units if context.experiment.row.has_centers else scale[0])
    )
    paper.section(t("settings.data"))
    paper.table(t("report.data_table"), facts_table(facts))
    paper.say(*map(t.show, [*dataset.notes, *dataset.sample_note]))


def _named(names: Sequence[str], t: Words) -> str:
    first, rest = t.show(list(names[:MOST_NAMED])), len(names) - MOST_NAMED
    return t("report.and_more", names=first, count=rest) if rest > 0 else first


def methods_section(paper: Paper, dataset: Dataset, histories: Sequence[History]) -> None:
    """Each algorithm of these runs, with its other names and its pseudocode."""
    t = paper.t
    paper.section(t("report.methods"))
    firsts = {s.algorithm: (one, s.first_step) for one in histories for s in one.stages}
    paper.say(t("player.glossary.J_c") * any(ALGORITHMS[name].has_centers for name in firsts))
    for name, (history, step) in firsts.items():
        lines = code_lines(Sheet.at(dataset, history, step, t))
        code = tag("ol", *(tag("li", with_formulas(line)) for line, _ in lines))
        paper.add(tag("div", *other_names([name], t), code, class_="cm-together"))


def start_facts(experiment: Experiment, n: int, t: Words) -> Facts:
    facts: Facts = [(t("settings.k"), experiment.k)] * experiment.row.has_k
    if experiment.row.has_start:
        facts.append((t("settings.start_label"), t(f"settings.start.{experiment.start_name}")))
    if experiment.seed_matters(n):
        facts.append((t("settings.seed"), experiment.seed))
        facts += [(t("settings.run"), experiment.run)] * bool(experiment.run)
    return facts


def stage_fact(stage: PlannedStage, t: Words) -> tuple[str, str]:
    """An algorithm, and those of its settings that are in force."""
    said = []
    for name, value in stage.pairs:
        if value is not None and not isinstance(value, bool):
            shown = t(f"settings.choice.{name}.{value}") if isinstance(value, str) else value
            said.append(t("report.setting", name=t(f"settings.setting.{name}"), value=shown))
    said = said or [t(f"settings.unset.{name}") for name, _ in stage.pairs[:1]]
    return t(f"settings.algorithm.{stage.algorithm}"), t("report.semicolon").join(said)

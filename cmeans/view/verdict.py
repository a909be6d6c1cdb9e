"""A verdict in words, and the run behind its button."""

from __future__ import annotations

from dataclasses import dataclass

from cmeans.analysis.best import BEST_ALGORITHM, BEST_START
from cmeans.analysis.scores import purity
from cmeans.analysis.verdict import MILD, Verdict
from cmeans.data.dataset import Dataset
from cmeans.engine import History
from cmeans.experiment import Experiment, PlannedStage
from cmeans.experiment.model import MAX_STAGES
from cmeans.text import Words, apart, number, percent
from cmeans.view.specs.player import VerdictSpec

CLASSES_FOUND = 0.85  # the least purity at which clusters still count as the known classes


@dataclass(frozen=True)
class Cure:
    label: str
    experiment: Experiment
    step: int = 0  # where it begins to play


def told(found: Verdict, dataset: Dataset, t: Words) -> VerdictSpec:
    facts = dict(found.facts)
    if "sample" in facts:
        facts["sample"] = dataset.name(facts["sample"])
    if "excess" in facts:
        facts["excess"] = f"{number(100 * facts['excess'], 2)}%"
        facts["jc"], facts["best"] = apart(facts["jc"], facts["best"])
    if "m" in facts:
        facts["m"] = number(facts["m"], 12)
    sentences = [t(f"verdict.{found.kind}", **facts)]
    if found.rank == "level":
        sentences.insert(0, t("verdict.rank.level"))
    elif found.rank and "excess" in facts:
        sentences.insert(0, t(f"verdict.rank.{found.rank}", **facts))
    text = t("common.space").join(sentences)
    return {"kind": _style(found), "text": text, "center": found.center}


def classes_missed(
    spec: VerdictSpec, dataset: Dataset, history: History, t: Words
) -> VerdictSpec | None:
    """What is said instead of good news of J_c, where the clusters are not the known classes."""
    is_good = spec["kind"] in ("best", "near")
    if not is_good or dataset.classes is None or history.k != len(dataset.class_names):
        return None
    if (accuracy := purity(history.labels, dataset.classes)) >= CLASSES_FOUND:
        return None
    return {"kind": "note", "text": t("verdict.not_classes", accuracy=percent(accuracy, 0))}


def _style(found: Verdict) -> str:
    """Good news is "best" or "near", and "note" is neither good nor bad. The rest are warnings."""
    if found.rank in ("level", "near"):
        return "near"
    if not found.rank and found.kind in (*MILD, "searching"):
        return "note"
    return "best" if found.kind == "better" else found.kind


def cure_of(found: Verdict, experiment: Experiment, history: History, t: Words) -> Cure | None:
    if (again := found.instead) is not None:
        step = max(history.stages[len(again.stages) - 1].first_step - 1, 0)
        return Cure(t("verdict.cure.lower_m", m=again.stages[-1].settings["m"]), again, step)
    if found.cure is not None and len(experiment.stages) < MAX_STAGES:
        name = "go_on" if found.kind == "cut_short" else found.cure.algorithm
        longer = experiment.then(found.cure.algorithm, **found.cure.settings)
        return Cure(t(f"verdict.cure.{name}"), longer, len(history) - 1)
    if "best" in found.facts and found.kind != "better":
        stages = (PlannedStage.of(BEST_ALGORITHM),)
        search = Experiment(experiment.source, history.k, stages, BEST_START)
        return Cure(t("verdict.cure.best"), search)
    return None

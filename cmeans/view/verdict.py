"""A verdict in words, and the run behind its button."""

from __future__ import annotations

from dataclasses import dataclass

from cmeans.analysis.best import BEST_ALGORITHM, BEST_START
from cmeans.analysis.verdict import MILD, Verdict
from cmeans.data.dataset import Dataset
from cmeans.engine import History
from cmeans.experiment import Experiment, PlannedStage
from cmeans.experiment.model import MAX_STAGES
from cmeans.text import Words, apart, number, small_percent
from cmeans.view.describe import description_parts
from cmeans.view.result.tables import share_text
from cmeans.view.specs.player import VerdictSpec

_FLAT = ("point", "line", "plane")  # what a collapsed component lies on, by its directions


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
        facts["excess"] = small_percent(facts["excess"])
        facts["jc"], facts["best"] = apart(facts["jc"], facts["best"])
    if "m" in facts:
        facts["m"] = number(facts["m"], 12)
    if "then" in facts:
        facts["now"], facts["then"] = apart(facts["now"], facts["then"])
    if "directions" in facts:
        shape = _FLAT[facts["directions"]] if facts["directions"] < len(_FLAT) else "space"
        facts["shape"] = t(f"verdict.flat.{shape}", **facts)
    if found.instead is not None:
        facts["algorithm"] = _name_of(found.instead, t)
    facts |= {
        name: share_text(facts[name]) for name in facts.keys() & {"share", "accuracy", "reached"}
    }
    sentences = [t(f"verdict.{found.kind}", **facts)]
    if found.more:
        sentences.append(t(f"verdict.more.{found.more}", **facts))
    if found.rank == "level":
        sentences.insert(0, t("verdict.rank.level"))
    elif found.rank and "excess" in facts:
        sentences.insert(0, t(f"verdict.rank.{found.rank}", **facts))
    text = t("common.space").join(sentences)
    return {"kind": _style(found), "text": text, "center": found.center}


def is_warning(verdict: VerdictSpec) -> bool:
    return verdict["kind"] not in ("best", "near", "note")


def _name_of(experiment: Experiment, t: Words) -> str:
    parts = description_parts(experiment, t, 0)
    return " · ".join(parts[name] for name in ("algorithm", "setting") if name in parts)


def is_good_news(found: Verdict) -> bool:
    return _style(found) in ("best", "near")


def _style(found: Verdict) -> str:
    """Good news is "best" or "near", and "note" is neither good nor bad. The rest are warnings."""
    if found.tone:
        return found.tone
    if found.rank in ("level", "near"):
        return "near"
    if not found.rank and found.kind in (*MILD, "searching"):
        return "note"
    return "best" if found.kind == "better" else found.kind


def cure_of(found: Verdict, experiment: Experiment, history: History, t: Words) -> Cure | None:
    if (again := found.instead) is not None:
        values = {**again.stages[-1].settings, "k": again.k, "algorithm": _name_of(again, t)}
        return Cure(t(f"verdict.cure.{found.action}", **values), again, found.step)
    if found.cure is not None and len(experiment.stages) < MAX_STAGES:
        name = "go_on" if found.kind == "cut_short" else found.cure.algorithm
        longer = experiment.then(found.cure.algorithm, **found.cure.settings)
        return Cure(t(f"verdict.cure.{name}"), longer, len(history) - 1)
    if "best" in found.facts and found.kind != "better":
        stages = (PlannedStage.of(BEST_ALGORITHM),)
        search = Experiment(experiment.source, history.k, stages, BEST_START)
        return Cure(t("verdict.cure.best"), search)
    return None

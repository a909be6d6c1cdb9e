"""An experiment to and from a query string. docs/links.md is the contract."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields, replace
from functools import cache
from typing import Any
from urllib.parse import parse_qsl

import numpy as np

from cmeans.data.examples import EXAMPLES, Source
from cmeans.data.scaling import SCALES
from cmeans.engine import ALGORITHMS, SETTINGS, STARTS, Partition, Rows
from cmeans.experiment.model import (
    GIVEN_STARTS,
    LENGTHS,
    MAX_STAGES,
    RESTARTABLE,
    Experiment,
    PlannedStage,
    Start,
    size_of_start,
)
from cmeans.experiment.params import (
    MAX_POINTS,
    Choice,
    Matrix,
    Mixture,
    Number,
    Param,
    PastLimit,
    SettingParam,
    Several,
    Text,
    spell,
)
from cmeans.limits import limits
from cmeans.text import InputError, Message

VERSION = "1"
SEED = Number(0, 2**53 - 1)  # what a browser's number field holds exactly
SAMPLE = Number(0, 2**31)
MAX_CLUSTERS = 50
_QUICK_BLOBS = ("n", "dim", "clusters", "spread")
_RUN_PARAMS = frozenset(
    {"v", "data", "k", "algorithm", "init", "seed", "run", "then", *GIVEN_STARTS, *SETTINGS}
    | {field.name for field in fields(Source)}
)


class Query:
    """Reads values from a query. One that is bad is reported, and its default is used."""

    def __init__(self, given: Mapping[str, str]) -> None:
        self.given = given
        self.preset: Mapping[str, str] = {}
        self.problems: list[Message] = []

    def get(self, name: str, param: Param, default: Any) -> Any:
        if name in self.given:
            try:
                return param.read(self.given[name])
            except PastLimit as past:
                limit = f"{past.limit:,}" if isinstance(past.limit, int) else past.limit
                self.report(name, past.how, limit=limit)
            except ValueError:
                self.report(name)
        if name in self.preset:
            with suppress(ValueError):  # it may be past a limit that the host has lowered
                return param.read(self.preset[name])
        return default

    def report(self, name: str, why: str = "bad_value", **facts: Any) -> None:
        text = self.given.get(name, "")
        shown = text if len(text) <= 40 else f"{text[:40]}…"
        problem = Message(f"link.{why}", name=name, value=shown, **facts)
        if all(known.values["name"] != name for known in self.problems):
            self.problems.append(problem)


@cache
def knob_params() -> dict[str, Any]:
    return {
        "n": Number(3, limits().max_samples),
        "dim": Number(2, 3),
        "clusters": Number(1, MAX_CLUSTERS),
        "spread": Number(0.05, 5, float),
        "data_seed": SEED,
        "outliers": Number(0, 100),
        "gaussians": Mixture(MAX_CLUSTERS),
        "points": Matrix(MAX_POINTS),
        "names": Several(Text(), MAX_POINTS),
    }


def setting_param(algorithm: str, name: str) -> SettingParam:
    row = ALGORITHMS[algorithm]
    param = SettingParam(name, optional=row.settings[name] is None)
    ceilings = {"max_iter": limits().max_iter, row.start_size: limits().max_k}
    return replace(param, high=ceilings.get(name, 1e15))


def is_run_param(name: str) -> bool:
    """Whether an experiment owns this parameter. The others belong to the pages."""
    stage, _, setting = name.partition(".")
    return name in _RUN_PARAMS or (stage.isdigit() and setting in SETTINGS)


def from_query(query: Query) -> Experiment:
    query.get("v", Choice([VERSION]), VERSION)
    name = query.get("data", Choice(EXAMPLES), "blobs")
    query.preset = EXAMPLES[name].preset
    source = _read_source(query, name)
    algorithms = [query.get("algorithm", Choice(ALGORITHMS), "batch")]
    # A further stage takes the centers of the one before for its start.
    sequels = RESTARTABLE if ALGORITHMS[algorithms[0]].has_centers else []
    algorithms += query.get("then", Several(Choice(sequels), MAX_STAGES - 1), ())
    stages = tuple(_read_stage(query, *pair) for pair in enumerate(algorithms))
    init = _read_start(query)
    usual = size_of_start(init) or (
        len(source.gaussians) or source.clusters if name == "blobs" else 3
    )
    if size_of_start(init):
        query.preset = {}
    k = query.get("k", Number(1, limits().max_k), min(usual, limits().max_k))
    if size_of_start(init) not in (None, k) and "init" not in query.given:
        init = "random"  # the example's own start is for another k
    return Experiment(
        source, k, stages, init, query.get("seed", SEED, 0), query.get("run", SEED, 0)
    )


def to_query(experiment: Experiment) -> dict[str, str]:
    """Every setting is spelled out, so that a link does not depend on any default."""
    source, init = experiment.source, experiment.init
    values: dict[str, Any] = {"v": VERSION, "data": source.name}
    for knob in EXAMPLES[source.name].knobs:
        if getattr(source, knob) != () and not (source.gaussians and knob in _QUICK_BLOBS):
            values[knob] = getattr(source, knob)
    values |= {"scale": source.scale} | ({"sample": source.sample} if source.sample else {})
    values |= {"k": experiment.k, "algorithm": experiment.algorithm}
    values |= {"init": experiment.start_name, "seed": experiment.seed, "run": experiment.run}
    if isinstance(init, Rows):
        values["rows"] = tuple(row + 1 for row in init.rows)
    elif isinstance(init, Partition):
        values["groups"] = tuple(label + 1 for label in init.labels)
    elif not isinstance(init, str):
        values["centers"] = init
    if len(experiment.stages) > 1:
        values["then"] = tuple(stage.algorithm for stage in experiment.stages[1:])
    for position, stage in enumerate(experiment.stages):
        values |= {_prefix(position) + name: value for name, value in stage.pairs}
    return {name: spell(value) for name, value in values.items()}


def with_example(experiment: Experiment, name: str) -> Experiment:
    """On other data, with its preset. The last preset goes, and so do lengths such as ε."""
    old = EXAMPLES[experiment.source.name].preset
    defaults = ALGORITHMS[experiment.algorithm].settings
    kept = {"data": name, "algorithm": experiment.algorithm, "seed": spell(experiment.seed)}
    for setting, value in experiment.settings.items():
        is_chosen = value != defaults[setting] and spell(value) != old.get(setting)
        if is_chosen and setting not in LENGTHS:
            kept[setting] = spell(value)
    init = experiment.init
    if isinstance(init, str) and init != old.get("init") and "init" not in EXAMPLES[name].preset:
        kept["init"] = init
    return from_query(Query(kept))


def _prefix(position: int) -> str:
    return f"{position + 1}." if position else ""


def _read_source(query: Query, name: str) -> Source:
    plain, params = Source(), knob_params()
    knobs = {n: query.get(n, params[n], getattr(plain, n)) for n in EXAMPLES[name].knobs}
    if knobs.get("gaussians"):
        knobs = {knob: value for knob, value in knobs.items() if knob not in _QUICK_BLOBS}
    scale = query.get("scale", Choice(SCALES), "none")
    return Source(name, scale=scale, sample=query.get("sample", SAMPLE, 0), **knobs)


def _read_stage(query: Query, position: int, algorithm: str) -> PlannedStage:
    settings = {
        name: query.get(_prefix(position) + name, setting_param(algorithm, name), default)
        for name, default in ALGORITHMS[algorithm].settings.items()
    }
    return PlannedStage.of(algorithm, **settings)


def _read_start(query: Query) -> Start:
    name = query.get("init", Choice((*STARTS, *GIVEN_STARTS)), "random")
    if name not in GIVEN_STARTS:
        return name
    k, n = limits().max_k, limits().max_rows
    forms: dict[str, Param] = {"centers": Matrix(k), "rows": Several(Number(1, n), k)}
    given = query.get(name, forms.get(name, Several(Number(1, k), n)), ())
    if not given:
        query.report(name)
        return "random"
    if name == "centers":
        return given
    return (Rows if name == "rows" else Partition)(tuple(number - 1 for number in given))


def example(link: str) -> np.ndarray:
    """The samples that a link clusters: ``example("data=iris&scale=zscore")``."""
    query = Query(dict(parse_qsl(link.rpartition("?")[2] if "=" in link else f"data={link}")))
    source = from_query(query).source
    if query.problems:
        raise InputError("link.bad_example", **query.problems[0].values)
    return source.load().X.copy()

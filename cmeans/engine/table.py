"""The one table of algorithms and their settings, which drives the API, the menus and the tests."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from cmeans.engine.algorithms import (
    batch,
    dbscan,
    fuzzy,
    hierarchical,
    isodata,
    medians,
    mixture,
    sequential,
    swap,
    transfer,
)
from cmeans.engine.record.recorder import LiveStage
from cmeans.engine.record.track import Model
from cmeans.engine.run.orders import ORDERS
from cmeans.engine.run.series import CompiledRule
from cmeans.engine.run.settings import EMPTY_RULES
from cmeans.engine.run.sweeps import VisitRule, prepare_sweeps
from cmeans.engine.run.trials import prepare_trials
from cmeans.engine.settings import Setting, Slider, check_name
from cmeans.text import InputError

SETTINGS: dict[str, Setting] = {
    setting.name: setting
    for setting in (
        Setting("max_iter", int, low=1),
        Setting("tol", float, optional=True),
        Setting("jc_tol", float, optional=True),
        Setting("empty", str, EMPTY_RULES),
        Setting("order", str, ORDERS),
        Setting("first_pass", str, ("batch", "online")),
        Setting("record_stays", bool),
        Setting("m", float, low=1, above=True),
        Setting("start_k", int, low=1, optional=True),
        Setting("min_size", int, low=1, optional=True),
        Setting("max_std", float, optional=True),
        Setting("min_distance", float, optional=True),
        Setting("max_merges", int),
        Setting("center", str, medians.CENTERS),
        Setting("covariance", str, mixture.COVARIANCES),
        Setting("linkage", str, hierarchical.LINKAGES),
        Setting("eps", float, above=True, optional=True),
        Setting("min_samples", int, low=1, optional=True),
    )
}
# What an algorithm is good for, in the order of the menu: the three C-means methods; a better
# optimum or a changing k; soft memberships and stretched clusters; outliers and any shape; a tree.
PURPOSES = ("core", "optimum", "soft", "shape", "tree")


@dataclass(frozen=True, kw_only=True)
class Algorithm:
    name: str
    rule: Callable[[LiveStage], tuple[str, int]]  # records its steps; returns (stop_reason, n_iter)
    settings: dict[str, Any]  # each is in SETTINGS; here are the defaults
    phases: tuple[str, ...]  # that its steps can have, after the start
    purpose: str  # one of PURPOSES
    criterion: str  # what its curve shows: "jc", or a name of its own such as "jm"
    # How two runs are compared by it, the lower being better: by "ratio"; by "difference" per
    # sample, for a criterion that can be below 0; or None, if it says nothing of a run's worth.
    compared_by: str | None = "ratio"
    rounding: float  # two final values of the criterion count as equal up to this `excess`
    # From the settings: whether the rule is built so that no step raises the criterion.
    descends: Callable[[Mapping[str, Any]], bool] = lambda settings: True
    metric: str  # by which a center is nearest: "euclidean" or "city_block"
    effort: int  # about how many runs of batch one run of it costs
    overhead: int  # however small the data, a run costs as much as batch with this n × d × k
    has_start: bool = True  # without one, all runs are the same, and it cannot follow another
    has_k: bool = True
    has_centers: bool = True  # without them, a step's centers are only its clusters' means
    most_samples: int | None = None
    visits: VisitRule | None = None  # the file that decides a visit, if it has `move` steps
    uses_seed: bool = False  # whether it draws random numbers after the start
    changes_k: bool = False  # whether the number of clusters may change during a run
    # (X, model, settings) → n × k, with X and the centers measured from the same origin
    memberships: Callable[[np.ndarray, Model, Mapping[str, Any]], np.ndarray] | None = None
    log_densities: Callable[[np.ndarray, Model], np.ndarray] | None = None  # in the same way
    # The setting that gives the number of starting centers, if that may differ from k.
    start_size: str | None = None
    # The settings in the criterion's formula. Runs that differ in one cannot be ranked by it.
    criterion_settings: tuple[str, ...] = ()
    sliders: Mapping[str, Slider] = field(default_factory=dict)  # for the settings that have one

    @property
    def core(self) -> bool:
        """Whether it is one of the three C-means methods."""
        return self.purpose == "core"

    @property
    def has_covariances(self) -> bool:
        """Whether its steps have weights, covariances and densities."""
        return self.log_densities is not None

    def excess(self, values: Any, best: float, n: int) -> Any:
        """How far values of the criterion on n samples lie above `best`: see `compared_by`."""
        above = np.subtract(values, best)
        if self.compared_by == "difference":
            return above / n
        if self.compared_by is None:
            return np.zeros_like(above)[()]
        return above / best if best else np.where(above > 0, np.inf, 0.0)[()]

    @property
    def has_own_criterion(self) -> bool:
        return self.criterion != "jc"

    def factors(self, size: int) -> tuple[float, float]:
        """What a visit multiplies a squared distance by, to leave a cluster and to join it."""
        return (self.visits or sequential).factors(size)

    @property
    def weighs_sizes(self) -> bool:
        """Whether its visits compare ρ values, and not plain distances."""
        return self.factors(2) != sequential.factors(2)

    def fill(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """All settings: those given, checked, and the defaults for the rest."""
        for name in given:
            if name in _ELSEWHERE:
                raise InputError("engine.other_name", name=name, ours=_ELSEWHERE[name])
            if name not in self.settings:
                raise InputError(
                    "engine.foreign_setting",
                    name=name,
                    algorithm=self.name,
                    choices=[*self.settings],
                )
        return self.settings | {name: SETTINGS[name].check(given[name]) for name in given}


# What scikit-learn calls our arguments.
_ELSEWHERE = {"n_clusters": "k", "n_components": "k", "random_state": "seed"}
_EXACT = 1e-9  # the rounding of a criterion whose last value is reached, and not only approached
_IN_PYTHON = 300_000  # the overhead of a rule whose loop is not compiled
_BATCH = {"max_iter": 300, "tol": None, "jc_tol": None, "empty": "keep"}
_SWEEPS = {"max_iter": 300, "order": "rows", "record_stays": False}
_FROM_THE_DATA = dict.fromkeys(("start_k", "min_size", "max_std", "min_distance"))

_ROWS = (
    Algorithm(
        name="batch",
        purpose="core",
        rule=CompiledRule(batch.batch),
        settings=_BATCH,
        phases=("assign", "update"),
        criterion="jc",
        rounding=_EXACT,
        metric="euclidean",
        effort=1,
        overhead=0,
    ),
    Algorithm(
        name="sequential",
        purpose="core",
        rule=CompiledRule(sequential.sequential, prepare_sweeps),
        visits=sequential,
        settings=_SWEEPS | {"first_pass": "batch"},
        phases=("assign", "update", "move", "stay", "sweep"),
        criterion="jc",
        rounding=_EXACT,
        metric="euclidean",
        effort=1,
        overhead=0,
    ),
    Algorithm(
        name="transfer",
        purpose="core",
        rule=CompiledRule(transfer.transfer, prepare_sweeps),
        visits=transfer,
        settings=_SWEEPS,
        phases=("assign", "update", "move", "stay", "sweep"),
        criterion="jc",
        rounding=_EXACT,
        metric="euclidean",
        effort=1,
        overhead=0,
    ),
    Algorithm(
        name="swap",
        purpose="optimum",
        rule=CompiledRule(swap.swap, prepare_trials),
        visits=transfer,
        settings={"max_iter": 300},
        phases=("assign", "update", "move", "sweep", "swap"),
        criterion="jc",
        rounding=_EXACT,
        metric="euclidean",
        effort=100,
        overhead=1_500_000,  # it makes many trials
        uses_seed=True,
    ),
    Algorithm(
        name="fuzzy",
        purpose="soft",
        rule=fuzzy.fuzzy,
        settings={"m": 2.0, "max_iter": 300},
        phases=("assign", "update"),
        criterion="jm",
        rounding=1e-6,
        metric="euclidean",
        effort=20,
        overhead=_IN_PYTHON,
        memberships=fuzzy.memberships,
        criterion_settings=("m",),
        sliders={"m": Slider(1.1, 5.0, step=0.1)},
    ),
    Algorithm(
        name="medians",
        purpose="shape",
        rule=medians.medians,
        settings=_BATCH | {"center": "median"},
        phases=("assign", "update"),
        criterion="l1",
        descends=lambda settings: settings.get("center") != "mean",
        rounding=_EXACT,
        metric="city_block",
        effort=5,
        overhead=_IN_PYTHON,
    ),
    Algorithm(
        name="isodata",
        purpose="optimum",
        rule=isodata.isodata,
        settings=_FROM_THE_DATA | {"max_merges": 2, "max_iter": 300},
        phases=("assign", "update", "delete", "split", "merge"),
        criterion="jc",
        rounding=_EXACT,
        metric="euclidean",
        effort=10,
        overhead=_IN_PYTHON,
        changes_k=True,
        start_size="start_k",
        descends=lambda settings: False,
    ),
    Algorithm(
        name="mixture",
        purpose="soft",
        rule=mixture.mixture,
        settings={"covariance": "full", "max_iter": 300},
        phases=("assign", "update"),
        criterion="nll",
        compared_by="difference",
        rounding=1e-4,  # EM creeps, so a run stops many of its last rises short of the optimum
        metric="euclidean",
        effort=40,
        overhead=_IN_PYTHON,
        memberships=mixture.memberships,
        log_densities=mixture.log_densities,
    ),
    Algorithm(
        name="hierarchical",
        purpose="tree",
        rule=hierarchical.hierarchical,
        settings={"linkage": "ward"},
        phases=("merge",),
        criterion="jc",
        rounding=_EXACT,
        descends=lambda settings: False,
        metric="euclidean",
        effort=200,
        overhead=_IN_PYTHON,
        has_start=False,
        most_samples=hierarchical.MOST_SAMPLES,
        changes_k=True,
    ),
    Algorithm(
        name="dbscan",
        purpose="shape",
        rule=dbscan.dbscan,
        settings={"eps": None, "min_samples": None},
        phases=("open", "grow"),
        criterion="clustered",
        compared_by=None,
        rounding=0,
        descends=lambda settings: False,
        metric="euclidean",
        effort=20,
        overhead=_IN_PYTHON,
        has_start=False,
        has_k=False,
        has_centers=False,
        changes_k=True,
    ),
)
ALGORITHMS: dict[str, Algorithm] = {row.name: row for row in _ROWS}
PHASES = ("start", *dict.fromkeys(phase for row in _ROWS for phase in row.phases))


def find_algorithm(name: Any) -> Algorithm:
    return ALGORITHMS[check_name("algorithm", name, ALGORITHMS)]

"""The one table of algorithms and their settings, which drives the API, the menus and the tests."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from cmeans.engine.algorithms import batch, fuzzy, isodata, medians, sequential, swap, transfer
from cmeans.engine.record.recorder import LiveStage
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
    )
}


@dataclass(frozen=True, kw_only=True)
class Algorithm:
    name: str
    rule: Callable[[LiveStage], tuple[str, int]]  # records its steps; returns (stop_reason, n_iter)
    settings: dict[str, Any]  # each is in SETTINGS; here are the defaults
    phases: tuple[str, ...]  # that its steps can have, after the start
    criterion: str  # what it lowers: "jc", or a name of its own such as "jm"
    rounding: float  # two final values of the criterion this close, relatively, count as equal
    metric: str  # by which a center is nearest: "euclidean" or "city_block"
    effort: int  # about how many runs of batch one run of it costs
    overhead: int  # however small the data, a run costs as much as batch with this n × d × k
    core: bool = False  # whether it is one of the three C-means methods
    visits: VisitRule | None = None  # the file that decides a visit, if it has `move` steps
    uses_seed: bool = False  # whether it draws random numbers after the start
    changes_k: bool = False  # whether the number of clusters may change during a run
    # (X, centers, settings) → n × k, with X and the centers measured from the same origin
    memberships: Callable[[np.ndarray, np.ndarray, Mapping[str, Any]], np.ndarray] | None = None
    # The setting that gives the number of starting centers, if that may differ from k.
    start_size: str | None = None
    # The settings in the criterion's formula. Runs that differ in one cannot be ranked by it.
    criterion_settings: tuple[str, ...] = ()
    sliders: Mapping[str, Slider] = field(default_factory=dict)  # for the settings that have one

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
            if name not in self.settings:
                raise InputError(
                    "engine.foreign_setting",
                    name=name,
                    algorithm=self.name,
                    choices=[*self.settings],
                )
        return self.settings | {name: SETTINGS[name].check(given[name]) for name in given}


_EXACT = 1e-9  # the rounding of a criterion whose last value is reached, and not only approached
_IN_PYTHON = 300_000  # the overhead of a rule whose loop is not compiled
_BATCH = {"max_iter": 300, "tol": None, "jc_tol": None, "empty": "keep"}
_SWEEPS = {"max_iter": 300, "order": "rows", "record_stays": False}
_FROM_THE_DATA = dict.fromkeys(("start_k", "min_size", "max_std", "min_distance"))

_ROWS = (
    Algorithm(
        name="batch",
        rule=CompiledRule(batch.batch),
        settings=_BATCH,
        phases=("assign", "update"),
        criterion="jc",
        rounding=_EXACT,
        metric="euclidean",
        effort=1,
        overhead=0,
        core=True,
    ),
    Algorithm(
        name="sequential",
        rule=CompiledRule(sequential.sequential, prepare_sweeps),
        visits=sequential,
        settings=_SWEEPS | {"first_pass": "batch"},
        phases=("assign", "update", "move", "stay", "sweep"),
        criterion="jc",
        rounding=_EXACT,
        metric="euclidean",
        effort=1,
        overhead=0,
        core=True,
    ),
    Algorithm(
        name="transfer",
        rule=CompiledRule(transfer.transfer, prepare_sweeps),
        visits=transfer,
        settings=_SWEEPS,
        phases=("assign", "update", "move", "stay", "sweep"),
        criterion="jc",
        rounding=_EXACT,
        metric="euclidean",
        effort=1,
        overhead=0,
        core=True,
    ),
    Algorithm(
        name="swap",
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
        rule=medians.medians,
        settings=_BATCH,
        phases=("assign", "update"),
        criterion="l1",
        rounding=_EXACT,
        metric="city_block",
        effort=5,
        overhead=_IN_PYTHON,
    ),
    Algorithm(
        name="isodata",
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
    ),
)
ALGORITHMS: dict[str, Algorithm] = {row.name: row for row in _ROWS}
PHASES = ("start", *dict.fromkeys(phase for row in _ROWS for phase in row.phases))


def find_algorithm(name: Any) -> Algorithm:
    return ALGORITHMS[check_name("algorithm", name, ALGORITHMS)]

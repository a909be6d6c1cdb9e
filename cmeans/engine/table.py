"""The one table of algorithms, which drives the API, the menus and the tests."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from cmeans.engine.fuzzy import fuzzy, memberships
from cmeans.engine.isodata import isodata
from cmeans.engine.job import Job
from cmeans.engine.medians import medians
from cmeans.engine.settings import SETTINGS, check_name
from cmeans.text import InputError


@dataclass(frozen=True)
class Algorithm:
    name: str
    run: Callable[[Job], tuple[str, int]]  # records its steps; returns (stop_reason, n_iter)
    settings: dict[str, Any]  # each is in SETTINGS; here are the defaults
    criterion: str = "jc"  # "jc", "jm" or "l1"; the last two are given to `Job.record`
    core: bool = False
    # (X, centers, settings) → n × k, with X and the centers measured from the same origin
    memberships: Callable[[np.ndarray, np.ndarray, Mapping[str, Any]], np.ndarray] | None = None
    # The setting that gives the number of starting centers, if that may differ from k.
    start_size: str | None = None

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


_BATCH = {"max_iter": 300, "tol": None, "jc_tol": None, "empty": "keep"}
_FROM_THE_DATA = dict.fromkeys(("start_k", "min_size", "max_std", "min_distance"))
_SWEEPS = {"max_iter": 300, "order": "rows", "record_stays": False}

ALGORITHMS: dict[str, Algorithm] = {
    algorithm.name: algorithm
    for algorithm in (
        Algorithm("batch", Job.solve, _BATCH, core=True),
        Algorithm("sequential", Job.solve, _SWEEPS | {"first_pass": "batch"}, core=True),
        Algorithm("transfer", Job.solve, _SWEEPS, core=True),
        Algorithm("swap", Job.solve, {"max_iter": 300}),
        Algorithm("fuzzy", fuzzy, {"m": 2.0, "max_iter": 300}, "jm", memberships=memberships),
        Algorithm("medians", medians, _BATCH, "l1"),
        Algorithm(
            "isodata",
            isodata,
            _FROM_THE_DATA | {"max_merges": 2, "max_iter": 300},
            start_size="start_k",
        ),
    )
}


def find_algorithm(name: Any) -> Algorithm:
    return ALGORITHMS[check_name("algorithm", name, ALGORITHMS)]

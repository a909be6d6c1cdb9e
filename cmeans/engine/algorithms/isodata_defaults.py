"""The settings that ISODATA works out from the data, where they are not given."""

from weakref import WeakKeyDictionary

import numpy as np

from cmeans.engine.algorithms.batch import batch
from cmeans.engine.fast.spreads import Spreads
from cmeans.engine.record.recorder import LiveStage
from cmeans.engine.run.series import CompiledRule, Series
from cmeans.engine.run.state import Run
from cmeans.engine.samples import Samples
from cmeans.engine.starts.reading import read_start

_PILOT_RUNS = 3
# The thresholds that suit some data, by k, so that its restarts work them out only once.
_SUITED: WeakKeyDictionary[Samples, dict[int, dict[str, float]]] = WeakKeyDictionary()


def fill_defaults(stage: LiveStage) -> None:
    settings = stage.settings
    settings["start_k"] = len(stage.centers)
    if settings["min_size"] is None:
        settings["min_size"] = min(5, max(1, len(stage.X) // (4 * stage.k)))
    for name in ("max_std", "min_distance"):
        if settings[name] is None:
            settings[name] = _suited_thresholds(stage)[name]


def _suited_thresholds(stage: LiveStage) -> dict[str, float]:
    """Thresholds under which a good partition into k would neither split nor merge.

    They depend on the data and k alone, so every start is judged by the same ones.
    """
    known = _SUITED.setdefault(stage.samples, {})
    if stage.k in known:
        return known[stage.k]
    pilots = (_pilot(stage, number) for number in range(_PILOT_RUNS))
    best = min(pilots, key=lambda pilot: pilot.criterion.jc)
    used, labels = np.unique(best.clusters.labels, return_inverse=True)
    spreads = Spreads(stage.X, labels, len(used))
    # A single cluster has no gap, and wants any two centers to merge.
    extent = float(np.linalg.norm(np.ptp(stage.samples.box, axis=0)))
    suited = {
        "max_std": 1.5 * float(spreads.deviations().max()),
        "min_distance": min(float(spreads.gaps().min()) / 2, 2 * extent),
    }
    if not stage.deadline.pause_or_stop():
        known[stage.k] = suited
    return suited


def _pilot(stage: LiveStage, number: int) -> Run:
    """The end of a run of batch from a good start."""
    run = read_start(stage.samples, stage.k, "greedy-k-means++", seed=0).new_run(stage.samples)
    series = Series(count=1, first=number)
    CompiledRule(batch).run_series(series, run, {"max_iter": 300}, 0, stage.deadline)
    return run

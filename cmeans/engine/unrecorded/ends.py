"""The partition and the centers at which one run ends."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from cmeans.engine.clock import Deadline, ShouldStop
from cmeans.engine.fitting import Plan
from cmeans.engine.record.history import History
from cmeans.engine.run.series import CompiledRule, Series, partition_key
from cmeans.engine.samples import frozen
from cmeans.engine.settings import check_whole
from cmeans.engine.stops import TIME


@dataclass(frozen=True, eq=False)
class RunEnd:
    """Where one run ends."""

    labels: np.ndarray
    centers: np.ndarray
    ids: np.ndarray
    criterion: float
    partition: int  # its `partition_key`
    most_clusters: int  # that the run ever has
    merged: bool  # whether soft clusters ended as one
    collapsed: bool = False  # whether a mixture's component ended flat
    covariances: np.ndarray | None = None

    @classmethod
    def of(cls, history: History) -> "RunEnd":
        labels, merged = history.labels, bool(history.stages[-1].merged)
        facts = history.criterion, partition_key(labels), int(history.ks.max()), merged
        return cls(
            labels,
            history.centers,
            history._ids,
            *facts,
            bool(history.stages[-1].collapsed),
            history.covariances,
        )


def end_of(
    X: Any,
    k: int | None,
    algorithm: str,
    init: Any,
    seed: int = 0,
    run: int = 0,
    *,
    should_stop: ShouldStop | None = None,
    **settings: Any,
) -> RunEnd | None:
    """The end of `fit` with the same arguments, or None if the run is stopped before that."""
    plan, deadline = Plan.of(X, k, algorithm, init, seed, settings), Deadline(None, should_stop)
    rule, run = plan.algorithm.rule, check_whole("run", run, 0)
    if not isinstance(rule, CompiledRule):
        history = plan.fit(run, deadline)
        return None if history.stop_reason == "time" else RunEnd.of(history)
    series, state = Series(count=1, first=run), plan.start.new_run(plan.samples)
    rule.run_series(series, state, plan.settings, plan.start.seed, deadline)
    jc, _, reason = series.outcomes[0].tolist()
    if reason == TIME:
        return None
    clusters = state.clusters
    labels, centers = frozen(clusters.labels.copy()), frozen(clusters.centers + plan.samples.origin)
    key = int(series.partitions[0])
    return RunEnd(labels, centers, np.arange(clusters.k), jc, key, clusters.k, False)

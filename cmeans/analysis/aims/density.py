"""The verdict on clusters by density, and the search for an ε that holds over a range."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from cmeans.analysis.pausing import PauseOrStop
from cmeans.analysis.verdict import Verdict
from cmeans.data.dataset import Dataset
from cmeans.engine import History, neighbor_distances
from cmeans.experiment import Experiment

MUCH_NOISE = 0.25  # of the samples
RUNGS, RATIO = 14, 1.15  # the values of ε that are tried, upward from the median sorted distance
STEADY = 3  # so many rungs in a row with one number of clusters make an ε evident
_MEASURED = 1_000  # samples


@dataclass(frozen=True)
class Rung:
    eps: float
    k: int


def judge(
    dataset: Dataset, experiment: Experiment, history: History, pause: PauseOrStop
) -> Verdict:
    settings, noise = history.stages[-1].settings, int(np.count_nonzero(history.labels < 0))
    facts = {"count": history.k, "noise": noise, "share": noise / dataset.n, "n": dataset.n}
    if settings["min_samples"] > dataset.n:
        return Verdict("too_few_samples", facts | {"least": settings["min_samples"]})
    if not history.k:
        found = Verdict("all_noise", facts)
    elif noise > MUCH_NOISE * dataset.n:
        found = Verdict("much_noise", facts)
    else:
        found = Verdict("one_cluster" if history.k == 1 else "dense", facts, tone="note")
    rungs = ladder(dataset, experiment, settings["min_samples"], pause)
    steady = steadiest(rungs)
    if found.kind == "dense" and sum(rung.k == history.k for rung in rungs) >= STEADY:
        return found
    if steady:
        chosen, ends = steady[len(steady) // 2], {"low": steady[0].eps, "high": steady[-1].eps}
        found = replace(found, facts=facts | ends | {"k": chosen.k}, more="steady")
    elif rungs and not found.tone:
        chosen = next((rung for rung in rungs if rung.k > 1), rungs[0])
    else:
        return found
    again = experiment.using(eps=chosen.eps)
    return replace(found, facts=found.facts | {"eps": chosen.eps}, instead=again, action="eps")


def ladder(
    dataset: Dataset, experiment: Experiment, min_samples: int, pause: PauseOrStop
) -> list[Rung]:
    """The runs with a rising ε that leave little noise, until all is one cluster."""
    distances = neighbor_distances(dataset.X, min_samples, most=_MEASURED, should_stop=pause)
    usable, rungs = distances[np.isfinite(distances) & (distances > 0)], []
    for rung in range(RUNGS if len(usable) else 0):
        eps = float(f"{np.median(usable) * RATIO**rung:.3g}")  # as it reads on screen
        history = experiment.using(eps=eps, min_samples=min_samples).record(dataset, pause)
        if history.stop_reason != "converged":
            break
        if np.mean(history.labels < 0) <= MUCH_NOISE:
            rungs.append(Rung(eps, history.k))
            if history.k == 1:
                break
    return rungs


def steadiest(rungs: list[Rung]) -> list[Rung]:
    """The longest stretch with the same several clusters, or nothing if none is long."""
    stretches = [list(stretch) for k, stretch in groupby(rungs, lambda rung: rung.k) if k > 1]
    return max((one for one in stretches if len(one) >= STEADY), key=len, default=[])

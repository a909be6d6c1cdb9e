"""The verdict on a tree of merges: stray clusters, where its gaps are, and what k-means adds."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from cmeans.analysis.pausing import PauseOrStop
from cmeans.analysis.verdict import SAME, Verdict
from cmeans.data.dataset import Dataset
from cmeans.engine import History
from cmeans.experiment import Experiment, PlannedStage
from cmeans.experiment.comparison import BASELINE
from cmeans.limits import limits

TINY = 0.1  # of the mean size of a cluster
CLEAR = 1.5  # a gap is clear if the next merge is this many times as high as the last
MOST_SUGGESTED = 30  # clusters


def judge(
    dataset: Dataset, experiment: Experiment, history: History, pause: PauseOrStop
) -> Verdict:
    linkage = history.stages[-1].settings["linkage"]
    if tiny := _count_tiny(history):
        facts = {"count": tiny, "size": int(history[-1].sizes.max()), "n": dataset.n}
        found = Verdict("chained", facts) if linkage == "single" else Verdict("strays", facts)
        even = experiment.using(linkage="ward")
        if linkage == "ward" or _count_tiny(even.record(dataset, pause)):
            return found
        return replace(found, instead=even, action="ward")
    found = _by_gaps(experiment, history)
    if found.kind != "gap_here" and _cuts_a_tie(history):
        return replace(found, more="tie")
    if linkage != "ward" or found.instead is not None:
        return found
    # Ward's merges aim at a low J_c too, but none is ever undone.
    cure = PlannedStage.of(BASELINE)
    lower = history.then(cure.algorithm, should_stop=pause, **cure.settings).jc
    if lower >= history.jc * (1 - SAME):
        return replace(found, more="ward_stable")
    values = {"now": history.jc, "then": lower}
    return replace(found, facts=found.facts | values, cure=cure, more="ward_improvable")


def _count_tiny(history: History) -> int:
    sizes = history[-1].sizes
    return int(np.count_nonzero(sizes <= TINY * sizes.mean()))


def _cuts_a_tie(history: History) -> bool:
    """Whether the next merge is exactly as high as the last."""
    assert history.tree is not None
    done = len(history.labels) - history.k
    return 0 < done < len(history.tree) and math.isclose(*history.tree[done - 1 : done + 1, 2])


def _by_gaps(experiment: Experiment, history: History) -> Verdict:
    assert history.tree is not None
    # From the top down. A centroid's merge can be lower than the one before, which is no gap.
    heights = np.maximum.accumulate(history.tree[:, 2])[::-1]
    gaps = {k: (float(heights[k - 1]), float(heights[k - 2])) for k in range(2, len(heights) + 1)}
    clear = {k: high - low for k, (low, high) in gaps.items() if high > CLEAR * low}
    most = min(MOST_SUGGESTED, limits().max_k, len(heights) // 2 + 1)
    widest = max((k for k in clear if k <= most), key=clear.__getitem__, default=None)
    if (k := history.k if history.k in clear else widest) is None:
        return Verdict("no_gap", tone="note")
    facts = {"k": k, "low": gaps[k][0], "high": gaps[k][1]}
    if k == history.k:
        return Verdict("gap_here", facts, tone="near")
    again = experiment.restarted_with(k=k)
    return Verdict(
        "gap_elsewhere",
        facts,
        instead=again,
        action="cut",
        tone="note",
        step=len(history.labels) - k,
    )

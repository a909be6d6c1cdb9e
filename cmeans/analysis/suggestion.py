"""Each measure's choice of k, and the one suggestion that follows from them."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from cmeans.analysis.choosing import MEASURES, Curves

# The two fuzzy measures lean toward small k whatever the data, so they do not vote.
VOTERS = MEASURES[:6]
LOWER_IS_BETTER = ("davies_bouldin", "entropy")
SHARP = 2.0  # at an elbow, J_c has just fallen this many times as fast as it ever does again
QUORUM = 3
TINY = 0.05  # of the mean size of a cluster


@dataclass(frozen=True)
class Suggestion:
    """`k` is None unless the reason is "agreed", "majority" or "exact".

    The others are "noise" (no k beats uniform noise), "edge" (the measures favor the end of the
    range), "scattered" (too few agree) and "unfinished".
    """

    k: int | None
    reason: str
    choices: dict[str, int | None]  # of the finished measures; None where there is no elbow
    tiny: int = 0  # how many of the k clusters are small enough to be outliers


def suggest(curves: Curves) -> Suggestion:
    choices = {name: _choice(curves, name) for name in MEASURES if _is_ready(curves, name)}
    if curves.gap is None:
        return Suggestion(None, "unfinished", choices)
    if curves.solutions[-1].jc == 0:
        return Suggestion(curves.top, "exact", choices)
    beats_noise = curves.gap.beats_noise
    votes = Counter(choices[name] for name in VOTERS)
    # The other four drift upward with k on shapeless data, and may meet there by chance.
    backed = [k for k in (choices["elbow"], choices["silhouette"]) if k and beats_noise[k - 1]]
    best = max(backed, key=votes.__getitem__, default=None)
    if best is None or votes[best] < QUORUM:
        return Suggestion(None, "scattered" if choices["gap"] != 1 else "noise", choices)
    if best == curves.top:
        return Suggestion(None, "edge", choices)
    sizes = np.bincount(curves.solutions[best - 1].labels)
    tiny = int((sizes <= max(1, TINY * sizes.sum() / best)).sum())
    return Suggestion(best, "agreed" if votes[best] == len(VOTERS) else "majority", choices, tiny)


def _is_ready(curves: Curves, measure: str) -> bool:
    return curves.is_whole("gap" if measure == "elbow" else measure)


def _choice(curves: Curves, measure: str) -> int | None:
    if curves.gap is not None and measure in ("elbow", "gap"):
        jcs = np.array([solution.jc for solution in curves.solutions])
        return curves.gap.choice if measure == "gap" else elbow(jcs, curves.gap.beats_noise)
    scores = curves.scores[measure]
    return (min if measure in LOWER_IS_BETTER else max)(scores, key=scores.__getitem__)


def elbow(jcs: np.ndarray, beats_noise: np.ndarray) -> int | None:
    """The k after which J_c, as a fraction, slows its fall most. The arrays begin at k = 1.

    Noise bends too (a square is cut best in four), so a bend counts only if its k beats noise.
    """
    if jcs[-1] == 0:
        return len(jcs)
    falls = -np.diff(np.log(jcs))
    later = np.maximum.accumulate(falls[::-1])[::-1]
    bends = np.where(beats_noise[1:-1], falls[:-1] / later[1:], 0)
    return int(bends.argmax()) + 2 if (bends >= SHARP).any() else None

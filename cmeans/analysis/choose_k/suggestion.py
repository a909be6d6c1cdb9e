"""Each measure's choice of k, and the one suggestion that follows from them."""

from dataclasses import dataclass

import numpy as np

from cmeans.analysis.choose_k.curves import MEASURES, Curves

# The two fuzzy measures lean toward small k whatever the data, so they have no say.
CRISP = MEASURES[:6]
VOTERS = ("silhouette", "gap_peak", "davies_bouldin", "pseudo_f", "mixed_f")
LOWER_IS_BETTER = ("davies_bouldin", "entropy")
SHARP = 2.0  # at an elbow, J_c has just fallen this many times as fast as it ever does again
QUORUM = 3  # of the voters
TINY = 0.05  # of the mean size of a cluster


@dataclass(frozen=True)
class Suggestion:
    """`k` is None unless the reason is "agreed", "elbow", "majority" or "exact".

    The others are "noise" (nothing tells the data from uniform noise), "edge" (the vote goes to the
    end of the range), "scattered" (no elbow, and too few agree) and "unfinished".
    """

    k: int | None
    reason: str
    choices: dict[str, int | None]  # of finished measures and voters; None if one has no choice
    tiny: int = 0  # how many of the k clusters are small enough to be outliers


def suggest(curves: Curves) -> Suggestion:
    """A clear elbow decides. Where there is none, the other measures vote."""
    choices = {name: _choice(curves, name) for name in MEASURES if _is_ready(curves, name)}
    if curves.gap is None or curves.resolution is None:
        return Suggestion(None, "unfinished", choices)
    choices["gap_peak"] = curves.gap.peak(curves.finest)
    if _is_exact(curves):
        return Suggestion(curves.top, "exact", choices)
    winner = _winner(choices, curves.gap.beats_noise)
    # A vote for the highest k outweighs an elbow, which may mark only groups of clusters. The
    # exception is data in steps, on which the scores rise with k anyway.
    if winner == curves.top and not (choices["elbow"] and curves.resolution.variance):
        return Suggestion(None, "edge", choices)
    if k := choices["elbow"]:
        reason = "agreed" if all(choices[name] == k for name in CRISP) else "elbow"
    elif winner and winner < curves.finest:
        k, reason = winner, "majority"
    else:
        has_shape = curves.gap.beats_noise.any() or curves.gap.climbs or curves.islands
        return Suggestion(None, "scattered" if has_shape else "noise", choices)
    sizes = np.bincount(curves.solutions[k - 1].labels)
    return Suggestion(k, reason, choices, int((sizes <= max(1, TINY * sizes.sum() / k)).sum()))


def _winner(choices: dict[str, int | None], beats_noise: np.ndarray) -> int | None:
    """The k that enough voters choose, the silhouette among them.

    The others drift up with k on shapeless data, and may agree there by chance.
    """
    k = choices["silhouette"]
    votes = sum(choices[name] == k for name in VOTERS)
    return k if k and votes >= QUORUM and beats_noise[k - 1] else None


def _is_exact(curves: Curves) -> bool:
    return (
        curves.resolution is not None
        and curves.resolution.is_points
        and curves.solutions[-1].jc == 0
    )


def _is_ready(curves: Curves, measure: str) -> bool:
    return curves.is_whole("gap" if measure == "elbow" else measure)


def _choice(curves: Curves, measure: str) -> int | None:
    if measure == "gap" and curves.gap:
        return curves.gap.choice
    if measure == "elbow" and curves.gap and curves.resolution:
        if _is_exact(curves):
            return curves.top
        jcs = np.array([solution.jc for solution in curves.solutions])
        n = len(curves.solutions[0].labels)
        return elbow(curves.resolution.unrounded(jcs, n), curves.gap.beats_noise)
    scores = {k: score for k, score in curves.scores[measure].items() if k <= curves.finest}
    return (min if measure in LOWER_IS_BETTER else max)(scores, key=scores.__getitem__)


def elbow(jcs: np.ndarray, beats_noise: np.ndarray) -> int | None:
    """The k after which J_c, as a fraction, slows its fall most. The arrays begin at k = 1.

    Noise bends too (a square is cut best in four), so a bend counts only if its k beats noise.
    """
    falls = -np.diff(np.log(jcs[jcs > 0]))
    later = np.maximum.accumulate(falls[::-1])[::-1]
    bends = np.where(beats_noise[1 : len(falls)], falls[:-1] / later[1:], 0)
    return int(bends.argmax()) + 2 if (bends >= SHARP).any() else None

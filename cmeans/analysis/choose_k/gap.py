"""Tibshirani, Walther and Hastie's gap statistic: J_c against that of uniform noise."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from cmeans.analysis.choose_k.resolution import Resolution
from cmeans.analysis.choose_k.solutions import distinct_count
from cmeans.analysis.pausing import PauseOrStop, never
from cmeans.engine import restarts
from cmeans.engine.samples import Samples
from cmeans.engine.stream import uniforms
from cmeans.engine.unrecorded import lowest_by_transfer

# How many standard deviations of the noise make a rise in the gap real. It is high because the
# k that is tested was picked for standing out.
CLEAR = 4.0
# A smaller rise, however steady, may come from a box that is slightly off the noise's own.
LEAST_RISE = 0.05
# The least rise that counts from a k above 1. After a dip, even the gap of noise climbs a little.
LEAST_CLIMB = 0.35
_STARTS = 3
# Sets of noise are clustered together, up to so many values × clusters × runs. A stop loses them.
_SIZE_AT_ONCE = 10_000_000


@dataclass(frozen=True, eq=False)
class Gap:
    """Each array has an entry for every k from 1."""

    values: np.ndarray
    errors: np.ndarray
    beats_noise: np.ndarray  # whether J_c has fallen from k = 1 by clearly more than noise's does
    climbs: bool  # whether it does so from any k, as it does on long, thin clusters

    @classmethod
    def of(cls, jcs: np.ndarray, noise_jcs: np.ndarray, resolution: Resolution, n: int) -> "Gap":
        """`noise_jcs` has a row for each set of noise. The sets and the data have n samples."""
        logs, allowance = np.log(noise_jcs), np.sqrt(1 + 1 / len(noise_jcs))
        with np.errstate(divide="ignore"):
            values, fair = logs.mean(axis=0) - np.log([jcs, resolution.unrounded(jcs, n)])
        # How much the gap of noise varies from each k (row) to each other k (column). It is
        # widened, as Student's t is, because the sets are few.
        chance = (1 + 2 / len(logs)) * (logs[:, None] - logs[:, :, None]).std(axis=0, ddof=1)
        with np.errstate(invalid="ignore"):
            rises = np.triu(fair - fair[:, None], 1)
        clear = rises > np.maximum(CLEAR * chance, LEAST_RISE)
        clear[:, resolution.finest(len(jcs)) :] = False
        climbs = bool((rises[clear] > LEAST_CLIMB).any())
        return cls(values, allowance * logs.std(axis=0), clear[0], climbs)

    @property
    def choice(self) -> int:
        """The paper's rule: the first k with Gap(k) ≥ Gap(k + 1) − s(k + 1), or else the last."""
        holds = self.values[:-1] >= (self.values - self.errors)[1:]
        return int(np.append(holds, True).argmax()) + 1

    def peak(self, top: int) -> int | None:
        """The least k within one error of the highest gap up to `top`, if that k beats noise.

        The paper's rule stops at the first dip, long before the peak of a set like S1.
        """
        highest = self.values[:top].argmax()
        index = int(np.argmax(self.values >= self.values[highest] - self.errors[highest]))
        return index + 1 if self.beats_noise[index] else None


def noise_sets(n: int) -> int:
    """Small sets of noise vary more, and cost less."""
    return min(max(3_000 // n, 10), 100)


def box_sides(X: np.ndarray) -> np.ndarray:
    """The sides of the smaller box around X: along the features, or along the principal axes."""
    X = X - X[0]
    X = X[:, X.any(axis=0)]
    upright = np.ptp(X, axis=0)
    X -= X.mean(axis=0)
    left, lengths, _ = np.linalg.svd(X, full_matrices=False)
    turned = np.ptp(left, axis=0) * lengths
    with np.errstate(divide="ignore"):
        flat = len(turned) < len(upright)
        return turned if flat or np.log(turned).sum() < np.log(upright).sum() else upright


def noise_curves(
    X: np.ndarray, top: int, pause_or_stop: PauseOrStop = never, first: int = 0
) -> Iterator[list[float]]:
    """J_c for k from 1 to `top`, on one set of noise in X's box after another."""
    sides, sets = box_sides(X), range(first, noise_sets(len(X)))
    shape = len(X), len(sides)
    at_once = max(1, _SIZE_AT_ONCE // (math.prod(shape) * top * top * _STARTS))
    for begin in range(0, len(sets), at_once):
        noise = [uniforms(0, number, "gap", shape) * sides for number in sets[begin:][:at_once]]
        jcs = lowest_by_transfer(noise, top, _STARTS, pause_or_stop)
        del noise  # before the next is made, since a set may be as large as the data
        if jcs is None:
            return
        yield from jcs.tolist()


def refitted(X: np.ndarray, centers: Sequence[np.ndarray]) -> np.ndarray:
    """J_c for each k on a sample, after transfers from the centers found on all the data.

    The centers of the noise are fitted to its own samples, so the data's must be too.
    """
    distinct, samples = distinct_count(X, len(centers) + 1), Samples.of(X)
    jcs = np.zeros(len(centers))
    for index, start in enumerate(centers[: distinct - 1]):
        jcs[index] = restarts(samples, None, 1, "transfer", start).jc[0]
    return jcs

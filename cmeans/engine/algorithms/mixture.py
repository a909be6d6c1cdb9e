"""A Gaussian mixture p(x) = Σ_j π_j N(x | z_j, Σ_j), fitted by EM, which raises Σ_x ln p(x).

assign (the E-step):  γ_j = π_j N(x | z_j, Σ_j) / p(x)
update (the M-step):  N_j = Σ_x γ_j,  π_j = N_j / n,  z_j = Σ_x γ_j x / N_j,
                      Σ_j = Σ_x γ_j (x − z_j)(x − z_j)ᵀ / N_j

As in fuzzy.py, read `share_out` as if it treated one sample x. It treats eight side by side.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from cmeans.engine.collapse import FLOOR
from cmeans.engine.fast import mixing
from cmeans.engine.fast.gaussians import Gaussians, entry
from cmeans.engine.fast.mixing import MixtureState, nearest_squares
from cmeans.engine.fast.moments import mass_of, take_covariance, weighted_mean
from cmeans.engine.jit import LaneRow, helper, inline, kernel
from cmeans.engine.jit.lanes import Lanes, doubles, greater, root, where_less
from cmeans.engine.jit.powers import exponential, logarithm
from cmeans.engine.record.passes import PassTrack
from cmeans.engine.record.recorder import LiveStage
from cmeans.engine.record.track import Model
from cmeans.engine.stops import CONVERGED, MAX_ITER, STOP_REASONS, TIME
from cmeans.text import InputError

COVARIANCES = ("full", "diag", "spherical")
LEAST_RISE = 1e-6  # the run has converged when the log-likelihood per sample changes by less
MOST_ENTRIES = 500_000  # of k full covariances, which a history keeps for every iteration: 4 MB
# A membership below 1e-100 of the largest is 0. Numbers near underflow would slow the CPU down.
_NEGLIGIBLE = -230.0


@kernel
def em(state: MixtureState) -> int:
    """Assign and update in turn, and return the reason for stopping."""
    begin(state)
    assign(state)
    for iteration in range(1, state.max_iter + 1):
        state.iteration = iteration
        if iteration > 1 and abs(state.rise) < LEAST_RISE:
            return CONVERGED
        update(state)
        assign(state)  # the next iteration's, which also scores this update
        if state.clock.stopped:
            return TIME
    return MAX_ITER


@inline
def begin(state: MixtureState) -> None:
    """All weights are 1/k, and all covariances σ²I. Constant features take no part, and keep 0."""
    gaussians, varying, least_floor = state.gaussians, 0, np.inf
    for f in range(gaussians.d):
        if state.floors[f] > 0:
            varying, least_floor = varying + 1, min(least_floor, state.floors[f])
    # σ² is the mean squared distance to the nearest center, per feature. It must not be 0.
    variance = max(nearest_squares(state) / (state.n * max(varying, 1)), least_floor)
    for j in range(gaussians.k):
        gaussians.weights[j] = 1 / gaussians.k
        for f in range(gaussians.d):
            if state.floors[f] > 0:
                gaussians.covariances[j][entry(gaussians, f, f)] = variance


@inline
def share_out(gaussians: Gaussians, log_densities: LaneRow, gamma: LaneRow) -> Lanes:
    """Work out the memberships γ_j of x, and return ln p(x).

    Far from all centers every density would underflow, so each is taken relative to the largest.
    """
    largest, total = doubles(-np.inf), doubles(0.0)
    for j in range(gaussians.k):
        largest = greater(largest, gaussians.log_weights[j] + log_densities[j])
    for j in range(gaussians.k):
        log_ratio = gaussians.log_weights[j] + log_densities[j] - largest
        ratio = exponential(greater(log_ratio, _NEGLIGIBLE))
        gamma[j] = where_less(_NEGLIGIBLE, log_ratio, ratio, 0.0)
        total += gamma[j]
    scale = 1 / total
    for j in range(gaussians.k):
        gamma[j] *= scale
    return largest + logarithm(total)


@helper
def assign(state: MixtureState) -> None:
    """Share out every sample, gather the sums for the next update, and record the pass."""
    mixing.share_all(state, share_out)


@helper
def update(state: MixtureState) -> None:
    """Fit each Gaussian to its shares of the samples. One with no share at all stays as it is."""
    gaussians, moments, longest = state.gaussians, state.moments, 0.0
    for j in range(gaussians.k):
        mass, center, moved = mass_of(moments, j), gaussians.centers[j], 0.0
        gaussians.weights[j] = mass / state.n
        if mass > 0:
            for f in range(gaussians.d):
                mean = weighted_mean(moments, j, f, mass)
                moved += (mean - center[f]) * (mean - center[f])
                center[f] = mean
            take_covariance(moments, gaussians, j, mass)
            widen(state, j)
        longest = max(longest, moved)
    state.shift = root(longest)


@inline
def widen(state: MixtureState, j: int) -> None:
    """Add the floors, so that no density is infinite. A sphere then takes the mean variance."""
    gaussians, covariance, total, varying = state.gaussians, state.gaussians.covariances[j], 0.0, 0
    for f in range(gaussians.d):
        at, varies = entry(gaussians, f, f), state.floors[f] > 0
        covariance[at] = covariance[at] + state.floors[f] if varies else 0.0
        total, varying = total + covariance[at], varying + varies
    if state.is_spherical:
        for f in range(gaussians.d):
            if state.floors[f] > 0:
                covariance[entry(gaussians, f, f)] = total / varying


def mixture(stage: LiveStage) -> tuple[str, int]:
    """Run EM from the stage's centers."""
    settings, (k, d) = stage.settings, stage.centers.shape
    is_full = settings["covariance"] == "full"
    if is_full and k * d * d > MOST_ENTRIES:
        raise InputError("engine.covariances_too_large", k=k, d=d)
    start = Model(stage.centers, np.zeros(k), np.zeros((k, d, d) if is_full else (k, d)))
    state, parts = MixtureState(stage.X, start), []
    state.prepare_passes(stage.samples.box, stage.labels)
    state.set(floors=FLOOR * stage.samples.variances, max_iter=settings["max_iter"])
    state.is_spherical = settings["covariance"] == "spherical"
    state.clock.follow(stage.deadline)
    state.passes.prepare(len(stage.X), start, drain=lambda: parts.append(state.passes.take()))
    try:
        reason = em(state)
        parts.append(state.passes.take())
    finally:
        state.passes.drain = bool  # the callback holds the state, which could not be freed
    steps = range(0 if stage.has_start_step else 1, 2 * state.iteration + (reason != CONVERGED))
    stage.hand_in(PassTrack(parts, (stage.labels, stage.ids, start), steps))
    return STOP_REASONS[reason], state.iteration


def memberships(X: np.ndarray, model: Model, settings: Mapping[str, Any]) -> np.ndarray:
    """The n × k values of γ."""
    return _table(X, model, with_densities=False)


def log_densities(X: np.ndarray, model: Model) -> np.ndarray:
    """The n × k values of ln N(x | z_j, Σ_j)."""
    return _table(X, model, with_densities=True)


def _table(X: np.ndarray, model: Model, with_densities: bool) -> np.ndarray:
    state = MixtureState(X, model)
    state.table = np.empty((len(X), len(model.centers)))
    _fill_table(state, with_densities)
    return state.table


@kernel
def _fill_table(state: MixtureState, with_densities: bool) -> None:
    mixing.fill_table(state, share_out, with_densities)

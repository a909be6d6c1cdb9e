"""A Gaussian mixture p(x) = Σ_j π_j N(x | z_j, Σ_j), fitted by EM, which raises Σ_x ln p(x).

assign (the E-step):  γ_j = π_j N(x | z_j, Σ_j) / p(x)
update (the M-step):  N_j = Σ_x γ_j,  π_j = N_j / n,  z_j = Σ_x γ_j x / N_j,
                      Σ_j = Σ_x γ_j (x − z_j)(x − z_j)ᵀ / N_j

As in fuzzy.py, read `share_out` as if it treated one sample x. It treats eight side by side.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from cmeans.engine.algorithms.mixture_start import starting_model
from cmeans.engine.collapse import FLOOR
from cmeans.engine.fast import mixing
from cmeans.engine.fast.gaussians import Gaussians, entry
from cmeans.engine.fast.mixing import MixtureState
from cmeans.engine.fast.moments import mass_of, take_covariance, weighted_mean
from cmeans.engine.jit import LaneRow, call_python, helper, inline, kernel
from cmeans.engine.jit.lanes import Lanes, doubles, greater, root, where_less
from cmeans.engine.jit.powers import exponential, logarithm
from cmeans.engine.record.events import Refitted, Weighed
from cmeans.engine.record.recorder import LiveStage
from cmeans.engine.record.track import Model
from cmeans.engine.stops import CONVERGED, MAX_ITER, STOP_REASONS, TIME

COVARIANCES = ("full", "diag", "spherical")
LEAST_RISE = 1e-6  # the run has converged when the log-likelihood per sample changes by less
# A membership below 1e-100 of the largest is 0. Numbers near underflow would slow the CPU down.
_NEGLIGIBLE = -230.0


@kernel
def em(state: MixtureState) -> int:
    """Assign and update in turn, and return the reason for stopping."""
    assign(state)
    for iteration in range(1, state.max_iter + 1):
        state.iteration = iteration
        if state.recording:
            call_python(state.record_assign)
        if iteration > 1 and abs(state.rise) < LEAST_RISE:
            return CONVERGED
        update(state)
        assign(state)  # the next iteration's, which also scores this update
        if (state.recording and call_python(state.record_update)) or state.clock.stopped:
            return TIME
    return MAX_ITER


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
    """Share out every sample, and gather the sums for the next update."""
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
    """Run EM from the stage's centers. Where only the end is wanted, it is the only step."""
    start, settings = starting_model(stage), stage.settings
    stage.describe(start)
    state = MixtureState(stage.X, start)
    state.prepare_passes(stage.samples.box, stage.labels)
    state.set(floors=FLOOR * stage.samples.variances, max_iter=settings["max_iter"])
    state.set(is_spherical=settings["covariance"] == "spherical", recording=stage.wants_steps)
    state.clock.follow(stage.deadline)

    def record_assign() -> None:
        event = Weighed(state.changed, state.rise if state.iteration > 1 else None)
        labels, jc, nll = state.whole_labels() if event.changed else None, state.jc, _nll(state)
        stage.record("assign", state.iteration, labels=labels, jc=jc, criterion=nll, event=event)

    def record_update() -> bool:
        weights = state.gaussians.weights
        empty = () if weights.all() else tuple(np.flatnonzero(weights == 0).tolist())
        event, jc, nll = Refitted(state.shift, empty, rise=state.rise), state.update_jc, _nll(state)
        stage.record(
            "update", state.iteration, model=state.model(), jc=jc, criterion=nll, event=event
        )
        return stage.deadline.pause_or_stop()

    state.set(record_assign=record_assign, record_update=record_update)
    try:
        reason = em(state)
    finally:  # the callbacks hold the state, which would keep its memory from being freed
        state.set(record_assign=bool, record_update=bool)
    if not stage.wants_steps:
        updated = reason != CONVERGED
        phase, jc = ("update", state.update_jc) if updated else ("assign", state.jc)
        end = {"labels": state.whole_labels(old=updated), "model": state.model()}
        stage.record(phase, state.iteration, jc=jc, criterion=_nll(state), **end)
    return STOP_REASONS[reason], state.iteration


def _nll(state: MixtureState) -> float:
    return 0.0 - state.log_likelihood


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

"""A mixture's Gaussians on the plot's axes: bell curves, ellipses or ellipsoids."""

from __future__ import annotations

import numpy as np

from cmeans.engine import ALGORITHMS, History, Step
from cmeans.text import Words, percent
from cmeans.view.projection import Projection
from cmeans.view.worksheet.story import last_steps

HELD = 0.9  # the share of a Gaussian that lies inside its ellipse
TALLEST = 4  # a bell this many times the usual height has collapsed, and may leave the plot


def spreads(step: Step, history: History, projection: Projection) -> np.ndarray:
    """For each cluster, the matrix that turns the unit circle or sphere into its outline.

    It is the symmetric root of the covariance, so every blend of two of them is an ellipse on the
    shortest way between the two. On a line it is the standard deviation and the bell's height.
    """
    from scipy.special import chdtri

    variances, directions = _principal_axes(step, projection)
    if len(projection.axes) == 1:
        last = _heights(history[_last_fitted(history)], projection)
        top = 1.1 * min(last.max(), TALLEST * np.median(last)) or 1.0
        return np.column_stack([np.sqrt(variances), _heights(step, projection) / top]).ravel()
    # A constant feature leaves the Gaussian flat, and so with fewer degrees of freedom.
    freedom = (variances > 1e-14 * variances.max(axis=1, keepdims=True)).sum(axis=1)
    radii = np.sqrt(variances * chdtri(np.maximum(freedom, 1), 1 - HELD)[:, None])
    return ((directions * radii[:, None, :]) @ directions.transpose(0, 2, 1)).ravel()


def spread_key(dims: int, t: Words) -> str:
    return t(f"player.key.spread{dims}", share=percent(HELD, 0))


def _principal_axes(step: Step, projection: Projection) -> tuple[np.ndarray, np.ndarray]:
    basis = projection.basis
    variances, directions = np.linalg.eigh(basis.T @ np.asarray(step.covariances) @ basis)
    return np.maximum(variances, 0), directions


def _heights(step: Step, projection: Projection) -> np.ndarray:
    """In proportion to each weighted density's peak. With no spread there is no bell."""
    deviations = np.sqrt(_principal_axes(step, projection)[0][:, 0])
    return np.asarray(step.weights) / np.where(deviations > 0, deviations, np.inf)


def _last_fitted(history: History) -> int:
    pairs = zip(history.stages, last_steps(history), strict=True)
    return max(last for stage, last in pairs if ALGORITHMS[stage.algorithm].has_covariances)

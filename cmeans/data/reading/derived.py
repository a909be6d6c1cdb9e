"""Columns that are computed from others, and would count the same marks twice."""

import numpy as np

from cmeans.data.reading.numbers import rounding
from cmeans.data.reading.vocabulary import GRADE, TOTAL

_MOST_EXAMINED, _MOST_WEIGHED = 12, 20  # columns: tested at each end; in a weighted mean
_AGREEING, _MOST = 0.9, 0.7  # shares of rows that must fit: in any column; in a "Total"
_FEWEST = 3  # rows needed to prove a formula, beyond one for each fitted weight


def find_derived(columns: dict[int, np.ndarray], names: list[str]) -> dict[int, str]:
    """The columns that follow from those on their left or on their right, each with its kind."""
    derived: dict[int, str] = {}
    totals = [j for j in columns if TOTAL.fullmatch(names[j])]
    for order in ([*columns], [*columns][::-1]):
        for at, one in [*enumerate(order)][-_MOST_EXAMINED:]:
            parts = [columns[j] for j in reversed(order[:at]) if j not in derived]
            if len(parts) > 1 and _follows(columns[one], np.array(parts).T, one in totals):
                derived[one] = "derived"
    for j in (j for j in columns if GRADE.fullmatch(names[j])):  # grades that rise with a total
        steps = (np.diff(columns[j][np.argsort(columns[i])]) for i in {*totals, *derived} - {j})
        if any(np.isfinite(d).sum() > _FEWEST and (d < 0).any() != (d > 0).any() for d in steps):
            derived[j] = "graded"
    return derived


def _follows(column: np.ndarray, parts: np.ndarray, called: bool) -> bool:
    """Whether a column is a sum or a mean of `parts`, which has the nearest column first."""
    column, parts = column[~np.isnan(column), None], parts[~np.isnan(column)]
    counts, parts = np.isfinite(parts).cumsum(axis=1), np.nan_to_num(parts)
    slack, sums = rounding(column).min(initial=1), parts.cumsum(axis=1)
    formulas = [sums, sums / counts]
    whole, near = counts[:, -1] == parts.shape[1], parts[:, :_MOST_WEIGHED]
    if whole.sum() >= near.shape[1] + _FEWEST and np.isfinite(near.T @ near).all():
        weights = np.linalg.lstsq(near[whole], column[whole])[0]
        if weights.min() > -0.02 and abs(weights.sum() - 1) < 0.02:
            formulas += [near @ weights, near @ ((weights * 20).round() / 20)]
        formulas.append(near @ (weights > 0.5))
    rows = whole if 2 * whole.sum() > len(whole) else slice(None)
    hits = np.abs(np.hstack(formulas) - column)[rows] / slack <= 2 - (slack > 0.5) * 0.8
    if len(hits) < _FEWEST or hits.mean(0).max() < (_MOST if called else _AGREEING):
        return False
    # A column that one other nearly repeats, as in a spectrum, is near any mean of the two.
    repeats = (np.abs(parts - column) <= 3 * slack).mean(axis=0)
    return bool(repeats.max() < _AGREEING - 0.1 and np.ptp(column) > 4 * slack)

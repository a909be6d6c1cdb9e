"""Columns that are the sum or a mean of others, and would count the same marks twice."""

import numpy as np

from cmeans.data.reading.numbers import rounding

_MOST_EXAMINED, _MOST_WEIGHED = 12, 20  # columns at each end, and the parts of a weighted mean
_AGREEING = 0.9  # the share of rows that must follow the formula; a mark may have been raised
_FEWEST = 3  # rows that show a formula, beyond those that its weights could be fitted to


def find_derived(columns: dict[int, np.ndarray]) -> list[int]:
    """The columns that follow from those on their left, or from those on their right."""
    derived: list[int] = []
    for order in ([*columns], [*columns][::-1]):
        for at in range(max(2, len(order) - _MOST_EXAMINED), len(order)):
            parts = [columns[j] for j in reversed(order[:at]) if j not in derived]
            if len(parts) > 1 and _follows(columns[order[at]], np.array(parts).T):
                derived.append(order[at])
    return derived


def _follows(column: np.ndarray, parts: np.ndarray) -> bool:
    """`parts` has the nearest column first. A blank among them adds nothing to a sum."""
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
    misses = np.abs(np.hstack(formulas) - column)[rows] / slack
    if len(misses) < _FEWEST or not (misses <= 2 - (slack > 0.5) * 0.8).mean(0).max() >= _AGREEING:
        return False
    # A column that one other nearly repeats, as in a spectrum, is near any mean of the two.
    repeats = (np.abs(parts - column) <= 3 * slack).mean(axis=0)
    return bool(repeats.max() < _AGREEING - 0.1 and np.ptp(column) > 4 * slack)

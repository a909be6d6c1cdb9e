"""Fuzzy C-means (Bezdek), which lowers J_m = Σ u^m d².

assign:  u_ji = 1 / Σ_l (d_ji / d_li)^(2 / (m − 1))
update:  z_j = Σ_i u_ji^m x_i / Σ_i u_ji^m

One pass over the samples serves both steps: it scores the `update` before it, does the
`assign`, and gathers the sums for the next `update`.
"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from cmeans.engine.distances import fill
from cmeans.engine.events import Shared, Updated
from cmeans.engine.jit import Floats, Matrix, helper, inline, kernel
from cmeans.engine.jit.lanes import (
    WIDTH,
    doubles,
    fma,
    greater,
    load,
    magnitude,
    most,
    store,
    total,
    where_less,
)
from cmeans.engine.jit.powers import power
from cmeans.engine.job import Job
from cmeans.engine.search import Search, measure_tile, take_tile

SETTLED = 1e-6  # the run has converged when no membership changes by more
# So many memberships are kept from pass to pass. The rest are worked out again.
_MOST_KEPT = 2_000_000
# Weights are summed at this scale, so that a tiny one times a tiny coordinate does not vanish.
_BOOST = 2.0**470
_PRESENT = np.repeat([1.0, 0.0], WIDTH)


class _Fuzzy(Search):
    m: float
    present: Floats  # WIDTH ones, then zeros: these leave out the lanes past the last sample
    earlier: Matrix  # the centers of the pass before
    # A row for each of the first tiles, and a spare one: u for each center, then u^m for each.
    kept: Matrix
    spare: int
    shares: Floats  # such a row for the tile in hand
    # A row for each center: Σ u^m x for the features that fill whole lanes; then, lane by lane,
    # the same for each other feature, and Σ u^m.
    sums: Matrix
    weights: Floats  # Σ u^m for each center
    table: Matrix  # all memberships, n × k
    # What a pass finds.
    update_jm: float
    update_jc: float
    jm: float
    jc: float
    change: float
    changed: int


@helper
def _share_out(run: _Fuzzy, first: int, centers: Matrix, shares: Floats) -> None:
    """The memberships u of the tile in hand, and their weights u^m."""
    least, whole, weights = measure_tile(run, centers), doubles(0.0), run.k * WIDTH
    for at in range(0, weights, WIDTH):
        # Ratios to the least distance cannot overflow, and are 1 or 0 for a sample on a center.
        distances = load(run.distances, at)
        ratio = where_less(least, distances, least / distances, 1.0)
        share = ratio if run.m == 2 else power(ratio, 1 / (run.m - 1))
        store(shares, at, share)
        store(shares, weights + at, ratio)
        whole = whole + share
    # u^m = u · u^(m−1) = u · ratio · top^(m−1), so it takes no second power for each center.
    top = load(run.present, max(0, first + WIDTH - run.n)) / whole
    factor = top if run.m == 2 else power(top, run.m - 1)
    for at in range(0, weights, WIDTH):
        u = load(shares, at) * top
        store(shares, at, u)
        store(shares, weights + at, u * load(shares, weights + at) * factor)


@inline
def _add_to_sums(run: _Fuzzy, first: int, sums: Floats, weights: Any) -> None:
    whole = run.d & -WIDTH
    if whole:
        store(run.nearest, 0, weights)
        for f in range(0, whole, WIDTH):
            added = load(sums, f)
            for lane in range(WIDTH):
                x = run.X[min(first + lane, run.n - 1)]
                added = fma(load(x, f), run.nearest[lane], added)
            store(sums, f, added)
    at = whole
    for f in range(whole, run.d):
        store(sums, at, fma(load(run.tile, f * WIDTH), weights, load(sums, at)))
        at += WIDTH
    store(sums, at, load(sums, at) + weights)


@kernel
def _assign(run: _Fuzzy, begin: int, end: int) -> tuple[float, float, float, float, float, int]:
    """Carry the pass through these rows, and return what it has found so far."""
    if begin == 0:
        run.update_jm = run.update_jc = run.jm = run.jc = run.change = 0.0
        run.changed = 0
    update_jm = jm = change = doubles(0.0)
    update_jc, jc, changed, weights = 0.0, 0.0, 0, run.k * WIDTH
    for first in range(begin, end, WIDTH):
        take_tile(run, first)
        row = min(first // WIDTH, run.spare)
        old = run.kept[row]
        if row == run.spare:
            _share_out(run, first, run.earlier, old)
        _share_out(run, first, run.centers, run.shares)
        for lane in range(min(WIDTH, end - first)):
            before, label = run.labels[first + lane], int(run.nearest[lane])
            update_jc += run.distances[before * WIDTH + lane]
            jc += run.distances[label * WIDTH + lane]
            changed += label != before
            run.labels[first + lane] = label
        for j in range(run.k):
            at = j * WIDTH
            u, weight = load(run.shares, at), load(run.shares, weights + at)
            change = greater(change, magnitude(u - load(old, at)))
            update_jm = fma(load(old, weights + at), load(run.distances, at), update_jm)
            jm = fma(weight, load(run.distances, at), jm)
            store(old, at, u)
            store(old, weights + at, weight)
            _add_to_sums(run, first, run.sums[j], weight * _BOOST)
    run.update_jm += total(update_jm)
    run.update_jc += update_jc
    run.jm += total(jm)
    run.jc += jc
    run.change = max(run.change, most(change))
    run.changed += changed
    return run.update_jm, run.update_jc, run.jm, run.jc, run.change, run.changed


@kernel
def _update(run: _Fuzzy) -> tuple[float, int]:
    """Move the centers to the weighted means. Returns the longest move², and the weightless."""
    whole, longest, weightless = run.d & -WIDTH, 0.0, 0
    last = whole + (run.d - whole) * WIDTH
    for j in range(run.k):
        center, sums, moved = run.centers[j], run.sums[j], 0.0
        run.weights[j] = weight = total(load(sums, last))
        weightless += weight == 0
        for f in range(run.d):
            run.earlier[j][f] = center[f]
            # At J_m = 0 the centers are the means already, and rounding could only spoil them.
            if weight > 0 and (run.jm > 0 or run.jc > 0):
                summed = sums[f] if f < whole else total(load(sums, whole + (f - whole) * WIDTH))
                center[f] = summed / weight
            moved += (center[f] - run.earlier[j][f]) ** 2
        longest = max(longest, moved)
        fill(sums, 0.0, last + WIDTH)
    return longest, weightless


def fuzzy(job: Job) -> tuple[str, int]:
    """Assign and update in turn, until no membership changes by more than SETTLED."""
    run = _prepare(job)
    *spans, last_span = run.spans()

    def assign() -> Any:
        for span in spans:
            _assign(run, *span)
            job.stopped()
        return _assign(run, *last_span)

    _, _, jm, jc, _, _ = assign()
    shared = Shared(int(np.count_nonzero(run.labels != job.labels)), None)
    for iteration in range(1, job.settings["max_iter"] + 1):
        labels = run.labels if shared.changed else None
        job.record("assign", iteration, labels=labels, jc=jc, criterion=jm, event=shared)
        if shared.change is not None and shared.change <= SETTLED:
            return "converged", iteration
        moved, weightless = _update(run)
        empty = tuple(np.flatnonzero(run.weights == 0).tolist()) if weightless else ()
        new_jm, new_jc, jm, jc, change, changed = assign()
        event, shared = Updated(math.sqrt(moved), empty), Shared(changed, change)
        job.record(
            "update", iteration, centers=run.centers, jc=new_jc, criterion=new_jm, event=event
        )
        if job.stopped():
            return "time", iteration
    return "max_iter", iteration


def _prepare(job: Job) -> _Fuzzy:
    (n, d), k = job.X.shape, len(job.centers)
    spare = min(n + WIDTH - 1, _MOST_KEPT // k) // WIDTH
    run = _Fuzzy(job.X, job.centers.copy(), m=job.settings["m"], spare=spare, present=_PRESENT)
    row, sums = 2 * k * WIDTH, d + (d % WIDTH) * (WIDTH - 1) + WIDTH
    run.reserve(
        np.zeros, earlier=(k, d), kept=(spare + 1, row), shares=row, sums=(k, sums), weights=k
    )
    return run


@kernel
def _tabulate(run: _Fuzzy) -> None:
    for first in range(0, run.n, WIDTH):
        take_tile(run, first)
        _share_out(run, first, run.centers, run.shares)
        for lane in range(min(WIDTH, run.n - first)):
            for j in range(run.k):
                run.table[first + lane][j] = run.shares[j * WIDTH + lane]


def memberships(X: np.ndarray, centers: np.ndarray, settings: Mapping[str, Any]) -> np.ndarray:
    """The n × k memberships that follow from these centers."""
    table, shares = np.empty((len(X), len(centers))), np.empty(2 * len(centers) * WIDTH)
    _tabulate(_Fuzzy(X, centers, m=settings["m"], table=table, shares=shares, present=_PRESENT))
    return table

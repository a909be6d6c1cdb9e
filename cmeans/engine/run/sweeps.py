"""Sweeps over the samples, for the rules that visit one at a time."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol

from cmeans.engine.clock import count_work, time_is_up
from cmeans.engine.fast import rivals
from cmeans.engine.jit import Floats, Indices, Ints, helper
from cmeans.engine.record.events import Factors
from cmeans.engine.run import orders
from cmeans.engine.run.state import Run
from cmeans.engine.run.verbs import record_sweep
from cmeans.engine.stops import CONVERGED, MAX_ITER, TIME

# visit(run, x, others, d2). `others` are the clusters besides sample x's own, less those that the
# bounds rule out, and d2[j] is ‖x − z_j‖² for those and its own.
Visitor = Callable[[Run, int, Indices, Floats], None]


class VisitRule(Protocol):
    """What the file of such a rule offers to others. `algorithms/transfer.py` explains both."""

    def factors(self, n: int) -> tuple[float, float]: ...

    def decide(
        self, i: int, others: Indices, n: Ints, d2: Floats, rho: Floats, /
    ) -> tuple[int, bool]: ...


def prepare_sweeps(run: Run, settings: Mapping[str, Any], seed: int) -> None:
    n, d, k, scale = run.dimensions
    run.rivals.prepare(n, d, k, scale)
    run.order.prepare(settings.get("order", "rows"), n, k, seed)


@helper
def sweep_until_none_moves(run: Run, visit: Visitor, factors: Factors, most: int) -> int:
    """Make up to `most` sweeps, and return the reason for stopping."""
    reset_bounds(run, factors)
    orders.list_members(run.order, run.clusters)
    for _ in range(most):
        run.iteration += 1
        rivals.tighten(run.rivals, run.clusters)
        moves = 0
        for number in range(run.order.queues):
            count = orders.take_queue(run.order, run.clusters, number)
            moves += _visit_queue(run, visit, factors, count)
            orders.return_queue(run.order, run.clusters, count)
        if time_is_up(run.clock):
            return TIME
        record_sweep(run, moves)
        if moves == 0:
            return CONVERGED
    return MAX_ITER


@helper
def reset_bounds(run: Run, factors: Factors) -> None:
    for j in range(run.clusters.k):
        rivals.show_cluster(run.rivals, run.clusters, j, factors(run.clusters.sizes[j]))
    rivals.forget_bounds(run.rivals, run.clusters)


@helper
def _visit_queue(run: Run, visit: Visitor, factors: Factors, count: int) -> int:
    """Visit the samples that have rivals, or all if stays are recorded. Returns the moves."""
    bounds, clusters, queue, everyone = (
        run.rivals,
        run.clusters,
        run.order.queue,
        run.settings.record_stays,
    )
    moves = place = 0
    while not time_is_up(run.clock):
        if not everyone:
            place = rivals.next_in_doubt(bounds, clusters, queue, place, count)
        if place == count:
            break
        x, place = queue[place], place + 1
        before = clusters.labels[x]
        others = rivals.find_rivals(bounds, clusters, run.clock, x, everyone)
        if len(others) or everyone:
            visit(run, x, others, bounds.squares)
            if clusters.labels[x] != before:
                _follow_move(run, factors, x, before, clusters.labels[x])
                moves += 1
    count_work(run.clock, 2 * count)
    return moves


@helper
def _follow_move(run: Run, factors: Factors, x: int, source: int, target: int) -> None:
    for j in (source, target):
        rivals.show_cluster(run.rivals, run.clusters, j, factors(run.clusters.sizes[j]))
    rivals.note_move(run.rivals, run.clusters, x, source, target)
    count_work(run.clock, 80 + 4 * run.clusters.d)

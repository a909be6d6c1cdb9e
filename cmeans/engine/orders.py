"""The order in which a sweep visits the samples."""

import numpy as np

from cmeans.engine.distances import fill
from cmeans.engine.jit import helper, inline
from cmeans.engine.state import Run
from cmeans.engine.stream import shuffled_rows

ORDERS = ("rows", "reversed", "shuffled", "clusters")


def visiting_order(order: str, n: int, seed: int) -> np.ndarray:
    """For "clusters" this is the row order, in which the member lists begin."""
    if order == "shuffled":
        return shuffled_rows(n, seed, "order").astype(np.int32)
    return np.arange(*((n - 1, -1, -1) if order == "reversed" else (n,)), dtype=np.int32)


def make_room_for_lists(run: Run) -> None:
    run.reserve(np.empty, queue=run.n, next_member=run.n, first_member=run.k, last_member=run.k)


@inline
def _append(run: Run, i: int) -> None:
    j = run.labels[i]
    if run.first_member[j] < 0:
        run.first_member[j] = i
    else:
        run.next_member[run.last_member[j]] = i
    run.last_member[j], run.next_member[i] = i, -1


@helper
def list_members(run: Run) -> None:
    fill(run.first_member, -1, run.k)
    for i in range(run.n):
        _append(run, i)


@helper
def take_members(run: Run, j: int) -> int:
    """Empty cluster j's list into the queue, and return its length."""
    count, i = 0, run.first_member[j]
    while i >= 0:
        run.queue[count] = i
        count, i = count + 1, run.next_member[i]
    run.first_member[j] = -1
    return count


@helper
def return_members(run: Run, count: int) -> None:
    """Put each sample of the queue at the end of the list of the cluster that it is in now."""
    for place in range(count):
        _append(run, run.queue[place])

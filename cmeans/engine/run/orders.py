"""The order in which a sweep visits the samples.

Most orders are one *queue* of all samples. The order "clusters" has a queue for each cluster:
its members as they stand when its turn comes. A sample that moves goes to the end of its new list.
"""

import numpy as np

from cmeans.engine.clusters import Clusters
from cmeans.engine.fast.arrays import fill
from cmeans.engine.jit import Ints, Struct, helper, inline
from cmeans.engine.stream import shuffled_rows

ORDERS = ("rows", "reversed", "shuffled", "clusters")


def visiting_order(order: str, n: int, seed: int) -> np.ndarray:
    """For "clusters" this is the row order, in which the member lists begin."""
    if order == "shuffled":
        return shuffled_rows(n, seed, "order").astype(np.int32)
    return np.arange(*((n - 1, -1, -1) if order == "reversed" else (n,)), dtype=np.int32)


class Order(Struct):
    samples: Ints  # all of them, as `visiting_order` gives them
    queues: int  # in a sweep
    queue: Ints  # the one in hand
    by_clusters: bool
    # The member lists, linked from each sample to the next.
    first: Ints
    last: Ints
    following: Ints

    def prepare(self, order: str, n: int, k: int, seed: int) -> None:
        samples = visiting_order(order, n, seed)
        self.set(samples=samples, queues=1, queue=samples)
        if order == "clusters":
            self.set(queues=k, queue=np.empty_like(samples), by_clusters=True)
            self.reserve(np.empty, first=k, last=k, following=n)


@inline
def _append(order: Order, j: int, x: int) -> None:
    if order.first[j] < 0:
        order.first[j] = x
    else:
        order.following[order.last[j]] = x
    order.last[j], order.following[x] = x, -1


@helper
def list_members(order: Order, clusters: Clusters) -> None:
    if order.by_clusters:
        fill(order.first, -1, clusters.k)
        for x in range(clusters.n):
            _append(order, clusters.labels[x], x)


@helper
def take_queue(order: Order, clusters: Clusters, number: int) -> int:
    """Make `order.queue` the queue of this number, and return its length."""
    if not order.by_clusters:
        return clusters.n
    count, x = 0, order.first[number]
    while x >= 0:
        order.queue[count] = x
        count, x = count + 1, order.following[x]
    order.first[number] = -1
    return count


@helper
def return_queue(order: Order, clusters: Clusters, count: int) -> None:
    """Put each sample of the queue at the end of the list of the cluster that it is in now."""
    if order.by_clusters:
        for place in range(count):
            x = order.queue[place]
            _append(order, clusters.labels[x], x)

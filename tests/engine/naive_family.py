"""Fuzzy C-means, k-medians and ISODATA as a textbook states them.

Each yields (phase, labels, centers, numbers) for every step after the start, as in naive.py.
"""

import itertools

import numpy as np

from tests.engine.naive import TIE, least, means, nearest


def memberships(X, centers, m):
    table = np.empty((len(X), len(centers)))
    for i, x in enumerate(X):
        d = np.linalg.norm(centers - x, axis=1)
        if d.min() == 0:
            table[i] = (d == 0) / (d == 0).sum()
        else:
            with np.errstate(over="ignore"):
                table[i] = 1 / ((d[:, None] / d[None, :]) ** (2 / (m - 1))).sum(axis=1)
    return table


def weighted_means(X, U, centers, m):
    columns = zip(U.T**m, centers, strict=True)
    return np.array([np.average(X, 0, w) if w.sum() else center for w, center in columns])


def jm(X, U, centers, m):
    return float((U**m * ((X[:, None] - centers) ** 2).sum(axis=2)).sum())


def medians(X, centers):
    labels = np.full(len(X), -1)
    while True:
        before, labels = labels, np.array([least(abs(centers - x).sum(axis=1)) for x in X])
        yield "assign", labels, centers, {"changed": (before != labels).sum()}
        if (before == labels).all():
            return
        old, centers = centers, centers.copy()
        for j in set(labels):
            centers[j] = np.median(X[labels == j], axis=0)
        empty = tuple(j for j in range(len(centers)) if j not in labels)
        shift = np.linalg.norm(centers - old, axis=1).max()
        yield "update", labels, centers, {"shift": shift, "empty": empty}


def above(a, b):
    return a > b * (1 + TIE)


class Isodata:
    """Holds each sample's cluster and each cluster's center by id, and tells why it stopped."""

    def __init__(self, X, centers, k, **settings):
        self.X, self.k = X, k
        self.centers, self.owners = dict(enumerate(centers)), np.full(len(X), -1)
        vars(self).update(settings)

    def step(self, phase):
        ids = sorted(self.centers)
        labels = np.array([ids.index(owner) for owner in self.owners])
        return phase, labels, np.array([self.centers[j] for j in ids]), {}

    def members(self, j):
        return self.X[self.owners == j]

    def join(self, who, ids):
        ids = np.array(sorted(ids))
        if who.any():
            self.owners[who] = ids[nearest(self.X[who], np.array([self.centers[j] for j in ids]))]

    def take_means(self):
        _, labels, centers, _ = self.step("")
        self.centers = dict(zip(sorted(self.centers), means(self.X, labels, centers), strict=True))

    def small(self):
        sizes = {j: len(self.members(j)) for j in sorted(self.centers)}
        small = [j for j in sizes if sizes[j] < self.min_size]
        return [j for j in small if len(small) < len(sizes) or j != max(sizes, key=sizes.get)]

    def wide(self, iteration):
        count = len(self.centers)
        if not (count <= self.k / 2 or (iteration % 2 == 1 and count < 2 * self.k)):
            return []
        far = np.linalg.norm(self.X - [self.centers[j] for j in self.owners], axis=1)
        return [
            j
            for j in sorted(self.centers)
            if above(self.deviations(j).max(), self.max_std)
            and (
                count <= self.k / 2
                or (
                    len(self.members(j)) > 2 * (self.min_size + 1)
                    and above(far[self.owners == j].mean(), far.mean())
                )
            )
        ]

    def deviations(self, j):
        return np.sqrt(((self.members(j) - self.centers[j]) ** 2).mean(axis=0))

    def split(self, j):
        deviations, center = self.deviations(j), self.centers[j]
        axis = next(f for f, s in enumerate(deviations) if not above(deviations.max(), s))
        offset = np.eye(len(center))[axis] * deviations[axis] / 2
        low, high = sorted([j, min(set(range(1000)) - set(self.centers))])
        self.centers[low], self.centers[high] = center - offset, center + offset
        self.join(self.owners == j, [low, high])

    def close(self):
        pairs = itertools.combinations(sorted(self.centers), 2)
        gaps = {(a, b): np.linalg.norm(self.centers[a] - self.centers[b]) for a, b in pairs}
        gaps = {pair: gap for pair, gap in gaps.items() if above(self.min_distance, gap)}
        chosen = []
        while gaps and len(chosen) < self.max_merges:
            chosen.append(list(gaps)[least(np.array(list(gaps.values())))])
            gaps = {pair: gap for pair, gap in gaps.items() if not set(pair) & set(chosen[-1])}
        return chosen

    def merge(self, pair):
        kept, gone = sorted(pair, key=lambda j: -len(self.members(j)))
        self.owners[self.owners == gone] = kept
        del self.centers[gone]
        self.take_means()

    def state(self):
        rows = {j: tuple(np.flatnonzero(self.owners == j)) for j in self.centers}
        return {(rows[j], tuple(center)) for j, center in self.centers.items()}

    def __iter__(self):
        states = [self.state()]
        quiet = []
        for iteration in range(1, self.max_iter + 1):
            self.join(np.full(len(self.X), True), self.centers)
            yield self.step("assign")
            if small := self.small():
                self.centers = {j: z for j, z in self.centers.items() if j not in small}
                self.join(np.isin(self.owners, small), self.centers)
                yield self.step("delete")
            self.take_means()
            yield self.step("update")
            wide = self.wide(iteration)
            close = [] if wide else self.close()
            quiet.append(not (small or wide or close) and self.state() == states[-1])
            if quiet[-2:] == [True, True]:
                self.stop_reason = "converged"
                return
            if iteration == self.max_iter:
                self.stop_reason = "max_iter"
                return
            for j in wide:
                self.split(j)
            for pair in close:
                self.merge(pair)
            if wide or close:
                yield self.step("split" if wide else "merge")
            if self.state() in states[iteration % 2 :: 2]:
                self.stop_reason = "cycle"
                return
            states.append(self.state())

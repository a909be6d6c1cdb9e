"""The record of DBSCAN: the order in which the samples joined, from which any step is read."""

import numpy as np

from cmeans.engine.jit import Floats, Ints, Matrix, Struct, inline, kernel
from cmeans.engine.record.events import Factors, Wave
from cmeans.engine.record.track import Model, Reader, Snapshot, Track
from cmeans.engine.samples import frozen


class Waves(Struct):
    """Where compiled code writes its steps. Each adds some samples to the newest cluster."""

    joined: Ints  # the samples, in the order in which they joined
    count: int  # of those
    last: int  # the number of the last step
    ends: Ints  # for each step, how many samples have joined
    ks: Ints  # and how many clusters there are

    def prepare(self, n: int) -> None:
        self.reserve(np.zeros, joined=n, ends=n + 1, ks=n + 1)


@inline
def add_to_wave(waves: Waves, x: int) -> None:
    waves.joined[waves.count] = x
    waves.count += 1


@inline
def end_wave(waves: Waves, opens: bool) -> None:
    waves.last += 1
    waves.ends[waves.last], waves.ks[waves.last] = waves.count, waves.ks[waves.last - 1] + opens


class WaveTrack(Track):
    core: np.ndarray

    def __init__(self, X: np.ndarray, waves: Waves, core: np.ndarray) -> None:
        (n, d), count = X.shape, waves.last + 1
        self._ends, self._ks = waves.ends[:count].copy(), waves.ks[:count].copy()
        self._joined, self.core = waves.joined[: self._ends[-1]].copy(), frozen(core)
        # For each cluster, the step before it opens; and then the last step.
        self._bounds = np.append(np.flatnonzero(np.diff(self._ks)), count - 1)
        self._labels, self._steps = np.full(n, -1, np.int32), np.zeros(n, np.int32)
        self._means, self._jcs = np.zeros((count, d)), np.zeros(count)
        growth = _Growth(X=X, joined=self._joined, ends=self._ends, ks=self._ks)
        growth.set(labels=self._labels, steps=self._steps, means=self._means, jcs=self._jcs)
        growth.reserve(np.zeros, offsets=d)
        _follow(growth, count, d)

    def __len__(self) -> int:
        return len(self._ends)

    def phases(self) -> np.ndarray:
        return np.append("start", np.where(np.diff(self._ks), "open", "grow"))

    def iterations(self) -> np.ndarray:
        return self.ks()

    def jcs(self) -> np.ndarray:
        return self._jcs

    def criteria(self) -> np.ndarray:
        return self._ends.astype(float)

    def ks(self) -> np.ndarray:
        return self._ks.astype(int)

    def reader(self, X: np.ndarray, factors: Factors) -> Reader:
        return self._read

    def _read(self, step: int) -> Snapshot:
        k, bounds = int(self._ks[step]), self._bounds
        labels = np.where(self._steps <= step, self._labels, np.int32(-1))
        latest = np.minimum(bounds[1 : k + 1], step)  # the last step of each cluster so far
        sizes = self._ends[latest] - self._ends[bounds[:k]]
        wave = self._wave(step, k - 1, int(sizes[-1])) if step else None
        phase = "start" if wave is None else "grow" if wave.number else "open"
        scores, ids = (float(self._jcs[step]), float(self._ends[step])), frozen(np.arange(k))
        return Snapshot(phase, k, *scores, labels, sizes, ids, wave, Model(self._means[latest]))

    def _wave(self, step: int, cluster: int, size: int) -> Wave:
        samples = np.sort(self._joined[self._ends[step - 1] : self._ends[step]])
        before, cores = int(self._bounds[cluster]), int(np.count_nonzero(self.core[samples]))
        opener = int(self._joined[self._ends[before]])
        return Wave(cluster, opener, step - before - 1, tuple(samples.tolist()), cores, size)


class _Growth(Struct):
    X: Matrix
    joined: Ints
    ends: Ints
    ks: Ints
    labels: Ints  # for each sample, at the end
    steps: Ints  # at which each sample joins
    means: Matrix  # for each step, of the newest cluster
    jcs: Floats
    offsets: Floats  # that mean less the cluster's first sample, which keeps the most digits


@kernel
def _follow(growth: _Growth, count: int, d: int) -> None:
    """Keep the mean and J_c up to date as the samples join one by one (Welford's method)."""
    offsets, first, size, jc = growth.offsets, growth.X[0], 0, 0.0
    for step in range(1, count):
        if growth.ks[step] > growth.ks[step - 1]:
            first, size = growth.X[growth.joined[growth.ends[step - 1]]], 0
            for f in range(d):
                offsets[f] = 0.0
        for at in range(growth.ends[step - 1], growth.ends[step]):
            x, size = growth.joined[at], size + 1
            growth.labels[x], growth.steps[x] = growth.ks[step] - 1, step
            share, square = 1 / size, 0.0
            for f in range(d):
                gap = growth.X[x][f] - first[f] - offsets[f]
                offsets[f] += gap * share
                square += gap * gap
            jc += square * (1 - share)
        growth.jcs[step] = jc
        for f in range(d):
            growth.means[step][f] = first[f] + offsets[f]

"""ISODATA (Ball and Hall): batch in which clusters are also deleted, split and merged.

Clusters stand in the order of their ids. A new one takes the lowest id that is free, so that
the numbers stay small and the colors on screen stay distinct.
"""

import itertools
import math
from collections.abc import Hashable
from weakref import WeakKeyDictionary

import numpy as np

from cmeans.engine.distances import TIE
from cmeans.engine.events import Assigned, Cut, Deleted, Merged, Pair, Split, Updated
from cmeans.engine.job import Job
from cmeans.engine.samples import Samples
from cmeans.engine.search import nearest_labels
from cmeans.engine.spreads import Spreads

_PILOT_RUNS = 3
# The thresholds that suit some data, by k, so that its restarts work them out only once.
_SUITED: WeakKeyDictionary[Samples, dict[int, dict[str, float]]] = WeakKeyDictionary()


def isodata(job: Job) -> tuple[str, int]:
    _fill_defaults(job)
    last, quiet, seen = job.settings["max_iter"], 0, set()
    for iteration in range(1, last + 1):
        changed = _assign(job, iteration)
        changed |= _delete(job, iteration)
        spreads, shift = _update(job, iteration)
        cuts = _cuts(job, spreads, iteration)
        pairs = () if cuts else _pairs(job, spreads)
        quiet = 0 if changed or shift or cuts or pairs else quiet + 1
        if quiet == 2:  # an odd iteration and an even one, which try different things
            return "converged", iteration
        if iteration == last:
            break
        if cuts:
            _split(job, iteration, cuts, spreads)
        elif pairs:
            _merge(job, iteration, pairs)
        if (state := _state(job, iteration)) in seen:
            return "cycle", iteration
        seen.add(state)
        if job.stopped():
            return "time", iteration
    return "max_iter", last


def _assign(job: Job, iteration: int) -> bool:
    labels = nearest_labels(job.X, job.centers, job.stopped)
    event = Assigned(int(np.count_nonzero(labels != job.labels)))
    job.record("assign", iteration, labels=labels, event=event)
    return event.changed > 0


def _delete(job: Job, iteration: int) -> bool:
    """Clusters with too few members go. If all are too small, the largest stays."""
    sizes, min_size = np.bincount(job.labels, minlength=len(job.ids)), job.settings["min_size"]
    small = sizes < min_size
    small[sizes.argmax()] = False
    if not small.any():
        return False
    centers, orphans = job.centers[~small], small[job.labels]
    labels = (np.cumsum(~small) - 1)[job.labels]
    labels[orphans] = nearest_labels(job.X[orphans], centers, job.stopped)
    gone = tuple(job.ids[small].tolist()), tuple(sizes[small].tolist())
    event = Deleted(*gone, min_size, spared=bool(sizes.max() < min_size))
    job.record(
        "delete", iteration, labels=labels, centers=centers, ids=job.ids[~small], event=event
    )
    return True


def _update(job: Job, iteration: int) -> tuple[Spreads, float]:
    spreads = Spreads(job.X, job.labels, len(job.ids))
    shift = math.sqrt(np.square(spreads.centers - job.centers).sum(axis=1).max())
    jc = float(spreads.squares.sum())
    job.record("update", iteration, centers=spreads.centers, jc=jc, event=Updated(shift))
    return spreads, shift


def _too_few(job: Job) -> bool:
    return len(job.ids) <= job.k / 2


def _cuts(job: Job, spreads: Spreads, iteration: int) -> tuple[Cut, ...]:
    """The clusters that are to split."""
    if not (_too_few(job) or (iteration % 2 and spreads.k < 2 * job.k)):
        return ()
    deviations, reaches = spreads.deviations(), spreads.reaches / spreads.sizes
    widest = deviations.max(axis=1)
    wide = widest > job.settings["max_std"] * (1 + TIE)
    if not _too_few(job):
        wide &= spreads.sizes > 2 * (job.settings["min_size"] + 1)
        wide &= reaches > spreads.reaches.sum() / spreads.n * (1 + TIE)
    taken = set(job.ids.tolist())
    free = (number for number in itertools.count() if number not in taken)
    cuts = []
    for j in np.flatnonzero(wide):
        axis = int(np.argmax(deviations[j] >= widest[j] * (1 - TIE)))
        cuts.append(Cut(int(job.ids[j]), next(free), axis, float(widest[j]), float(reaches[j])))
    return tuple(cuts)


def _split(job: Job, iteration: int, cuts: tuple[Cut, ...], spreads: Spreads) -> None:
    """Two centers lie half a deviation to either side of the old one, and share its members."""
    centers = dict(zip(job.ids.tolist(), job.centers, strict=True))
    owners = job.ids[job.labels]
    for cut in cuts:
        ids, members = np.sort([cut.cluster, cut.new]), owners == cut.cluster
        halves = np.array([centers[cut.cluster]] * 2)
        halves[:, cut.axis] += -cut.deviation / 2, cut.deviation / 2
        centers.update(zip(ids.tolist(), halves, strict=True))
        owners[members] = ids[nearest_labels(job.X[members], halves, job.stopped)]
    overall = None if _too_few(job) else float(spreads.reaches.sum() / spreads.n)
    ids = np.array(sorted(centers))
    labels, ordered = ids.searchsorted(owners), np.array([centers[number] for number in ids])
    event = Split(cuts, job.settings["max_std"], overall)
    job.record("split", iteration, labels=labels, centers=ordered, ids=ids, event=event)


def _pairs(job: Job, spreads: Spreads) -> tuple[Pair, ...]:
    """The clusters that are to merge: the closest first, and each at most once."""
    gaps, limit = spreads.gaps(), job.settings["min_distance"] * (1 - TIE)
    pairs: list[Pair] = []
    while len(pairs) < job.settings["max_merges"] and gaps.min() < limit:
        a, b = divmod(int(np.argmax(gaps <= gaps.min() * (1 + TIE))), spreads.k)
        kept, gone = (a, b) if spreads.sizes[a] >= spreads.sizes[b] else (b, a)
        pairs.append(Pair(int(job.ids[kept]), int(job.ids[gone]), float(gaps[a, b])))
        gaps[[a, b]] = gaps[:, [a, b]] = np.inf
    return tuple(pairs)


def _merge(job: Job, iteration: int, pairs: tuple[Pair, ...]) -> None:
    heirs = job.ids.copy()
    for pair in pairs:
        heirs[job.ids == pair.gone] = pair.kept
    ids, places = np.unique(heirs, return_inverse=True)
    # The weighted mean of two means is the mean of all their members.
    merged = Spreads(job.X, places[job.labels], len(ids))
    event = Merged(pairs, job.settings["min_distance"])
    job.record(
        "merge", iteration, labels=merged.labels, centers=merged.centers, ids=ids, event=event
    )


def _state(job: Job, iteration: int) -> Hashable:
    """All that the next iterations depend on, however the clusters are numbered."""
    order = np.lexsort(job.centers.T)
    labels = order.argsort()[job.labels]
    return iteration % 2, hash(job.centers[order].tobytes()), hash(labels.tobytes())


def _fill_defaults(job: Job) -> None:
    settings = job.settings
    settings["start_k"] = len(job.centers)
    if settings["min_size"] is None:
        settings["min_size"] = min(5, max(1, len(job.X) // (4 * job.k)))
    for name in ("max_std", "min_distance"):
        if settings[name] is None:
            settings[name] = _suited_thresholds(job)[name]


def _suited_thresholds(job: Job) -> dict[str, float]:
    """Thresholds under which a good partition into k would neither split nor merge.

    They depend on the data and k alone, so every start is judged by the same ones.
    """
    from cmeans.engine.fitting import fit  # which imports this module, through the table

    known = _SUITED.setdefault(job.samples, {})
    if job.k in known:
        return known[job.k]
    pilots = (
        fit(job.samples, job.k, "batch", "greedy-k-means++", run=run, should_stop=job.stopped)
        for run in range(_PILOT_RUNS)
    )
    used, labels = np.unique(min(pilots, key=lambda pilot: pilot.jc).labels, return_inverse=True)
    spreads = Spreads(job.X, labels, len(used))
    # A single cluster has no gap, and wants any two centers to merge.
    extent = float(np.linalg.norm(np.ptp(job.samples.box, axis=0)))
    suited = {
        "max_std": 1.5 * float(spreads.deviations().max()),
        "min_distance": min(float(spreads.gaps().min()) / 2, 2 * extent),
    }
    if not job.stopped():
        known[job.k] = suited
    return suited

"""ISODATA (Ball and Hall): batch in which clusters are also deleted, split and merged.

Clusters stand in the order of their ids. A new one takes the lowest id that is free, so that
the numbers stay small and the colors on screen stay distinct.
"""

import itertools
from collections.abc import Hashable

import numpy as np

from cmeans.engine.algorithms.isodata_defaults import fill_defaults
from cmeans.engine.fast.blocks import nearest_labels
from cmeans.engine.fast.spreads import Spreads
from cmeans.engine.record.events import Assigned, Cut, Deleted, Merged, Pair, Split, Updated
from cmeans.engine.record.recorder import LiveStage
from cmeans.engine.ties import TIE


def isodata(stage: LiveStage) -> tuple[str, int]:
    fill_defaults(stage)
    last, quiet, seen = stage.settings["max_iter"], 0, set()
    for iteration in range(1, last + 1):
        changed = _assign(stage, iteration)
        changed |= _delete(stage, iteration)
        spreads, shift = _update(stage, iteration)
        cuts = _cuts(stage, spreads, iteration)
        pairs = () if cuts else _pairs(stage, spreads)
        quiet = 0 if changed or shift or cuts or pairs else quiet + 1
        if quiet == 2:  # an odd iteration and an even one, which try different things
            return "converged", iteration
        if iteration == last:
            break
        if cuts:
            _split(stage, iteration, cuts, spreads)
        elif pairs:
            _merge(stage, iteration, pairs)
        if (state := _state(stage, iteration)) in seen:
            return "cycle", iteration
        seen.add(state)
        if stage.deadline.pause_or_stop():
            return "time", iteration
    return "max_iter", last


def _assign(stage: LiveStage, iteration: int) -> bool:
    labels = nearest_labels(stage.X, stage.centers, "euclidean", stage.deadline)
    event = Assigned(int(np.count_nonzero(labels != stage.labels)))
    stage.record("assign", iteration, labels=labels, event=event)
    return event.changed > 0


def _delete(stage: LiveStage, iteration: int) -> bool:
    """Clusters with too few members go. If all are too small, the largest stays."""
    sizes, min_size = (
        np.bincount(stage.labels, minlength=len(stage.ids)),
        stage.settings["min_size"],
    )
    small = sizes < min_size
    small[sizes.argmax()] = False
    if not small.any():
        return False
    centers, orphans = stage.centers[~small], small[stage.labels]
    labels = (np.cumsum(~small) - 1)[stage.labels]
    labels[orphans] = nearest_labels(stage.X[orphans], centers, "euclidean", stage.deadline)
    gone = tuple(stage.ids[small].tolist()), tuple(sizes[small].tolist())
    event = Deleted(*gone, min_size, spared=bool(sizes.max() < min_size))
    stage.record(
        "delete", iteration, labels=labels, centers=centers, ids=stage.ids[~small], event=event
    )
    return True


def _update(stage: LiveStage, iteration: int) -> tuple[Spreads, float]:
    spreads = Spreads(stage.X, stage.labels, len(stage.ids))
    shift = stage.longest_move_to(spreads.centers)
    jc = float(spreads.squares.sum())
    stage.record("update", iteration, centers=spreads.centers, jc=jc, event=Updated(shift))
    return spreads, shift


def _too_few(stage: LiveStage) -> bool:
    return len(stage.ids) <= stage.k / 2


def _cuts(stage: LiveStage, spreads: Spreads, iteration: int) -> tuple[Cut, ...]:
    """The clusters that are to split."""
    if not (_too_few(stage) or (iteration % 2 and spreads.k < 2 * stage.k)):
        return ()
    deviations, reaches = spreads.deviations(), spreads.reaches / spreads.sizes
    widest = deviations.max(axis=1)
    wide = widest > stage.settings["max_std"] * (1 + TIE)
    if not _too_few(stage):
        wide &= spreads.sizes > 2 * (stage.settings["min_size"] + 1)
        wide &= reaches > spreads.reaches.sum() / spreads.n * (1 + TIE)
    taken = set(stage.ids.tolist())
    free = (number for number in itertools.count() if number not in taken)
    cuts = []
    for j in np.flatnonzero(wide):
        axis = int(np.argmax(deviations[j] >= widest[j] * (1 - TIE)))
        cuts.append(Cut(int(stage.ids[j]), next(free), axis, float(widest[j]), float(reaches[j])))
    return tuple(cuts)


def _split(stage: LiveStage, iteration: int, cuts: tuple[Cut, ...], spreads: Spreads) -> None:
    """Two centers lie half a deviation to either side of the old one, and share its members."""
    centers = dict(zip(stage.ids.tolist(), stage.centers, strict=True))
    owners = stage.ids[stage.labels]
    for cut in cuts:
        ids, members = np.sort([cut.cluster, cut.new]), owners == cut.cluster
        halves = np.array([centers[cut.cluster]] * 2)
        halves[:, cut.axis] += -cut.deviation / 2, cut.deviation / 2
        centers.update(zip(ids.tolist(), halves, strict=True))
        owners[members] = ids[nearest_labels(stage.X[members], halves, "euclidean", stage.deadline)]
    overall = None if _too_few(stage) else float(spreads.reaches.sum() / spreads.n)
    ids = np.array(sorted(centers))
    labels, ordered = ids.searchsorted(owners), np.array([centers[number] for number in ids])
    event = Split(cuts, stage.settings["max_std"], overall)
    stage.record("split", iteration, labels=labels, centers=ordered, ids=ids, event=event)


def _pairs(stage: LiveStage, spreads: Spreads) -> tuple[Pair, ...]:
    """The clusters that are to merge: the closest first, and each at most once."""
    gaps, limit = spreads.gaps(), stage.settings["min_distance"] * (1 - TIE)
    pairs: list[Pair] = []
    while len(pairs) < stage.settings["max_merges"] and gaps.min() < limit:
        a, b = divmod(int(np.argmax(gaps <= gaps.min() * (1 + TIE))), spreads.k)
        kept, gone = (a, b) if spreads.sizes[a] >= spreads.sizes[b] else (b, a)
        pairs.append(Pair(int(stage.ids[kept]), int(stage.ids[gone]), float(gaps[a, b])))
        gaps[[a, b]] = gaps[:, [a, b]] = np.inf
    return tuple(pairs)


def _merge(stage: LiveStage, iteration: int, pairs: tuple[Pair, ...]) -> None:
    heirs = stage.ids.copy()
    for pair in pairs:
        heirs[stage.ids == pair.gone] = pair.kept
    ids, places = np.unique(heirs, return_inverse=True)
    # The weighted mean of two means is the mean of all their members.
    merged = Spreads(stage.X, places[stage.labels], len(ids))
    event = Merged(pairs, stage.settings["min_distance"])
    stage.record(
        "merge", iteration, labels=merged.labels, centers=merged.centers, ids=ids, event=event
    )


def _state(stage: LiveStage, iteration: int) -> Hashable:
    """All that the next iterations depend on, however the clusters are numbered."""
    order = np.lexsort(stage.centers.T)
    labels = order.argsort()[stage.labels]
    return iteration % 2, hash(stage.centers[order].tobytes()), hash(labels.tobytes())

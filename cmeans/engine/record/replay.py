"""The record of a stage that moves samples between clusters, and the cursor that replays it.

Labels are stored as a list of changes. Centers are means of labels wherever they can be, and
are worked out on reading; the others (a start, an empty cluster's) come from keyframes.
"""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from cmeans.engine.clusters import Clusters, recount, relabel, take_mean
from cmeans.engine.fast.arrays import copy
from cmeans.engine.jit import IntMatrix, Ints, Matrix, kernel
from cmeans.engine.record.events import Assigned, Factors, Swapped, Swept, Updated, Visit
from cmeans.engine.record.tape import ANCHOR, DETAILS, END, ITERATION, JC, PHASE
from cmeans.engine.record.track import Model, Reader, Snapshot, Track


class Keyframe(NamedTuple):
    step: int  # the first step that it holds for
    centers: np.ndarray  # measured from the origin
    ids: np.ndarray
    relocated: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False)
class ChangeTrack(Track):
    labels: np.ndarray | None  # before the first step; None if no sample had a cluster
    steps: np.ndarray  # a row for each step, with the columns of tape.py
    changes: np.ndarray  # a row (sample, new label) for each change
    keyframes: tuple[Keyframe, ...]
    events: Mapping[int, Any]  # by step; a compiled algorithm's are in the rows instead
    own_criteria: np.ndarray | None  # None where the criterion is J_c
    phase_names: tuple[str, ...]  # the names of the numbers in the column PHASE
    by_id: bool  # whether `changes` holds clusters' ids, and not their places

    def __len__(self) -> int:
        return len(self.steps)

    def phases(self) -> np.ndarray:
        return np.array(self.phase_names)[self.steps[:, PHASE].astype(int)]

    def iterations(self) -> np.ndarray:
        return self.steps[:, ITERATION].astype(int)

    def jcs(self) -> np.ndarray:
        return self.steps[:, JC]

    def criteria(self) -> np.ndarray:
        return self.jcs() if self.own_criteria is None else self.own_criteria

    def ks(self) -> np.ndarray:
        counts = np.empty(len(self), int)
        for frame in self.keyframes:
            counts[frame.step :] = len(frame.ids)
        return counts

    def reader(self, X: np.ndarray, factors: Factors) -> Reader:
        return Cursor(X, self, factors).read

    def ends_on_means(self) -> bool:
        return bool(self.steps[-1, ANCHOR] == self.steps[-1, END])

    def nbytes(self) -> int:
        parts = (frame.centers for frame in self.keyframes)
        objects = len(self.keyframes) + len(self.events)
        return super().nbytes() + sum(part.nbytes for part in parts) + 300 * objects


class _Replay(Clusters):
    """Two partitions: the step's own (`shown_…`), and the earlier one whose means are its centers.

    They differ after an `assign`, where the labels have changed and the centers have not.
    """

    changes: IntMatrix
    anchor: int
    end: int
    shown_labels: Ints
    shown_sizes: Ints
    shown_centers: Matrix
    counted: bool


@kernel
def _advance(replay: _Replay, end: int, anchor: int) -> None:
    changes, labels, sizes = replay.changes, replay.shown_labels, replay.shown_sizes
    for at in range(replay.end, end):
        x, target = changes[at][0], changes[at][1]
        # Entry 0 counts the unassigned samples.
        sizes[labels[x] + 1] -= 1
        sizes[target + 1] += 1
        labels[x] = target
    replay.end = end
    if anchor < 0:
        return
    if replay.counted and anchor - replay.anchor < replay.n // 2:
        for at in range(replay.anchor, anchor):
            relabel(replay, changes[at][0], changes[at][1])
    else:
        for at in range(replay.anchor, anchor):
            replay.labels[changes[at][0]] = changes[at][1]
        recount(replay, 0, replay.k)
    replay.anchor, replay.counted = anchor, True
    for j in range(replay.k):
        if replay.changed[j]:
            take_mean(replay, j)
        if replay.sizes[j]:
            copy(replay.centers[j], replay.shown_centers[j], replay.d)


class Cursor:
    """Reads the steps of a track in rising order, each at the cost of what changed."""

    def __init__(self, X: np.ndarray, track: ChangeTrack, factors: Factors) -> None:
        self.track, self._factors = track, factors
        k = max(len(frame.ids) for frame in track.keyframes)
        if track.by_id:
            k = 1 + int(np.concatenate([frame.ids for frame in track.keyframes]).max())
        self._replay = replay = _Replay().prepare(X, k)
        if track.labels is None:
            replay.labels[:] = -1
            sizes = np.zeros(k + 1, np.int32)
        else:
            replay.labels[:] = track.keyframes[0].ids[track.labels] if track.by_id else track.labels
            sizes = np.bincount(replay.labels + 1, minlength=k + 1).astype(np.int32)
        replay.set(changes=track.changes, shown_labels=replay.labels.copy(), shown_sizes=sizes)
        replay.shown_centers = np.empty((k, X.shape[1]))

    def read(self, step: int) -> Snapshot:
        self._seek(step)
        row, own, frame = self.row, self.track.own_criteria, self.frame
        scores = row[JC], row[JC] if own is None else float(own[step])
        # An `update` leaves the memberships as they were.
        behind = self._frame_at(step - 1) if step and self.phase == "update" else frame
        clusters = self.labels, self.sizes, frame.ids
        models = Model(self.centers), Model(behind.centers)
        return Snapshot(self.phase, int(row[ITERATION]), *scores, *clusters, self._event(), *models)

    def _frame_at(self, step: int) -> Keyframe:
        frames = self.track.keyframes
        return frames[bisect_right(frames, step, key=lambda frame: frame.step) - 1]

    def _seek(self, step: int) -> None:
        """Set `row`, `phase`, `frame`, `labels`, `centers` and `sizes`, until the next seek."""
        replay = self._replay
        self.step, self.row = step, self.track.steps[step].tolist()
        self.phase = self.track.phase_names[int(self.row[PHASE])]
        self.frame = self._frame_at(step)
        k = len(self.frame.ids)
        self.labels, self.sizes = replay.shown_labels, replay.shown_sizes[1 : k + 1]
        self.centers = replay.shown_centers[:k]
        self.centers[:] = self.frame.centers
        _advance(replay, int(self.row[END]), int(self.row[ANCHOR]))
        if self.track.by_id:
            places = np.full(replay.k + 1, -1, np.int32)  # the last is for the unassigned
            places[self.frame.ids] = np.arange(k)
            self.labels, self.sizes = places[self.labels], replay.shown_sizes[self.frame.ids + 1]

    def _event(self) -> Any:
        if self.step in self.track.events:
            return self.track.events[self.step]
        first, second, *_ = details = self.row[DETAILS:]
        if self.phase == "assign":
            return Assigned(int(first))
        if self.phase == "update":
            relocated = self.frame.relocated if self.frame.step == self.step else ()
            return Updated(first, tuple(np.flatnonzero(self.sizes == 0).tolist()), relocated)
        if self.phase == "sweep":
            return Swept(int(first))
        if self.phase == "swap":
            return Swapped(int(first), int(second))
        sample, source, target = map(int, details[:3])
        moved = self.phase == "move"
        n_source = int(self.sizes[source]) + moved if source >= 0 else 0
        n_target = int(self.sizes[target]) - moved if target >= 0 else 0
        pairs = (source, target), (n_source, n_target), (details[3], details[4])
        return Visit.of(sample, *pairs, self._factors)

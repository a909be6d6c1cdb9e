"""A finished run: every step of it, immutable and quick to reach."""

from __future__ import annotations

import operator
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, overload

import numpy as np

from cmeans.engine.clock import Deadline, ShouldStop
from cmeans.engine.collapse import Groups, distinct_centers, merged_centers, warn_caller
from cmeans.engine.fast.blocks import nearest_labels
from cmeans.engine.record.recorder import LiveStage
from cmeans.engine.record.tape import ANCHOR, END, ITERATION, JC, PHASE
from cmeans.engine.record.track import Cursor, Track
from cmeans.engine.samples import Samples, frozen
from cmeans.engine.settings import check_whole
from cmeans.engine.starts.reading import read_points
from cmeans.engine.starts.seeding import Picks
from cmeans.engine.table import ALGORITHMS, find_algorithm
from cmeans.text import InputError, Message


@dataclass(frozen=True)
class Stage:
    """The part of a history that one algorithm made."""

    algorithm: str
    settings: dict[str, Any]
    first_step: int
    n_iter: int
    stop_reason: str
    swaps_tried: int = 0
    merged: Groups = ()  # the groups of fuzzy centers that ended in one place

    def warning(self, k: int) -> Message | None:
        """What to tell a program whose k centers have merged."""
        if not self.merged:
            return None
        distinct = distinct_centers(k, self.merged)
        return Message("engine.merged", k=k, distinct=distinct, m=str(self.settings.get("m")))


@dataclass(frozen=True)
class Beginning:
    """How a run was started."""

    k: int  # as asked for, which ISODATA need not reach
    init: str  # see `name_of_start`
    seed: int
    run: int


@dataclass(frozen=True, eq=False)
class Step:
    index: int
    phase: str
    iteration: int  # within its stage
    algorithm: str
    labels: np.ndarray = field(repr=False)  # n; −1 for a sample with no cluster yet
    centers: np.ndarray = field(repr=False)  # k × d
    jc: float
    criterion: float  # the algorithm's own
    sizes: np.ndarray = field(repr=False)
    ids: np.ndarray = field(repr=False)  # each cluster's identity, which outlasts renumbering
    event: Any
    _memberships: Callable[[Any], np.ndarray] | None = field(default=None, repr=False)

    @cached_property
    def memberships(self) -> np.ndarray | None:
        """n × k, or None if the algorithm's memberships are all 0 or 1."""
        return self.memberships_of(slice(None))

    def memberships_of(self, rows: np.ndarray | slice) -> np.ndarray | None:
        """Those rows of `memberships`, at their cost alone."""
        return None if self._memberships is None else frozen(self._memberships(rows))


@dataclass(frozen=True, eq=False, repr=False)
class History(Sequence[Step]):
    """A sequence of steps. Its own `labels`, `centers` and the like are those at the end."""

    stages: tuple[Stage, ...]
    labels: np.ndarray
    start: Beginning
    seeding: Picks  # what came before step 0
    _centers: np.ndarray  # measured from the origin
    _ids: np.ndarray
    _samples: Samples
    _tracks: tuple[Track, ...]

    @property
    def algorithm(self) -> str:
        return self.stages[-1].algorithm

    @property
    def n_iter(self) -> int:
        return self.stages[-1].n_iter

    @property
    def stop_reason(self) -> str:
        return self.stages[-1].stop_reason

    @property
    def swaps_tried(self) -> int:
        return sum(stage.swaps_tried for stage in self.stages)

    @property
    def k(self) -> int:
        return len(self._centers)

    @cached_property
    def centers(self) -> np.ndarray:
        return frozen(self._centers + self._samples.origin)

    @property
    def X(self) -> np.ndarray:
        """The samples that were clustered."""
        X, origin = self._samples.X, self._samples.origin
        return frozen(X + origin) if origin.any() else X

    @property
    def features(self) -> tuple[str, ...]:
        """The names of the columns, if the samples came as a DataFrame."""
        return self._samples.features

    def predict(self, X: Any) -> np.ndarray:
        """The nearest final center to each of these samples, by the algorithm's own distance."""
        columns = [*map(str, getattr(X, "columns", ()))]
        if self.features and columns and tuple(columns) != self.features:
            if lacking := [name for name in self.features if name not in columns]:
                raise InputError("notebook.new_lacks", names=lacking, count=len(lacking))
            X = X[[X.columns[columns.index(name)] for name in self.features]]
        points = read_points(self._samples, X, Message("engine.the_new_samples"))
        metric = ALGORITHMS[self.algorithm].metric
        return nearest_labels(points, self._centers.copy(), metric, Deadline(None, None))

    @property
    def jc(self) -> float:
        return float(self.jcs[-1])

    @property
    def criterion(self) -> float:
        return float(self.criteria[-1])

    def _column(self, column: int) -> np.ndarray:
        return np.concatenate([track.steps[:, column] for track in self._tracks])

    @cached_property
    def phases(self) -> np.ndarray:
        parts = [np.array(t.phases)[t.steps[:, PHASE].astype(int)] for t in self._tracks]
        return frozen(np.concatenate(parts))

    @cached_property
    def iterations(self) -> np.ndarray:
        return frozen(self._column(ITERATION).astype(int))

    @cached_property
    def jcs(self) -> np.ndarray:
        return frozen(self._column(JC))

    @cached_property
    def criteria(self) -> np.ndarray:
        if all(track.criteria is None for track in self._tracks):
            return self.jcs
        parts = [t.steps[:, JC] if t.criteria is None else t.criteria for t in self._tracks]
        return frozen(np.concatenate(parts))

    @cached_property
    def ks(self) -> np.ndarray:
        """The number of clusters at each step."""
        counts = np.empty(len(self), int)
        for stage, track in zip(self.stages, self._tracks, strict=True):
            for frame in track.keyframes:
                counts[stage.first_step + frame.step :] = len(frame.centers)
        return frozen(counts)

    @property
    def nbytes(self) -> int:
        """The memory held, with any copy of the data and with room for the per-step arrays."""
        copied = 0 if self._samples.is_shared else self._samples.X.nbytes
        held = copied + self.labels.nbytes + self._centers.nbytes
        return held + sum(track.nbytes for track in self._tracks) + 48 * len(self)

    def __len__(self) -> int:
        return self.stages[-1].first_step + len(self._tracks[-1].steps)

    def __repr__(self) -> str:
        end = f"jc={self.jc:.6g}, stop_reason={self.stop_reason!r}"
        return f"<History of {self.algorithm}: k={self.k}, {len(self)} steps, {end}>"

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> list[Step]: ...
    def __getitem__(self, index: int | slice) -> Step | list[Step]:
        if isinstance(index, slice):
            return list(self.walk(range(len(self))[index]))
        return next(self.walk([index]))

    def __iter__(self) -> Iterator[Step]:
        return self.walk(range(len(self)))

    def walk(self, indices: Iterable[int]) -> Iterator[Step]:
        """The steps at `indices`. While these rise, each costs only what changed in between."""
        firsts = [stage.first_step for stage in self.stages]
        cursor, last, length = None, 0, len(self)
        for given in indices:
            if not -length <= operator.index(given) < length:
                raise IndexError(f"step {given} of {length}")
            index = int(given) % length
            part = bisect_right(firsts, index) - 1
            if cursor is None or cursor.track is not self._tracks[part] or index < last:
                cursor = Cursor(self._samples.X, self._tracks[part])
            cursor.seek(index - firsts[part])
            last = index
            yield self._step(index, self.stages[part], cursor)

    def _step(self, index: int, stage: Stage, cursor: Cursor) -> Step:
        row, criteria = cursor.row, cursor.track.criteria
        algorithm = ALGORITHMS[stage.algorithm]
        memberships = algorithm.memberships if index else None
        return Step(
            index,
            cursor.phase,
            int(row[ITERATION]),
            stage.algorithm,
            frozen(cursor.labels.copy()),
            frozen(cursor.centers + self._samples.origin),
            row[JC],
            row[JC] if criteria is None else float(criteria[cursor.step]),
            frozen(cursor.sizes.astype(int)),
            cursor.frame.ids,
            cursor.event(algorithm.factors),
            memberships and partial(_memberships, stage, self._samples.X, _centers_behind(cursor)),
        )

    def then(
        self,
        algorithm: str,
        *,
        seed: int = 0,
        time_limit: float | None = None,
        should_stop: ShouldStop | None = None,
        **settings: Any,
    ) -> History:
        """A longer history, in which `algorithm` goes on from this one's partition and centers."""
        stage = LiveStage(
            self._samples,
            algorithm,
            find_algorithm(algorithm).fill(settings),
            k=self.start.k,
            seed=check_whole("seed", seed, 0, 2**64),
            run=0,
            deadline=Deadline(time_limit, should_stop),
        )
        last = self._tracks[-1].steps[-1]
        stage.resume(self.labels, self._centers, self._ids, bool(last[ANCHOR] == last[END]))
        longer = finish(stage, self.start, self.seeding, self)
        warn_caller(longer.stages[-1].warning(longer.k))
        return longer


def _memberships(stage: Stage, X: np.ndarray, centers: np.ndarray, rows: Any) -> np.ndarray:
    compute: Any = ALGORITHMS[stage.algorithm].memberships
    return compute(np.ascontiguousarray(X[rows]), centers, stage.settings)


def _centers_behind(cursor: Cursor) -> np.ndarray:
    """The centers that a step's memberships follow from: an `update` leaves them as they were."""
    frames = cursor.track.keyframes
    if cursor.phase == "update":
        return frames[bisect_right(frames, cursor.step - 1, key=lambda f: f.step) - 1].centers
    return cursor.frame.centers


def finish(
    live: LiveStage, start: Beginning, seeding: Picks, earlier: History | None = None
) -> History:
    """Run a stage's algorithm, and put its steps after those of `earlier`."""
    algorithm = ALGORITHMS[live.algorithm]
    stop_reason, n_iter = algorithm.rule(live)
    stages, tracks = ((), ()) if earlier is None else (earlier.stages, earlier._tracks)
    first_step = 0 if earlier is None else len(earlier)
    merged = merged_centers(live.X, live.centers) if algorithm.memberships else ()
    facts = n_iter, stop_reason, live.swaps_tried, merged
    stage = Stage(live.algorithm, live.settings, first_step, *facts)
    end = live.labels, start, seeding, live.centers, live.ids
    return History((*stages, stage), *end, live.samples, (*tracks, live.track()))

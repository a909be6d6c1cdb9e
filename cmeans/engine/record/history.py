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
from cmeans.engine.collapse import (
    Collapse,
    Groups,
    collapsed_components,
    distinct_centers,
    merged_centers,
    merged_warning,
    warn_caller,
)
from cmeans.engine.fast.blocks import nearest_labels
from cmeans.engine.neighborhoods import neighbors_of
from cmeans.engine.record.recorder import LiveStage
from cmeans.engine.record.track import Model, Reader, Snapshot, Track
from cmeans.engine.samples import Samples, frozen
from cmeans.engine.settings import check_whole
from cmeans.engine.starts.reading import read_points
from cmeans.engine.starts.seeding import Picks
from cmeans.engine.table import ALGORITHMS, Algorithm, find_algorithm
from cmeans.engine.ties import TIE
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
    merged: Groups = ()  # the groups of soft clusters that ended as one
    collapsed: tuple[Collapse, ...] = ()  # a mixture's components that ended flat

    def warning(self, k: int) -> Message | None:
        """What to tell a program whose k centers have merged."""
        if not self.merged:
            return None
        distinct = distinct_centers(k, self.merged)
        return merged_warning("merged", self.settings, k=k, distinct=distinct)


@dataclass(frozen=True)
class Beginning:
    """How a run was started."""

    k: int  # as asked for, which ISODATA need not reach; 0 for an algorithm with no k
    init: str  # see `name_of_start`; "none" for an algorithm with no start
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
    weights: np.ndarray | None = field(default=None, repr=False)  # k, for a mixture
    _covariances: np.ndarray | None = field(default=None, repr=False)
    _memberships: Callable[[Any], np.ndarray] | None = field(default=None, repr=False)
    _log_densities: Callable[[Any], np.ndarray] | None = field(default=None, repr=False)

    @cached_property
    def covariances(self) -> np.ndarray | None:
        """k × d × d for a mixture, and else None."""
        return _as_matrices(self._covariances)

    def log_densities_of(self, rows: np.ndarray | slice) -> np.ndarray | None:
        """For a mixture, ln N(x | z_j, Σ_j) of those rows, by this step's own parameters."""
        return None if self._log_densities is None else frozen(self._log_densities(rows))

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
    _model: Model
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
        return len(self._ids)

    @cached_property
    def centers(self) -> np.ndarray:
        return frozen(self._model.centers + self._samples.origin)

    @property
    def weights(self) -> np.ndarray | None:
        return self._model.weights

    @cached_property
    def covariances(self) -> np.ndarray | None:
        return _as_matrices(self._model.covariances)

    @property
    def tree(self) -> np.ndarray | None:
        """SciPy's linkage matrix with all n − 1 merges, if the run began as hierarchical."""
        return self._tracks[0].tree

    @property
    def tree_ids(self) -> np.ndarray | None:
        """The cluster's id for each node of `tree`: first the n samples, then each merge."""
        return self._tracks[0].tree_ids

    @property
    def core(self) -> np.ndarray | None:
        """For DBSCAN, whether each sample is a core sample."""
        return self._tracks[0].core

    def neighbors_of(self, row: int) -> np.ndarray:
        """For DBSCAN, the rows within eps of this one, itself included."""
        if self.core is None:
            raise InputError("engine.no_neighbors", algorithm=self.algorithm)
        return neighbors_of(self._samples.X, row, self.stages[0].settings["eps"])

    def neighbor_counts(self, rows: Iterable[int]) -> np.ndarray:
        """How many those are, for each of these rows. Each costs a pass over the samples."""
        return np.array([len(self.neighbors_of(row)) for row in rows], int)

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
        """Each sample's nearest final center, or in a mixture its likeliest component."""
        row = self._with_centers()
        columns = [*map(str, getattr(X, "columns", ()))]
        if self.features and columns and tuple(columns) != self.features:
            if lacking := [name for name in self.features if name not in columns]:
                raise InputError("notebook.new_lacks", names=lacking, count=len(lacking))
            X = X[[X.columns[columns.index(name)] for name in self.features]]
        points = read_points(self._samples, X, Message("engine.the_new_samples"))
        if row.has_covariances and row.memberships:
            shares = row.memberships(points, self._model, self.stages[-1].settings)
            is_largest = shares >= shares.max(axis=1, keepdims=True) * (1 - TIE)
            return is_largest.argmax(axis=1).astype(np.int32)
        return nearest_labels(points, self._model.centers.copy(), row.metric, Deadline(None, None))

    def _with_centers(self) -> Algorithm:
        if not ALGORITHMS[self.algorithm].has_centers:
            raise InputError("engine.no_centers", algorithm=self.algorithm)
        return ALGORITHMS[self.algorithm]

    @property
    def jc(self) -> float:
        return float(self.jcs[-1])

    @property
    def criterion(self) -> float:
        return float(self.criteria[-1])

    @cached_property
    def phases(self) -> np.ndarray:
        return frozen(np.concatenate([track.phases() for track in self._tracks]))

    @cached_property
    def iterations(self) -> np.ndarray:
        return frozen(np.concatenate([track.iterations() for track in self._tracks]))

    @cached_property
    def jcs(self) -> np.ndarray:
        return frozen(np.concatenate([track.jcs() for track in self._tracks]))

    @cached_property
    def criteria(self) -> np.ndarray:
        if not any(ALGORITHMS[stage.algorithm].has_own_criterion for stage in self.stages):
            return self.jcs
        return frozen(np.concatenate([track.criteria() for track in self._tracks]))

    @cached_property
    def ks(self) -> np.ndarray:
        """The number of clusters at each step."""
        return frozen(np.concatenate([track.ks() for track in self._tracks]))

    @property
    def nbytes(self) -> int:
        """The memory held, with any copy of the data and with room for the per-step arrays."""
        copied = 0 if self._samples.is_shared else self._samples.X.nbytes
        held = copied + self.labels.nbytes + self._model.centers.nbytes
        return held + sum(track.nbytes() for track in self._tracks) + 48 * len(self)

    def __len__(self) -> int:
        return self.stages[-1].first_step + len(self._tracks[-1])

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
        read: Reader | None = None
        last, length = 0, len(self)
        for given in indices:
            if not -length <= operator.index(given) < length:
                raise IndexError(f"step {given} of {length}")
            index = int(given) % length
            part = bisect_right(firsts, index) - 1
            stage = self.stages[part]
            if read is None or not firsts[part] <= last <= index:
                factors = ALGORITHMS[stage.algorithm].factors
                read = self._tracks[part].reader(self._samples.X, factors)
            last = index
            yield self._step(index, stage, read(index - firsts[part]))

    def _step(self, index: int, stage: Stage, shot: Snapshot) -> Step:
        row, X, model = ALGORITHMS[stage.algorithm], self._samples.X, shot.model
        memberships = log_densities = None
        if row.memberships and index:
            memberships = partial(_of_rows, row.memberships, X, (shot.behind, stage.settings))
        if row.log_densities:
            own = model._replace(centers=model.centers.copy())
            log_densities = partial(_of_rows, row.log_densities, X, (own,))
        return Step(
            index,
            shot.phase,
            shot.iteration,
            stage.algorithm,
            frozen(shot.labels.copy()),
            frozen(model.centers + self._samples.origin),
            shot.jc,
            shot.criterion,
            frozen(shot.sizes.astype(int)),
            shot.ids,
            shot.event,
            model.weights,
            model.covariances,
            memberships,
            log_densities,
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
        self._with_centers()
        if not find_algorithm(algorithm).has_start:
            raise InputError("engine.cannot_follow", algorithm=algorithm)
        stage = LiveStage(
            self._samples,
            algorithm,
            find_algorithm(algorithm).fill(settings),
            k=self.start.k,
            seed=check_whole("seed", seed, 0, 2**64),
            run=0,
            deadline=Deadline(time_limit, should_stop),
        )
        stage.resume(self.labels, self._model.centers, self._ids, self._tracks[-1].ends_on_means())
        longer = finish(stage, self.start, self.seeding, self)
        warn_caller(longer.stages[-1].warning(longer.k))
        return longer


def _of_rows(
    compute: Callable[..., np.ndarray], X: np.ndarray, arguments: tuple[Any, ...], rows: Any
) -> np.ndarray:
    return compute(np.ascontiguousarray(X[rows]), *arguments)


def _as_matrices(covariances: np.ndarray | None) -> np.ndarray | None:
    if covariances is None or covariances.ndim == 3:
        return covariances
    return frozen(covariances[:, :, None] * np.eye(covariances.shape[1]))


def finish(
    live: LiveStage, start: Beginning, seeding: Picks, earlier: History | None = None
) -> History:
    """Run a stage's algorithm, and put its steps after those of `earlier`."""
    algorithm = ALGORITHMS[live.algorithm]
    stop_reason, n_iter = algorithm.rule(live)
    stages, tracks = ((), ()) if earlier is None else (earlier.stages, earlier._tracks)
    first_step = 0 if earlier is None else len(earlier)
    merged = merged_centers(live.X, live.model) if algorithm.memberships else ()
    collapsed = collapsed_components(live.model, live.samples, live.settings)
    facts = n_iter, stop_reason, live.swaps_tried, merged, collapsed
    stage = Stage(live.algorithm, live.settings, first_step, *facts)
    end = live.labels, start, seeding, live.model, live.ids
    return History((*stages, stage), *end, live.samples, (*tracks, live.track()))

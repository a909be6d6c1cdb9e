"""One stage of a run while it is going on: what a rule is given, and records its steps into."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from cmeans.engine.clock import Deadline
from cmeans.engine.record.replay import ChangeTrack, Keyframe
from cmeans.engine.record.tape import COLUMNS, DETAILS, TAPED_PHASES
from cmeans.engine.record.track import Model, Track
from cmeans.engine.run.state import Run
from cmeans.engine.samples import Samples, frozen


class LiveStage:
    """A rule takes a LiveStage, records its steps, and returns (stop_reason, n_iter).

    X and all centers are measured from `samples.origin`; the history adds it back.
    `labels`, `centers` and `ids` are read-only, and are those of the last recorded step.
    """

    def __init__(
        self,
        samples: Samples,
        algorithm: str,
        settings: dict[str, Any],
        *,
        k: int,
        seed: int,
        run: int,
        deadline: Deadline,
    ) -> None:
        self.samples, self.X = samples, samples.X
        self.algorithm = algorithm
        self.settings = dict(settings)  # an algorithm fills in those that were left to it
        self.k = k  # as asked for, which need not be the number of starting centers
        self.seed, self.run = seed, run
        self.deadline = deadline  # a rule asks it `pause_or_stop()` at least once an iteration
        self.swaps_tried = 0
        self._handed_in: tuple[Track, Model] | None = None
        self._started: Run | None = None
        self._centers_are_means = False  # as far as is known
        self._phases = list(TAPED_PHASES)
        self._first_labels: np.ndarray | None = None
        self._rows: list[float] = []  # the first columns of the steps from `record`, end to end
        self._steps: list[np.ndarray] = []  # the steps of a kernel, which follow those
        self._step_count = self._change_count = 0
        self._changes: list[np.ndarray] = [np.empty((0, 2), np.int32)]
        self._by_id = False
        self._keyframes: list[Keyframe] = []
        self._events: dict[int, Any] = {}
        self._criteria: dict[int, float] = {}

    def begin(self, started: Run) -> None:
        """Begin with the centers that a start method has placed, and record the `start` step."""
        self._started, clusters = started, started.clusters
        self.resume(frozen(clusters.labels.copy()), clusters.centers, np.arange(clusters.k), False)
        self._first_labels = None
        self.record("start", 0, jc=math.nan)

    def resume(
        self, labels: np.ndarray, centers: np.ndarray, ids: np.ndarray, centers_are_means: bool
    ) -> None:
        """Go on from where an earlier stage ended."""
        self._first_labels = labels
        self.labels, self._centers_are_means = labels, centers_are_means
        self._add_keyframe(centers, frozen(ids))

    def record(
        self,
        phase: str,
        iteration: int,
        *,
        labels: np.ndarray | None = None,
        centers: np.ndarray | None = None,
        ids: Any = None,
        jc: float | None = None,
        criterion: float | None = None,
        event: Any = None,
    ) -> None:
        """Add a step. What is left out is as before, and J_c is computed unless it is given.

        The arrays are copied. When the number of centers changes, give `labels` and `ids` too.
        """
        old_ids = self.ids
        if centers is not None:
            self._add_keyframe(centers, old_ids if ids is None else frozen(np.array(ids)))
        if labels is not None:
            self._note_labels(labels, old_ids)
        if jc is None:
            gaps = self.centers.take(self.labels, axis=0)
            gaps -= self.X
            jc = float(np.square(gaps, out=gaps).sum())
        if phase not in self._phases:
            self._phases.append(phase)
        self._rows += self._phases.index(phase), iteration, jc, self._change_count, -1
        self._events[self._step_count] = event
        if criterion is not None:
            self._criteria[self._step_count] = criterion
        self._step_count += 1

    @property
    def has_start_step(self) -> bool:
        """Whether it began with a `start` step, and not where an earlier stage ended."""
        return self._started is not None

    @property
    def model(self) -> Model:
        return self._handed_in[1] if self._handed_in else Model(self.centers)

    def hand_in(self, track: Track) -> None:
        """Take all steps at once, step 0 included, from a rule that keeps a record of its own."""
        end = track.reader(self.X, lambda size: (1.0, 1.0))(len(track) - 1)
        self._handed_in = track, end.model
        self.labels, self.centers, self.ids = frozen(end.labels), frozen(end.model.centers), end.ids

    def longest_move_to(self, centers: np.ndarray) -> float:
        return math.sqrt(np.square(centers - self.centers).sum(axis=1).max())

    def _note_labels(self, labels: np.ndarray, old_ids: np.ndarray) -> None:
        """Changes are kept by id, or each renumbering of the clusters would change most labels."""
        if self.ids is old_ids:
            (changed,) = (labels != self.labels).nonzero()
        else:
            (changed,) = ((self.ids[labels] != old_ids[self.labels]) | (self.labels < 0)).nonzero()
        changes = np.empty((len(changed), 2), np.int32)
        changes[:, 0], changes[:, 1] = changed, self.ids[labels[changed]]
        self._changes.append(changes)
        self._change_count += len(changed)
        self.labels, self._by_id = frozen(labels.astype(np.int32)), True

    def _add_keyframe(
        self, centers: np.ndarray, ids: np.ndarray, relocated: tuple[int, ...] = ()
    ) -> None:
        self.centers, self.ids = frozen(centers.astype(np.float64)), ids
        self._keyframes.append(Keyframe(self._step_count, self.centers, self.ids, relocated))

    @contextmanager
    def taping(self, steps: int) -> Iterator[Run]:
        """A Run for a compiled rule, whose tape of so many steps is emptied into this stage."""
        run = self._started or Run(self.samples, len(self.centers))
        clusters, tape = run.clusters, run.tape
        if self._started is None:
            clusters.labels[:], clusters.centers[:] = self.labels, self.centers
            clusters.put_on[:], clusters.centers_are_means = -1, self._centers_are_means

        def drain() -> None:
            steps, changes = tape.take()
            self._steps.append(steps)
            self._changes.append(changes)
            self._step_count += len(steps)

        def take_keyframe() -> None:
            drain()
            relocated = tuple(clusters.put_on[clusters.put_on >= 0].tolist())
            self._add_keyframe(clusters.centers, self.ids, relocated)

        tape.prepare(steps, min(2 * len(self.X) + 1024, 65536), drain, take_keyframe)
        try:
            yield run
        finally:
            tape.close()
        drain()
        self.labels, self.centers = frozen(clusters.labels.copy()), frozen(clusters.centers.copy())

    def track(self) -> Track:
        if self._handed_in:
            return self._handed_in[0]
        rows = np.zeros((len(self._rows) // DETAILS, COLUMNS))
        rows[:, :DETAILS] = np.array(self._rows, float).reshape(-1, DETAILS)
        steps = np.concatenate([rows, *self._steps])
        criteria = None
        if self._criteria:
            criteria = np.array([self._criteria.get(at, math.nan) for at in range(len(steps))])
        return ChangeTrack(
            self._first_labels,
            frozen(steps),
            frozen(np.concatenate(self._changes)),
            tuple(self._keyframes),
            self._events,
            criteria,
            tuple(self._phases),
            self._by_id,
        )

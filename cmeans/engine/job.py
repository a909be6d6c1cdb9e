"""One stage of a run while it is going on: what an algorithm is given, and records into."""

import math
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from cmeans.engine import tape
from cmeans.engine.orders import make_room_for_lists, visiting_order
from cmeans.engine.rivals import make_room_for_rivals
from cmeans.engine.samples import Samples, frozen
from cmeans.engine.settings import Setting
from cmeans.engine.solve import solve
from cmeans.engine.state import COMPILED, EMPTY_RULES, STOP_REASONS, Run
from cmeans.engine.stream import stream_key
from cmeans.engine.swap import make_room_for_swaps
from cmeans.engine.tiles import make_room_for_tiles
from cmeans.engine.track import Keyframe, Track

ShouldStop = Callable[[], object]


class Clock:
    """Tells whether to stop. Once it has said so it always will, but `should_stop` is still
    called, because a server also uses that to pause the work.
    """

    def __init__(self, time_limit: float | None, should_stop: ShouldStop | None) -> None:
        seconds = Setting("time_limit", float, optional=True).check(
            None if time_limit == math.inf else time_limit
        )
        self._end = math.inf if seconds is None else time.monotonic() + seconds
        self._should_stop = should_stop
        self._stopped = False

    def __call__(self) -> bool:
        asked = self._should_stop is not None and self._should_stop()
        self._stopped = self._stopped or bool(asked) or time.monotonic() >= self._end
        return self._stopped


def call_kernel(
    kernel: Callable[[Run], Any], run: Run, clock: Clock, drain: Callable[[], None] | None = None
) -> Any:
    """Call a kernel, and answer its calls for as long as it runs."""

    def host() -> None:
        if drain is not None:
            drain()
        run.stopped = clock()

    run.host, run.stopped = id(host), clock()
    return kernel(run)


def configure(run: Run, algorithm: str, settings: dict[str, Any], seed: int, count: int) -> None:
    """Prepare `run` for `count` runs of a compiled algorithm."""
    order = settings.get("order", "rows")
    run.set(
        algorithm=COMPILED.index(algorithm),
        weighted=algorithm != "sequential",
        max_iter=settings["max_iter"],
        tol=settings.get("tol") or 0.0,
        jc_tol=settings.get("jc_tol") or 0.0,
        empty=EMPTY_RULES.index(settings.get("empty", "keep")),
        online=settings.get("first_pass") == "online",
        by_clusters=order == "clusters",
        record_stays=settings.get("record_stays", False) and run.recording,
        count=count,
        swept_center=-1,
    )
    run.reserve(np.empty, outcomes=(count, 3), partitions=count)
    make_room_for_tiles(run)
    if order == "clusters":
        make_room_for_lists(run)
    if algorithm != "batch":
        make_room_for_rivals(run)
        run.order = visiting_order(order, run.n, seed)
    if algorithm == "swap":
        run.swap_key = stream_key(seed, "swap")
        make_room_for_swaps(run)


class Job:
    """An algorithm takes a Job, records its steps, and returns (stop_reason, n_iter).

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
        clock: Clock,
    ) -> None:
        self.samples, self.X = samples, samples.X
        self.algorithm = algorithm
        self.settings = dict(settings)  # an algorithm fills in those that were left to it
        self.k = k  # as asked for, which need not be the number of starting centers
        self.seed, self.run = seed, run
        self.stopped = clock  # call it at least once an iteration
        self.settled = False  # whether the centers are known to be the means of the labels
        self.swaps_tried = 0
        self._state: Run | None = None
        self._first_labels: np.ndarray | None = None
        self._rows: list[float] = []  # the first columns of the steps from `record`, end to end
        self._steps: list[np.ndarray] = []  # the steps of a kernel, which follow those
        self._step_count = self._change_count = 0
        self._changes: list[np.ndarray] = [np.empty((0, 2), np.int32)]
        self._by_id = False
        self._keyframes: list[Keyframe] = []
        self._events: dict[int, Any] = {}
        self._criteria: dict[int, float] = {}

    def begin(self, state: Run) -> None:
        """Start afresh from the centers that `state` holds, and record the `start` step."""
        self._state = state
        self.resume(frozen(state.labels.copy()), state.centers, np.arange(state.k), False)
        self._first_labels = None
        self.record("start", 0, jc=math.nan)

    def resume(
        self, labels: np.ndarray, centers: np.ndarray, ids: np.ndarray, settled: bool
    ) -> None:
        """Go on from where an earlier stage ended."""
        self._first_labels = labels
        self.labels, self.settled = labels, settled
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
            gaps = self.X - self.centers.take(self.labels, axis=0)
            jc = float(np.square(gaps, out=gaps).sum())
        self._rows += tape.PHASES.index(phase), iteration, jc, self._change_count, -1
        self._events[self._step_count] = event
        if criterion is not None:
            self._criteria[self._step_count] = criterion
        self._step_count += 1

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

    def solve(self) -> tuple[str, int]:
        """Run the compiled algorithm of this job's name."""
        run = self._state
        if run is None:
            run = Run(self.X, len(self.centers), self.samples.scale)
            run.labels[:], run.centers[:], run.rows[:] = self.labels, self.centers, -1
        # Emptying the buffers takes the GIL, so they are roomy wherever there are many steps.
        steps = 256 if self.algorithm == "batch" else min(8 * run.n + 64, 8192)
        changes = min(2 * run.n + 1024, 65536)
        run.set(recording=True, settled=self.settled, number=self.run, anchor=-1)
        run.set(steps_room=steps, changes_room=changes)
        run.reserve(np.empty, steps=(steps, tape.COLUMNS), changes=(changes, 2))
        configure(run, self.algorithm, self.settings, self.seed, 1)
        call_kernel(solve, run, self.stopped, lambda: self._drain(run))
        self._drain(run)
        self.labels, self.centers = frozen(run.labels.copy()), frozen(run.centers.copy())
        self.swaps_tried = run.tried
        _, n_iter, reason = run.outcomes[0]
        return STOP_REASONS[int(reason)], int(n_iter)

    def _drain(self, run: Run) -> None:
        if not run.recording:
            return
        self._steps.append(run.steps[: run.steps_held].copy())
        self._changes.append(run.changes[: run.changes_held].copy())
        self._step_count += run.steps_held
        run.steps_held = run.changes_held = 0
        if run.keyframe_ready:
            self._add_keyframe(run.centers, self.ids, tuple(run.rows[run.rows >= 0].tolist()))
            run.keyframe_due = run.keyframe_ready = False

    def track(self) -> Track:
        rows = np.zeros((len(self._rows) // tape.DETAILS, tape.COLUMNS))
        rows[:, : tape.DETAILS] = np.array(self._rows, float).reshape(-1, tape.DETAILS)
        steps = np.concatenate([rows, *self._steps])
        criteria = None
        if self._criteria:
            criteria = np.array([self._criteria.get(at, math.nan) for at in range(len(steps))])
        return Track(
            self._first_labels,
            frozen(steps),
            frozen(np.concatenate(self._changes)),
            tuple(self._keyframes),
            self._events,
            criteria,
            self.algorithm != "sequential",
            self._by_id,
        )

"""How compiled code records its steps and keeps in touch with Python.

Steps and label changes go into two buffers. When one is full, or some milliseconds of work
have passed, the host (a `Job`) is called to empty them and to say whether to go on.
"""

from cmeans.engine.jit import call_python, helper, inline
from cmeans.engine.state import Run

PHASES = ("start", "assign", "update", "move", "stay", "sweep", "swap", "delete", "split", "merge")
START, ASSIGN, UPDATE, MOVE, STAY, SWEEP, SWAPPED = range(7)

# The columns of a step. END counts the label changes up to and with it. Its centers are the
# means as they were after ANCHOR changes; if that is −1, they are those of the last keyframe.
PHASE, ITERATION, JC, END, ANCHOR, DETAILS = range(6)
COLUMNS = DETAILS + 5

# Work is counted in rough nanoseconds.
_WORK_BETWEEN_CALLS = 15_000_000


@helper
def call_host(run: Run) -> None:
    run.work = 0
    call_python(run.host)


@inline
def spend(run: Run, work: int) -> None:
    run.work += work
    if run.work > _WORK_BETWEEN_CALLS:
        call_host(run)


@inline
def time_is_up(run: Run) -> bool:
    """A stage is never cut off before its first step, so none is empty."""
    return run.stopped != 0 and run.has_steps != 0 and not run.committed


@inline
def record_change(run: Run, sample: int, target: int) -> None:
    if run.recording:
        held = run.changes_held
        run.changes[2 * held], run.changes[2 * held + 1] = sample, target
        run.changes_held = held + 1
        run.changes_made += 1
        if held + 1 == run.changes_room:
            call_host(run)


@helper
def record_step(run: Run, phase: int, details: tuple[float, ...]) -> None:
    """Record the present state as a step. `track.py` turns its five details into an event."""
    run.has_steps = True
    if not run.recording:
        return
    if run.keyframe_due:
        run.keyframe_ready = True
        call_host(run)
    if run.settled:
        run.anchor = run.changes_made
    row = run.steps[run.steps_held]
    row[PHASE], row[ITERATION], row[JC] = phase, run.iteration, run.jc
    row[END], row[ANCHOR] = run.changes_made, run.anchor
    row[DETAILS], row[DETAILS + 1], row[DETAILS + 2], row[DETAILS + 3], row[DETAILS + 4] = details
    run.steps_held += 1
    if run.steps_held == run.steps_room:
        call_host(run)


@inline
def record(run: Run, phase: int, first: float, second: float) -> None:
    record_step(run, phase, (float(first), float(second), 0.0, 0.0, 0.0))


@inline
def record_visit(
    run: Run, i: int, source: int, target: int, d_source: float, d_target: float
) -> None:
    phase = MOVE if run.labels[i] != source else STAY
    record_step(run, phase, (float(i), float(source), float(target), d_source, d_target))

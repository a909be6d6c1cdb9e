"""Where compiled code writes its steps and its changes of label, until Python collects them."""

import numpy as np

from cmeans.engine.jit import Callback, IntMatrix, Matrix, Struct, call_python, helper, inline

TAPED_PHASES = ("start", "assign", "update", "move", "stay", "sweep", "swap")
START, ASSIGN, UPDATE, MOVE, STAY, SWEEP, SWAP = range(len(TAPED_PHASES))

# The columns of a step. END counts the changes of label up to and with it. Its centers are the
# means as they were after ANCHOR changes. If that is −1, they are those of the last *keyframe*:
# a copy of the centers, which is stored whenever they are not all means.
PHASE, ITERATION, JC, END, ANCHOR, DETAILS = range(6)
COLUMNS = DETAILS + 5
Details = tuple[float, float, float, float, float]  # `replay.py` turns them into an event


class Tape(Struct):
    recording: bool
    steps: Matrix
    steps_held: int
    steps_room: int
    changes: IntMatrix  # a row (sample, new label) for each
    changes_held: int
    changes_room: int
    changes_made: int
    anchor: int
    keyframe_due: bool
    drain: Callback  # called when there is no room left
    take_keyframe: Callback

    def prepare(self, steps: int, changes: int, drain: Callback, take_keyframe: Callback) -> None:
        self.set(recording=True, steps_room=steps, changes_room=changes, anchor=-1)
        self.set(drain=drain, take_keyframe=take_keyframe)
        self.reserve(np.empty, steps=(steps, COLUMNS), changes=(changes, 2))

    def close(self) -> None:
        """Let go of the callbacks, which hold the tape, so that its memory is freed at once."""
        self.set(drain=bool, take_keyframe=bool)  # for None, ctypes would keep the old ones

    def take(self) -> tuple[np.ndarray, np.ndarray]:
        """The steps and the changes so far, which leaves room for more."""
        held = self.steps[: self.steps_held].copy(), self.changes[: self.changes_held].copy()
        self.set(steps_held=0, changes_held=0)
        return held


@inline
def write_change(tape: Tape, x: int, label: int) -> None:
    if tape.recording:
        held = tape.changes_held
        tape.changes[held][0], tape.changes[held][1] = x, label
        tape.changes_held = held + 1
        tape.changes_made += 1
        if held + 1 == tape.changes_room:
            call_python(tape.drain)


@inline
def ask_for_keyframe(tape: Tape) -> None:
    """A center is no mean, so the next step must say where it is."""
    tape.keyframe_due |= tape.recording


@inline
def drop_anchor(tape: Tape) -> None:
    """Until the centers are all means again, they are those of a new keyframe."""
    if tape.recording:
        tape.anchor, tape.keyframe_due = -1, True


@helper
def write_step(
    tape: Tape, phase: int, iteration: int, jc: float, centers_are_means: bool, details: Details
) -> None:
    if tape.keyframe_due:
        call_python(tape.take_keyframe)
        tape.keyframe_due = False
    if centers_are_means:
        tape.anchor = tape.changes_made
    row = tape.steps[tape.steps_held]
    row[PHASE], row[ITERATION], row[JC] = phase, iteration, jc
    row[END], row[ANCHOR] = tape.changes_made, tape.anchor
    row[DETAILS], row[DETAILS + 1], row[DETAILS + 2], row[DETAILS + 3], row[DETAILS + 4] = details
    tape.steps_held += 1
    if tape.steps_held == tape.steps_room:
        call_python(tape.drain)

"""The record of a mixture: a row of numbers for each pass over the samples, and the label changes.

Pass i shares the samples out by the parameters of update i, or of the start for i = 0. So it gives
the scores of that update, and all of the assign that follows.
"""

import math

import numpy as np

from cmeans.engine.jit import Callback, IntMatrix, Matrix, Struct, call_python, inline
from cmeans.engine.record.events import Factors, Refitted, Weighed
from cmeans.engine.record.track import Model, Reader, Snapshot, Track
from cmeans.engine.samples import frozen

# The columns of a row. From MODEL on come the centers, the weights and the covariances.
NLL, RISE, SHIFT, UPDATE_JC, JC, CHANGED, MODEL = range(7)
_NUMBERS_HELD = 2**15


class Passes(Struct):
    """Where compiled code writes its passes, until Python collects them."""

    rows: Matrix
    rows_held: int
    rows_room: int
    changes: IntMatrix  # a row (sample, new label) for each
    changes_held: int
    changes_room: int  # up to so many, there is room for all samples to change once more
    drain: Callback

    def prepare(self, n: int, model: Model, drain: Callback) -> None:
        width = MODEL + sum(part.size for part in model if part is not None)
        self.set(rows_room=min(1 + _NUMBERS_HELD // width, 256), changes_room=2 * n, drain=drain)
        self.reserve(np.empty, rows=(self.rows_room, width), changes=(3 * n, 2))

    def take(self) -> tuple[np.ndarray, np.ndarray]:
        held = self.rows[: self.rows_held].copy(), self.changes[: self.changes_held].copy()
        self.set(rows_held=0, changes_held=0)
        return held


@inline
def write_change(passes: Passes, x: int, label: int) -> None:
    passes.changes[passes.changes_held][0], passes.changes[passes.changes_held][1] = x, label
    passes.changes_held += 1


@inline
def end_row(passes: Passes) -> None:
    passes.rows_held += 1
    if passes.rows_held == passes.rows_room or passes.changes_held > passes.changes_room:
        call_python(passes.drain)


class PassTrack(Track):
    """Inside it, the steps are numbered as if there were always a start: assign i is 2i − 1."""

    def __init__(
        self,
        parts: list[tuple[np.ndarray, np.ndarray]],
        before: tuple[np.ndarray, np.ndarray, Model],
        numbers: range,
    ) -> None:
        """`before` has the labels and the ids before the first pass, and a model for its shapes."""
        self._rows, self._changes = (frozen(np.concatenate(p)) for p in zip(*parts, strict=True))
        self._labels, self._ids, model = before
        self._shapes, self._numbers = [p.shape for p in model if p is not None], numbers
        self._ends = self._rows[:, CHANGED].cumsum().astype(int)

    def __len__(self) -> int:
        return len(self._numbers)

    def _per_step(self, of_update: int, of_assign: int) -> np.ndarray:
        values = self._rows[:, [of_update, of_assign]].ravel()
        values[0] = math.nan
        return values[self._numbers.start : self._numbers.stop]

    def phases(self) -> np.ndarray:
        return np.array([_phase(number) for number in self._numbers])

    def iterations(self) -> np.ndarray:
        return (np.array(self._numbers) + 1) // 2

    def jcs(self) -> np.ndarray:
        return self._per_step(UPDATE_JC, JC)

    def criteria(self) -> np.ndarray:
        return self._per_step(NLL, NLL)

    def ks(self) -> np.ndarray:
        return np.full(len(self), len(self._ids))

    def reader(self, X: np.ndarray, factors: Factors) -> Reader:
        labels, done = self._labels.copy(), 0

        def read(step: int) -> Snapshot:
            nonlocal done
            number = self._numbers[step]
            iteration = (number + 1) // 2
            end = self._ends[iteration - 1] if number else 0
            # Of several changes to one sample, `put` leaves the last.
            labels.put(self._changes[done:end, 0], self._changes[done:end, 1])
            done = end
            return self._snapshot(number, iteration, labels)

        return read

    def _snapshot(self, number: int, iteration: int, labels: np.ndarray) -> Snapshot:
        phase, model = _phase(number), self._model(number // 2)
        row, behind = self._rows[number // 2, :MODEL].tolist(), model
        event: Weighed | Refitted | None = None
        scores = math.nan, math.nan
        if phase == "assign":
            event = Weighed(int(row[CHANGED]), row[RISE] if iteration > 1 else None)
            scores = row[JC], row[NLL]
        elif phase == "update":
            empty = tuple(np.flatnonzero(model.weights == 0).tolist())
            event, behind = Refitted(row[SHIFT], empty, rise=row[RISE]), self._model(iteration - 1)
            scores = row[UPDATE_JC], row[NLL]
        sizes = np.bincount(labels + 1, minlength=len(self._ids) + 1)[1:]
        return Snapshot(phase, iteration, *scores, labels, sizes, self._ids, event, model, behind)

    def _model(self, row: int) -> Model:
        parts, at = [], MODEL
        for shape in self._shapes:
            parts.append(self._rows[row, at : (at := at + math.prod(shape))].reshape(shape))
        return Model(*parts)


def _phase(number: int) -> str:
    return "start" if number == 0 else "assign" if number % 2 else "update"

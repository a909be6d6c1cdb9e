"""What the user places, drags or draws in a plot, as centers and as points."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from cmeans.data.dataset import Dataset
from cmeans.data.examples import Source
from cmeans.engine import History
from cmeans.experiment import Experiment
from cmeans.experiment.params import MAX_POINTS
from cmeans.text import InputError
from cmeans.ui.runtime import state
from cmeans.view.projection import Projection
from cmeans.view.specs.player import CenterDragged, CentersPlaced


def moved_centers(
    event: CentersPlaced | CenterDragged,
    projection: Projection,
    history_of: Callable[[], History | None],
) -> np.ndarray | None:
    """The start that the user made in a movable player, by placing all centers or dragging one."""
    if event["kind"] == "place":
        return projection.back(np.array(event["centers"], float))
    history = history_of()
    return None if history is None else dragged(history[event["step"]].centers, event, projection)


def dragged(centers: np.ndarray, drag: CenterDragged, projection: Projection) -> np.ndarray:
    """`centers` are those of the step at which the user dragged one."""
    start = centers.copy()
    start[drag["center"]] = projection.back(np.array(drag["to"], float))
    return start


def set_points(drawn: np.ndarray, dataset: Dataset, projection: Projection) -> None:
    if len(drawn) > MAX_POINTS:
        raise InputError("settings.too_many_rows", count=len(drawn), limit=MAX_POINTS)
    # The browser may hold a point in single precision, so one that it returns as it got it stays
    # as it was. For the others, fifteen digits drop the noise of binary arithmetic.
    sent = (projection.samples.astype("f4").astype(float), projection.samples)
    known = {
        row.tobytes(): raw for rows in sent for row, raw in zip(rows, dataset.raw, strict=True)
    }
    points = tuple(
        tuple(float(f"{x:.15g}") for x in known.get(seen.tobytes(), point))
        for seen, point in zip(drawn, projection.back(drawn), strict=True)
    )
    names = _names_after_edit(dataset, points)

    def edit(old: Experiment) -> Experiment:
        same_rows = len(points) >= dataset.n and old.start_name == "rows"
        keep = same_rows or old.start_name not in ("rows", "groups")
        edited = old.restarted_with(source=Source("points", points=points, names=names))
        return edited if keep else replace(edited, init="random")

    state.change(edit)


def _names_after_edit(dataset: Dataset, points: tuple[tuple[float, ...], ...]) -> tuple[str, ...]:
    """Samples keep their names through an edit, which appends, moves or removes points."""
    if dataset.names is None:
        return ()
    old = list(zip(map(tuple, dataset.raw.tolist()), dataset.names, strict=True))
    if len(points) < len(old):
        remaining = iter(old)
        old = [
            next((pair for pair in remaining if pair[0] == point), (point, "")) for point in points
        ]
    names = [name for _, name in old] + [""] * (len(points) - len(old))
    return tuple(name or f"#{row + 1}" for row, name in enumerate(names))

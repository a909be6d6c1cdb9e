"""The problem in words and as a picture. Both show only what is given or already answered."""

from __future__ import annotations

import numpy as np

from cmeans.analysis.exercises import TEXTBOOK, Assignment, Exercise, Marked
from cmeans.engine import Step
from cmeans.text import Words
from cmeans.view.figures import chart, literal
from cmeans.view.markup import Html, tag
from cmeans.view.palette import PALETTE
from cmeans.view.specs.widgets import ChartSpec, PlotlyDict


def title(assignment: Assignment, t: Words) -> str:
    name = t(f"exercises.name.{assignment.name}")
    if assignment.name == "fresh":
        name = t("exercises.numbered", seed=str(assignment.seed))
    return f"{name} · {t(f'settings.algorithm.{assignment.method}')}"


def statement(assignment: Assignment, exercise: Exercise, t: Words) -> Html:
    dataset, starts = exercise.dataset, exercise.starts
    task = "after_batch" if len(exercise.history.stages) > 1 else exercise.method
    parts = [tag("p", t(f"exercises.task.{task}", n=dataset.n, k=exercise.k, starts=starts))]
    if len(assignment.features) == dataset.d:
        parts.append(tag("p", t("exercises.features", count=dataset.d, names=dataset.features)))
    notes = [t.show(note) for note in exercise.notes]
    if (key := f"exercises.before.{assignment.name}.{assignment.method}") in t:
        notes.append(t(key))
    parts += [tag("p", note, class_="cm-rule") for note in notes]
    if assignment.name in TEXTBOOK:
        parts.append(tag("small", t(f"exercises.credit.{TEXTBOOK[assignment.name][0]}")))
    return tag("div", *parts, class_="cm-statement")


def known_state(marked: Marked) -> Step:
    """The state that the present question starts from."""
    questions = marked.exercise.questions
    return questions[-1].after if marked.solved else questions[marked.position].before


def picture(marked: Marked, t: Words) -> ChartSpec:
    dataset, state = marked.exercise.dataset, known_state(marked)
    on_line, clusters = dataset.d == 1, range(marked.exercise.k)
    samples, centers = (
        np.column_stack([points[:, 0], np.zeros(len(points)) if on_line else points[:, 1]])
        for points in (dataset.X, state.centers)
    )
    if on_line:  # the centers get rows of their own, since they often lie between close samples
        centers[:, 1] = -1 - np.array(clusters)
    numbers = state.labels.tolist()
    marker = {
        "size": 10,
        "color": [f"@cluster{number}" for number in numbers],
        "symbol": [PALETTE["shapes"][max(number, 0)] for number in numbers],
    }
    rings = {
        "size": 20,
        "symbol": "circle-open-dot",
        "color": [f"@cluster{number}" for number in clusters],
        "line": {"width": 2.5},
    }
    names: dict[tuple[float, ...], list[str]] = {}
    for sample, point in enumerate(samples.tolist()):
        names.setdefault(tuple(point), []).append(literal(dataset.name(sample)))
    # On a line, neighbors' names stand at three heights in turn.
    lifts = np.array([*names])[:, 0].argsort().argsort() % 3 if on_line else [0] * len(names)
    labels = [
        ", ".join(together) + "<br> " * (1 + lift)
        for together, lift in zip(names.values(), lifts, strict=True)
    ]
    labels_z = [f"\u2003<i>z</i><sub>{number + 1}</sub>" for number in clusters]
    traces = [
        _trace(samples, "markers", marker=marker),
        _trace(centers, "markers", marker=rings),
        _trace(centers, "text", text=labels_z, textposition="middle right", textfont=_font(14)),
        _trace(
            np.array([*names]), "text", text=labels, textposition="top center", textfont=_font(11)
        ),
    ]
    # Two invisible points widen the axes, which leaves room for the names.
    known = np.vstack([samples, centers])
    room = 0.08 * np.ptp(known, axis=0).max()
    corners = np.array([known.min(axis=0) - room, known.max(axis=0) + room])
    traces.append(_trace(corners, "markers", opacity=0))
    features = [{"text": literal(t.show(name)), "standoff": 4} for name in dataset.features]
    across: PlotlyDict = {"visible": False, "range": [-0.6 - len(centers), 2.4]}
    if not on_line:
        across = {"title": features[1], "scaleanchor": "x"}
    layout: PlotlyDict = {"xaxis": {"title": features[0]}, "yaxis": across, "hovermode": False}
    layout["margin"] = {"l": 8, "r": 12, "t": 12, "b": 8}
    height = 140 + 25 * len(centers) if on_line else 270 if dataset.n <= 10 else 380
    return chart(traces, layout, label=t("exercises.picture"), height=height)


def _font(size: int) -> PlotlyDict:
    return {"size": size, "color": "@ink"}


def _trace(points: np.ndarray, mode: str, **style: object) -> PlotlyDict:
    x, y = points.T.tolist()
    return {"type": "scatter", "x": x, "y": y, "mode": mode, "cliponaxis": False, **style}

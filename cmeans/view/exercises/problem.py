"""The problem in words and as a picture. Both show only what is given or already answered."""

from __future__ import annotations

import numpy as np

from cmeans.analysis.exercises import TEXTBOOK, Assignment, Exercise, Marked
from cmeans.engine import Step
from cmeans.text import Words
from cmeans.view.figures import chart, literal
from cmeans.view.markup import Html, table, tag
from cmeans.view.palette import PALETTE
from cmeans.view.specs.exercises import NamedPoint, PictureSpec
from cmeans.view.specs.widgets import PlotlyDict

SAMPLE_SIZE, CENTER_SIZE = 10, 20
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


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


def samples_table(exercise: Exercise, t: Words) -> Html:
    dataset = exercise.dataset
    rows = ([dataset.name(i), *map(exercise.write, x)] for i, x in enumerate(dataset.X.tolist()))
    return table(["", *map(t.show, dataset.features)], rows)


def known_state(marked: Marked) -> Step:
    """The state that the present question starts from."""
    questions = marked.exercise.questions
    return questions[-1].after if marked.solved else questions[marked.position].before


def picture(marked: Marked, t: Words) -> PictureSpec:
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
        "size": SAMPLE_SIZE,
        "color": [f"@cluster{number}" for number in numbers],
        "symbol": [PALETTE["shapes"][max(number, 0)] for number in numbers],
    }
    rings = {
        "size": CENTER_SIZE,
        "symbol": "circle-open-dot",
        "color": [f"@cluster{number}" for number in clusters],
        "line": {"width": 2.5},
    }
    traces = [_trace(samples, marker=marker), _trace(centers, marker=rings)]
    # Two invisible points widen the axes, which leaves room for the names.
    known = np.vstack([samples, centers])
    room = 0.08 * np.ptp(known, axis=0).max()
    corners = np.array([known.min(axis=0) - room, known.max(axis=0) + room])
    traces.append(_trace(corners, opacity=0))
    features = [{"text": literal(t.show(name)), "standoff": 4} for name in dataset.features]
    across: PlotlyDict = {"visible": False, "range": [-0.6 - len(centers), 1.8]}
    if not on_line:
        across = {"title": features[1], "scaleanchor": "x"}
    layout: PlotlyDict = {"xaxis": {"title": features[0]}, "yaxis": across, "hovermode": False}
    layout["margin"] = {"l": 8, "r": 12, "t": 12, "b": 8}
    height = 140 + 25 * len(centers) if on_line else 270 if dataset.n <= 10 else 380
    asked = None if marked.solved else marked.exercise.questions[marked.position].stayer
    return {
        **chart(traces, layout, label=t("exercises.picture"), height=height),
        "samples": [
            _named(dataset.name(i), point, SAMPLE_SIZE, needed=i == asked)
            for i, point in enumerate(samples)
        ],
        "centers": [
            _named(f"z{j + 1}".translate(SUBSCRIPTS), point, CENTER_SIZE, needed=True)
            for j, point in enumerate(centers)
        ],
    }


def _named(name: str, point: np.ndarray, size: int, *, needed: bool) -> NamedPoint:
    return {"name": name, "point": point.tolist(), "radius": size / 2 + 1, "needed": needed}


def _trace(points: np.ndarray, **style: object) -> PlotlyDict:
    x, y = points.T.tolist()
    return {"type": "scatter", "x": x, "y": y, "mode": "markers", "cliponaxis": False, **style}

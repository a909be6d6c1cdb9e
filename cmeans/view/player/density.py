"""A run that grows clusters by density: its ε circles, and the sorted distances that suggest ε."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

import numpy as np

from cmeans.engine import History, Step, Wave, neighbor_distances
from cmeans.text import MOST_DIGITS, number
from cmeans.view.player.captions import Narrator
from cmeans.view.player.ticks import ticks_up_to
from cmeans.view.projection import Projection
from cmeans.view.specs.asides import FULL_HEIGHT, DistancesSpec
from cmeans.view.specs.player import DensitySpec, FrameSpec, ReachSpec, WaveSpec

REACH = "eps"  # the setting that says how far a sample reaches
MOST_CIRCLES = 150
CIRCLED_AT_END = 30  # among more samples, the last picture shows the result alone
MOST_MEASURED = 2_000  # samples, for the sorted distances
MOST_PLOTTED = 300
_ROUND = (10, 11, 12, 14, 16, 18, 20, 22, 25, 28, 30, 35, 40, 45, 50, 55, 60, 70, 80, 90)


def reach_of_run(history: History) -> float | None:
    return history.stages[0].settings.get(REACH)


def reach_control(value: float | None) -> ReachSpec:
    """With the round values that − and + lead to, a hundred times less and more at least."""
    if value is None:
        return {"value": None, "rungs": []}
    power = math.floor(math.log10(value))
    rungs = [float(f"{digits}e{at}") for at in range(power - 3, power + 2) for digits in _ROUND]
    return {"value": value, "rungs": [rung for rung in rungs if 0 < rung < math.inf]}


def density(history: History, projection: Projection) -> DensitySpec | None:
    """In a projection, samples that lie inside a circle may be far apart, so it has none."""
    if history.core is None:
        return None
    core = history.core[projection.shown].astype(np.uint8)
    return {"core": core, "radius": reach_of_run(history) if _is_whole(projection) else None}


def _is_whole(projection: Projection) -> bool:
    return len(projection.origin) == len(projection.axes)


def wave(step: Step, narrator: Narrator, projection: Projection) -> tuple[WaveSpec, list[str]]:
    """A step's circles, and what the legend says of its marks."""
    history, t = narrator.history, narrator.t
    is_last = step.index == len(history) - 1
    is_settled = is_last and history.stop_reason == "converged"
    is_clear = is_last and step.index > 0 and narrator.dataset.n > CIRCLED_AT_END
    sources = (
        _sources(step, history) if _is_whole(projection) and not is_clear else np.empty(0, int)
    )
    around = sources[:: math.ceil(len(sources) / MOST_CIRCLES) or 1]
    keys = [t("player.key.core"), t("player.key.border")] if step.index else []
    if step.labels.min() < 0:
        noise = "noise3" if len(projection.axes) == 3 else "noise"
        keys.append(t(f"player.key.{noise if is_settled else 'unreached'}"))
    if len(around):
        key = t(f"player.key.reach{len(projection.axes)}")
        is_all = len(around) == len(sources)
        keys.append(key if is_all else t("player.key.some", key=key, count=len(sources)))
    spec: WaveSpec = {
        "around": projection(narrator.dataset.X[around]).ravel(),
        "settled": is_settled,
    }
    return spec, keys


def _sources(step: Step, history: History) -> np.ndarray:
    """The core samples that a wave came from. Step 0 has one sample, to show how large ε is."""
    core = np.asarray(history.core)
    if not isinstance(step.event, Wave):
        return np.array([core.argmax()])
    before = np.array((history[step.index - 1] if step.event.number else step).event.samples)
    return before[core[before]]


def sorted_distances(
    narrator: Narrator, projection: Projection, frames: Sequence[FrameSpec]
) -> Iterator[DistancesSpec]:
    history, t = narrator.history, narrator.t
    if (reach := reach_of_run(history)) is None:
        return
    count = history.stages[0].settings["min_samples"]
    distances = neighbor_distances(narrator.dataset.X, count, most=MOST_MEASURED)
    if not np.isfinite(distances[-1]):
        return
    # A few outliers would flatten the bend that the picture is there to show.
    highest = min(distances[-1], 3 * np.quantile(distances, 0.9)) or distances[-1]
    top = 1.1 * max(float(highest), reach)
    places = np.linspace(0, len(distances) - 1, min(len(distances), MOST_PLOTTED)).round()
    plotted = distances[places.astype(int)]
    yield {
        "kind": "distances",
        "title": t("player.distances", count=count),
        "foot": t("player.distances_foot"),
        "core": t("player.distances_core"),
        "hint": t("player.distances_hint"),
        "ticks": ticks_up_to(top),
        "top": top,
        "heights": (FULL_HEIGHT * np.minimum(plotted / top, 9)).astype("f4"),
        "cores": int((plotted <= reach).sum()),
        "line": {"text": f"ε = {number(reach, MOST_DIGITS)}", "height": FULL_HEIGHT * reach / top},
    }

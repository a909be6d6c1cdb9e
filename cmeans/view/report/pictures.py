"""A report's pictures of runs, as subjects for the browser to draw."""

from __future__ import annotations

from collections.abc import Sequence

from cmeans.analysis.matching import disagreements
from cmeans.analysis.pausing import PauseOrStop
from cmeans.view.compare.comparison import for_panels
from cmeans.view.player.spec import USUAL_VIEW, ShownRun, player
from cmeans.view.report.setup import Context
from cmeans.view.specs.export import SubjectSpec
from cmeans.view.specs.player import PlayerSpec

WIDE = 820  # CSS pixels; on the page the letters are then as large as those of a caption


def played(context: Context, runs: Sequence[ShownRun], pause: PauseOrStop) -> PlayerSpec:
    """One run is shown before and after, and several at their ends."""
    dataset, projection, disputed = context.dataset, context.projection, None
    if len(runs) > 1:
        projection = for_panels(projection, dataset.n)
        disputed = disagreements([run.history.labels for run in runs])
    view = (*USUAL_VIEW, "both") if len(runs) == 1 else USUAL_VIEW
    spec = player(
        dataset, projection, runs, context.t, view=view, disputed=disputed, pause_or_stop=pause
    )
    return {**spec, "camera": context.camera}


def _last(spec: PlayerSpec) -> list[int]:
    return [max(run["steps"] for run in spec["runs"]) - 1]


def panels(spec: PlayerSpec) -> SubjectSpec:
    return {"spec": spec, "width": WIDE, "height": 380, "part": "plot", "steps": _last(spec)}


def curve(spec: PlayerSpec) -> SubjectSpec:
    return {"spec": spec, "width": WIDE, "height": 260, "part": "curve", "steps": _last(spec)}

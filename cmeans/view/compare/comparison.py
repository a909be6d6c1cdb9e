"""Runs side by side: headings that say what differs, and matched colors."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cmeans.analysis.matching import colors_by_id, match_all
from cmeans.engine import History
from cmeans.engine.stream import sample_rows
from cmeans.experiment import Experiment
from cmeans.text import Message, Words
from cmeans.view.compare.conclusion import LETTERS
from cmeans.view.describe import description_parts
from cmeans.view.player.spec import ShownRun
from cmeans.view.projection import Projection

MOST_IN_PANEL = 5_000


def compared(
    experiments: Sequence[Experiment], histories: Sequence[History], t: Words
) -> list[ShownRun]:
    n = len(histories[0].labels)
    described = [description_parts(experiment, t, n) for experiment in experiments]
    differing = {
        name for own in described for name in own if _differs(name, experiments, described)
    }
    runs = []
    matches = match_all([one.labels for one in histories], [one.k for one in histories])
    for letter, experiment, history, own, numbers in zip(
        LETTERS, experiments, histories, described, matches, strict=False
    ):
        differs = [text for name, text in own.items() if name in differing]
        label = " · ".join([letter, *(differs or [own["algorithm"]])])
        runs.append(ShownRun(experiment, history, label, _colors(history, numbers, histories[0])))
    return runs


def _differs(part: str, experiments: Sequence[Experiment], described: list[dict[str, str]]) -> bool:
    """Among the runs that have such a part. It tells nothing of one run that another has no k."""

    def applies(run: Experiment) -> bool:
        of_start = dict.fromkeys(("init", "seed"), run.row.has_start)
        return {"k": run.row.has_k, "order": "order" in run.settings, **of_start}.get(part, True)

    pairs = zip(experiments, described, strict=True)
    texts = {own.get(part) for run, own in pairs if applies(run)}
    # Beside an algorithm that finds its own k, nothing else would name the k of the others.
    return len(texts) > 1 or (part == "k" and not all(map(applies, experiments)))


def for_panels(projection: Projection, n: int) -> Projection:
    """With no more samples than a small panel can show apart, since each is drawn several times."""
    if len(projection.shown) <= MOST_IN_PANEL:
        return projection
    kept = sample_rows(len(projection.shown), MOST_IN_PANEL, 0, "shown")
    notes = [note for note in projection.notes if note.key != "player.sampled"]
    notes.append(Message("player.sampled", shown=MOST_IN_PANEL, n=n))
    shown, samples = projection.shown[kept], projection.samples[kept]
    return replace(projection, shown=shown, samples=samples, notes=tuple(notes))


def _colors(history: History, numbers: np.ndarray, first: History) -> tuple[int, ...] | None:
    """Clusters take the colors of those that they end up as in the first run."""
    if history is first:
        return None
    ids, theirs = history[-1].ids, first[-1].ids
    spare = int(theirs.max(initial=-1)) + 1
    places = np.concatenate([theirs, np.arange(spare, spare + numbers.max(initial=-1) + 1)])
    return colors_by_id(ids, places[numbers], int(history.ks.max()))

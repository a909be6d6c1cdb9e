"""The runs that a visitor is likely to ask for next, so that their pictures need no round trip."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from cmeans.data.dataset import Dataset
from cmeans.engine import ALGORITHMS, History
from cmeans.experiment import Experiment
from cmeans.limits import limits
from cmeans.text import InputError
from cmeans.ui import runs
from cmeans.ui.player.playing import Picture
from cmeans.ui.player.restart import Habits, restarted
from cmeans.ui.runtime import jobs, session

MOST_SAMPLES, MOST_STEPS = 2_000, 100  # a larger run is not made before it is asked for


def pictures_ahead(
    dataset: Dataset, present: Experiment, picture_of: Callable[[Experiment, History], Picture]
) -> dict[str, bytes]:
    """Packed players, by the button that leads to each."""
    packed = {}
    for button, experiment in _likely(present, dataset.n).items():
        if dataset.n > MOST_SAMPLES or runs.size_of(dataset, experiment) > jobs.LIGHT:
            continue
        with suppress(InputError):  # which the visitor is told of if they ask for that run
            history = runs.record(dataset, experiment, f"{button} run").value
            if history is None or len(history) > MOST_STEPS:
                continue
            if picture := picture_of(experiment, history).ask(button).value:
                packed[button] = picture
    return packed


def _likely(present: Experiment, n: int) -> dict[str, Experiment]:
    row = ALGORITHMS[present.algorithm]
    likely = {"restart": restarted(present, n, present.seed + 1)} if row.has_start else {}
    # Each costs the server a run, so these two go only to one who has shown an interest in k.
    if session.own(Habits).changes_k and row.has_k and isinstance(present.init, str):
        others = {"fewer": present.k - 1, "more": present.k + 1}.items()
        most = min(n, limits().max_k)
        likely |= {button: present.restarted_with(k=k) for button, k in others if 1 <= k <= most}
    return likely

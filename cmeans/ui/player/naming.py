"""The names that a visitor gives to clusters. They stand in the address, and belong to one run.

Settings alone do not say which clusters were named, since a table can be changed under them and a
run can be stopped. So the address also holds a mark of the clusters themselves.
"""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, field, replace
from itertools import dropwhile

import numpy as np
from cachetools import LRUCache

from cmeans.experiment import Experiment, Query
from cmeans.experiment.params import Several, Text
from cmeans.text import InputError
from cmeans.ui.player.position import MOST_COLORS
from cmeans.ui.player.shown import Shown
from cmeans.ui.runtime import session, state
from cmeans.view.names import LONGEST_NAME, Names, given_name, tidy

NAMES, MARK = state.NAMING
RUNS_KEPT = 100
KEPT = 0.8  # of its members before and after, for a cluster to be the same one


@dataclass
class Named:
    """The runs that this visitor has named, so that the names return when a run does."""

    runs: LRUCache[tuple[Experiment, str], tuple[str, ...]] = field(
        default_factory=lambda: LRUCache(RUNS_KEPT)
    )


class _Name(Text):
    def read(self, text: str) -> str:
        if len(name := tidy(super().read(text))) > LONGEST_NAME:
            raise ValueError(text)
        return name


def read_names(query: Query, shown: Shown) -> tuple[str, ...]:
    """Those of the run on screen. The address is put right if it has others, or lacks these."""
    known = session.own(Named).runs
    given = _trimmed(query.get(NAMES, Several(_Name(), MOST_COLORS), ()))
    if not given and not known:
        return ()
    mark = _mark(shown)
    given_for = query.given.get(MARK, mark)  # a link that is written by hand needs none
    if given:
        known[shown.experiment, given_for] = given
    # After Back the address is left alone, since a change would lead forward again.
    if state.went_back():
        return given if given_for == mark else ()
    names = known.get((shown.experiment, mark))
    names = _inherited(shown) if names is None else names
    if names != given or (names and query.given.get(MARK) != mark):
        known[shown.experiment, mark] = names
        state.amend(**link_options(shown, names))
        session.rerun()  # so that the page's links are right too
    return names


def _inherited(shown: Shown) -> tuple[str, ...]:
    """When a run goes on with another stage, a cluster that keeps its members keeps its name."""
    experiment, history = shown.experiment, shown.history
    if len(history.stages) < 2:
        return ()
    before, end = history[history.stages[-1].first_step - 1], history[-1]
    shorter = replace(experiment, stages=experiment.stages[: len(history.stages) - 1])
    old = session.own(Named).runs.get((shorter, _mark(shown, before.labels)), ())
    names = [""] * (int(end.ids.max(initial=0)) + 1)
    for place, cluster in enumerate(before.ids.tolist()):
        heirs = end.labels[(before.labels == place) & (end.labels >= 0)]
        if given_name(old, cluster) and len(heirs):
            heir = np.bincount(heirs).argmax()
            if (heirs == heir).sum() >= KEPT * max(before.sizes[place], end.sizes[heir]):
                names[end.ids[heir]] = old[cluster]
    return _trimmed(names)


def rename(shown: Shown, cluster: int, typed: str) -> None:
    """For controls. The run may have left the screen while its name was on the way."""
    if len(name := tidy(typed)) > LONGEST_NAME:
        raise InputError("result.name_too_long", count=len(name), limit=LONGEST_NAME)
    known, key = session.own(Named).runs, (shown.experiment, _mark(shown))
    # Two names can arrive at once, and `shown` knows neither.
    before = known.get(key, ()) if shown.names or not state.went_back() else ()
    names = [*before, *[""] * (cluster + 1 - len(before))]
    names[cluster] = name
    known[key] = _trimmed(names)
    if state.experiment() == shown.experiment:
        state.amend(**link_options(shown, known[key]))


def link_options(shown: Shown, names: Names) -> dict[str, str | None]:
    """What a link needs to bring these names."""
    if not names:
        return {NAMES: None, MARK: None}
    # The URL encodes the rest. Encoded twice, a Chinese name would take 15 characters a sign.
    escapes = str.maketrans({"%": "%25", "_": "%5F"})
    spelled = "_".join(name.translate(escapes) for name in names)
    return {NAMES: spelled.replace(state.HELD, state.HELD.replace("-", "%2D")), MARK: _mark(shown)}


def _mark(shown: Shown, labels: np.ndarray | None = None) -> str:
    """Of the clusters at the run's end, or of those that these labels give."""
    labels = shown.history.labels if labels is None else labels
    digest = hashlib.sha256(labels.astype("<i2").tobytes())
    if shown.experiment.source.name == "upload":
        digest.update(shown.dataset.fingerprint.encode())
    return digest.hexdigest()[:6]


def _trimmed(names: Names) -> tuple[str, ...]:
    return tuple(dropwhile(lambda name: not name, reversed(names)))[::-1]

"""A run that merges clusters: its dendrogram, its colors, and which clusters get a center."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from cmeans.engine import History, Step
from cmeans.view.player.captions import Narrator
from cmeans.view.player.ticks import ticks_up_to
from cmeans.view.projection import Projection
from cmeans.view.specs.asides import FULL_HEIGHT, CutSpec, DendrogramSpec
from cmeans.view.specs.player import FrameSpec
from cmeans.view.worksheet.story import last_steps

CENTERED_UP_TO = 12  # clusters; the centers of more would hide the samples
NAMED_UP_TO = 30  # leaves
# The last merges of many samples dwarf the first, so the axis widens as the tree outgrows it.
ZOOMS = (64, 16, 4, 1)
PASSING_COLORS = 7  # for the clusters that do not last


def last_merge(history: History) -> int:
    """The step at which the merging ends, or −1 in a run of another kind."""
    return -1 if history.tree is None else last_steps(history)[0]


def centered(step: Step) -> np.ndarray:
    """The clusters that show a center before the last merge: those of several samples, once few."""
    return np.flatnonzero(step.sizes > 1) if len(step.ids) <= CENTERED_UP_TO else np.empty(0, int)


def lasting_colors(history: History, given: Sequence[int] | None) -> list[int]:
    """A place in the palette for every id. No other cluster ever has the place of a final one."""
    k, n = int(history.ks[last_merge(history)]), len(history.labels)
    final = list(range(k) if given is None else given[:k])
    others = np.setdiff1d(np.arange(k + PASSING_COLORS), final)[:PASSING_COLORS]
    return final + np.resize(others, n - len(final)).tolist()


def dendrogram(
    narrator: Narrator, projection: Projection, frames: Sequence[FrameSpec]
) -> Iterator[DendrogramSpec]:
    history, dataset, t = narrator.history, narrator.dataset, narrator.t
    tree, ids = history.tree, history.tree_ids
    if tree is None or ids is None or not len(tree):
        return
    top, done = float(tree[:, 2].max()) or 1.0, last_merge(history)
    shares = tree[:, 2] / top
    cut: CutSpec = {"text": f"k = {dataset.n - done}", "height": None}
    # Centroid linkage can merge lower than it did before, and then no level line may fit.
    below, above = shares[:done].max(initial=0), shares[done:].min(initial=np.inf)
    if below < above < np.inf:
        cut["height"] = FULL_HEIGHT * float(below + above) / 2
    zooms = ZOOMS if dataset.n > NAMED_UP_TO else ZOOMS[-1:]
    yield {
        "kind": "dendrogram",
        "title": t("player.dendrogram"),
        "scales": [{"zoom": zoom, "ticks": ticks_up_to(top / zoom)} for zoom in zooms],
        "pairs": tree[:, :2].astype(np.uint16).ravel(),
        "heights": np.rint(FULL_HEIGHT * shares).astype(np.uint16),
        "ids": ids.astype(np.uint16),
        "names": [*map(dataset.name, range(dataset.n))] if dataset.n <= NAMED_UP_TO else [],
        "merges": done,
        "cut": cut,
    }

"""The frames before step 0, in which a start picks its centers one at a time."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, pairwise

import numpy as np

from cmeans.engine import Pick
from cmeans.text import number
from cmeans.view.player.captions import Narrator
from cmeans.view.projection import Projection
from cmeans.view.specs.player import FrameSpec, TieSpec, VisitSpec

MOST_WIDTHS = 500_000  # picks × samples drawn; the browser gets a byte for each
WIDEST = 15  # a marker's width comes in so many steps


def picks(narrator: Narrator, projection: Projection) -> Iterator[FrameSpec]:
    """Frame j has j centers. It tells how the last was picked, and shows who may be next."""
    history, t, method = narrator.history, narrator.t, narrator.start
    seeding, k = history.seeding, len(history.seeding)
    if k * len(projection.shown) > MOST_WIDTHS:
        return
    centers = projection(history[0].centers)
    for placed, (last, coming) in enumerate(pairwise(chain([None], seeding, [None]))):
        parts = [] if last is None else [_how(last, placed, narrator)]
        if coming is not None:
            facts = {"n": narrator.dataset.n, "chance": _percent(coming.chances.max())}
            parts.append(t(f"picks.{method}.coming" if placed else "picks.equal", **facts))
        frame: FrameSpec = {
            "step": placed - k - 1,
            "iteration": 0,
            "title": t("picks.title", count=placed, k=k),
            "text": t("common.space").join(parts),
            "score": "",
            "next": t("picks.next", number=placed + 1) if coming else t("picks.begin"),
            "jc": None,
            "value": None,
            "centers": centers[:placed].ravel(),
            "sizes": None,
            "cells": False,
            "ids": list(range(placed)),
            "changed": np.empty(0, np.uint16),
            "to": np.empty(0, np.int16),
        }
        if placed and coming is not None and coming.chances.max() < 1:
            # A marker's area is in proportion to its chance.
            shares = coming.chances[projection.shown] / coming.chances.max()
            frame["widths"] = np.rint(WIDEST * np.sqrt(shares)).astype(np.uint8)
        if placed > 1 and last is not None:
            frame["visit"] = _tie(last, placed - 1, narrator, centers)
        yield frame


def _how(pick: Pick, number_of_center: int, narrator: Narrator) -> str:
    facts = {"center": number_of_center, "sample": narrator.dataset.name(pick.sample)}
    if number_of_center == 1:
        return narrator.t("picks.first", **facts)
    squared = float(pick.distances[pick.sample])
    return narrator.t(
        f"picks.{narrator.start}.picked",
        **facts,
        squared=number(squared),
        distance=number(squared**0.5),
        total=number(float(pick.distances.sum())),
        chance=_percent(pick.chances[pick.sample]),
    )


def _percent(chance: float) -> str:
    return f"{number(100 * float(chance), 3)}%"


def _tie(pick: Pick, earlier: int, narrator: Narrator, centers: np.ndarray) -> VisitSpec:
    """The line from a pick to the nearest of the `earlier` centers, which is its D."""
    X = narrator.dataset.X
    before = X[list(narrator.history.seeding.samples[:earlier])]
    nearest = int(((before - X[pick.sample]) ** 2).sum(axis=1).argmin())
    squared = float(pick.distances[pick.sample])
    facts = {"squared": number(squared), "distance": number(squared**0.5)}
    text = narrator.t(f"picks.{narrator.start}.line", **facts)
    tie: TieSpec = {
        "center": nearest,
        "point": centers[nearest].tolist(),
        "text": text,
        "chosen": False,
    }
    return {"point": centers[earlier].tolist(), "ties": [tie]}

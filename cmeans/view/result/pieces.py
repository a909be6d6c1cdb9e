"""All that is said of a finished run, in pieces that a page can arrange."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from cmeans.analysis import scores
from cmeans.analysis.profiles import Profile, profile
from cmeans.data.dataset import Dataset
from cmeans.engine import ALGORITHMS, History
from cmeans.text import Words, number, percent
from cmeans.view.markup import Html, explained, swatch, tag
from cmeans.view.names import Names, cluster_name
from cmeans.view.player.captions import settings_used, stop_sentence, symbol_of
from cmeans.view.result import pictured, tables
from cmeans.view.result.cards import ClusterCard, arrangement, cards, key_to_cards, two_decimals

NOTHING = Html("")


@dataclass(frozen=True)
class Pieces:
    """A piece that does not apply is empty. Each table is a section with its own title."""

    figures: Html  # J_c, the silhouette, and the accuracy where classes are known
    ending: Html  # why the run stopped, and the units of J_c
    cards: tuple[
        ClusterCard, ...
    ]  # what each cluster means; `clusters` is all of them as one piece
    key: Html  # how to read the cards
    centers: Html
    confusion: Html
    mixes: Html  # a table for each text column
    more_scores: Html  # figures, where classes are known
    savings: Html = NOTHING  # of a photo's palette, which stands in `centers`

    @property
    def clusters(self) -> Html:
        classes = f"cm-clusters cm-in-{arrangement(len(self.cards))}"
        whole = tag("div", *(card.whole for card in self.cards), class_=classes)
        return tag("div", whole, self.key) if self.cards else NOTHING


@cache
def styles() -> str:
    return "".join(path.read_text("utf-8") for path in sorted(Path(__file__).parent.glob("*.css")))


def pieces(
    dataset: Dataset, history: History, t: Words, names: Names = (), found: Profile | None = None
) -> Pieces:
    """`found` is the profile of the last step, if the caller has it already."""
    final = history[-1]
    found = found or profile(dataset, final.labels, final.centers)
    heads = [swatch(i, cluster_name(names, i, t)) for i in final.ids.tolist()]
    figures = [_figure(t, "J_c", number(final.jc, 6))] if np.isfinite(final.jc) else []
    if figures and ALGORITHMS[final.algorithm].has_own_criterion:
        figures.insert(0, _figure(t, symbol_of(final.algorithm), number(final.criterion, 6)))
    if np.isfinite(found.silhouette):
        value = two_decimals(found.silhouette)
        figures.append(explained(t("result.name.silhouette"), value, t("result.silhouette")))
    confusion, rare, mixes = NOTHING, [], []
    if (classes := dataset.classes) is not None and (final.labels >= 0).all():
        truth = scores.class_means(dataset.X, classes)
        figures.append(_figure(t, "purity", percent(scores.purity(final.labels, classes), 2)))
        rare = [_figure(t, "ari", number(scores.adjusted_rand(final.labels, classes), 3))]
        if len(truth) <= tables.MOST_COLUMNS:
            rare.append(_figure(t, "ci", str(scores.centroid_index(final.centers, truth))))
            confusion = tables.confusion(dataset, final.labels, classes, heads, t)
    if (final.labels >= 0).all():
        mixes = [tables.mix(grouping, final.labels, heads, t) for grouping in dataset.groupings]
    ended = [stop_sentence(history, t), *settings_used(history.stages[-1], t)]
    made = Pieces(
        figures=tag("div", *figures, class_="cm-figures"),
        ending=tag("p", t("common.space").join([*ended, t(f"scaling.units.{dataset.scale}")])),
        cards=cards(dataset, final, found, names, t) if found.sizes.any() else (),
        key=key_to_cards(dataset, final, found, t) if found.sizes.any() else NOTHING,
        centers=tables.centers(dataset, history, heads, t),
        confusion=confusion,
        mixes=Html("".join(mixes)),
        more_scores=tag("div", *rare, class_="cm-figures") if rare else NOTHING,
    )
    if dataset.photo is not None:
        palette = pictured.palette_table(final, names, t)
        savings = pictured.savings(dataset, dataset.photo, history, t)
        return replace(made, cards=(), key=NOTHING, centers=palette, savings=savings)
    if dataset.tile is not None and made.cards:
        key = tag("p", t("digits.key"), class_="cm-clusters-key")
        return replace(made, key=key, centers=NOTHING)
    return made


def _figure(t: Words, name: str, value: str) -> Html:
    return explained(t(f"result.name.{name}"), value, t(f"player.glossary.{name}"))

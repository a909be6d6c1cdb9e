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
from cmeans.view.markup import Html, explained, tag
from cmeans.view.names import Names
from cmeans.view.player.captions import settings_used, stop_sentence, symbol_of
from cmeans.view.result import pictured, tables
from cmeans.view.result.cards import ClusterCard, arrangement, cards, key_to_cards, two_decimals
from cmeans.view.result.tables import share_text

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
    covariances: Html  # of a mixture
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
    final, t = history[-1], t.about(history.algorithm)
    found = found or profile(dataset, final.labels, final.centers)
    row, listed = ALGORITHMS[final.algorithm], tables.Listed.of(history, names, t)
    figures = _criteria(history, listed.noise, t)
    if np.isfinite(found.silhouette):
        value = two_decimals(found.silhouette)
        figures.append(explained(t("result.name.silhouette"), value, t("result.silhouette")))
    is_complete = listed.noise is not None or bool((final.labels >= 0).all())
    confusion, rare, mixes = NOTHING, [], []
    if (classes := dataset.classes) is not None and is_complete:
        truth = scores.class_means(dataset.X, classes)
        figures.append(_figure(t, "purity", percent(scores.purity(final.labels, classes), 2)))
        rare = [_figure(t, "ari", number(scores.adjusted_rand(final.labels, classes), 3))]
        if len(truth) <= tables.MOST_COLUMNS:
            confusion = tables.confusion(dataset, classes, listed, t)
            if row.has_centers:
                rare.append(_figure(t, "ci", str(scores.centroid_index(final.centers, truth))))
    if is_complete:
        mixes = [tables.mix(grouping, listed, t) for grouping in dataset.groupings]
    ended = [stop_sentence(history, t), *settings_used(history.stages[-1], t)]
    if row.has_centers:
        ended.append(t(f"scaling.units.{dataset.scale}"))
    elif dataset.scale != "none":
        ended.append(t("result.scaled_lengths"))
    made = Pieces(
        figures=tag("div", *figures, class_="cm-figures"),
        ending=tag("p", t("common.space").join(ended)),
        cards=cards(dataset, final, found, names, t) if found.sizes.any() else (),
        key=key_to_cards(dataset, history, found, t) if found.sizes.any() else NOTHING,
        centers=tables.centers(dataset, history, listed, t) if history.k else NOTHING,
        covariances=NOTHING
        if dataset.is_pictured
        else tables.covariances(dataset, history, listed, t),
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


def _criteria(history: History, noise: int | None, t: Words) -> list[Html]:
    """The algorithm's own criterion, J_c where there are centers, and how much is noise."""
    row, figures = ALGORITHMS[history.algorithm], []
    if np.isfinite(history.jc):
        if row.has_own_criterion:
            figures.append(_figure(t, symbol_of(row.name), number(history.criterion, 6)))
        if row.has_centers:
            figures.append(_figure(t, "J_c", number(history.jc, 6)))
    if noise is not None:
        value = t("result.noise_count", noise=noise, share=share_text(noise / len(history.labels)))
        figures.append(explained(t("result.noise"), value, t("result.noise_is")))
    return figures


def _figure(t: Words, name: str, value: str) -> Html:
    return explained(t(f"result.name.{name}"), value, t(f"player.glossary.{name}"))

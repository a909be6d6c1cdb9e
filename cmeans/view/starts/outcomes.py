"""The outcomes of restarts as cards, and the figures and sentences around them."""

from __future__ import annotations

import math
from collections.abc import Iterable
from itertools import cycle
from string import ascii_uppercase

import numpy as np

from cmeans.analysis import scores
from cmeans.analysis.starts.accuracy import known_classes
from cmeans.analysis.starts.outcomes import Outcome, ShownOutcomes
from cmeans.analysis.starts.success import NEARLY, Rate, Target
from cmeans.analysis.verdict import POOR, SAME
from cmeans.data.dataset import Dataset
from cmeans.text import Words, digits_apart, number, percent
from cmeans.view.gallery import MOST_DOTS, Card
from cmeans.view.markup import Html, explained, tag
from cmeans.view.projection import Projection
from cmeans.view.starts.excess import distance_text

LetterAndColor = tuple[str, str]  # an outcome's mark, which is the same in every chart
# Green is kept for the nearly best. All are light enough to carry dark letters and dots.
GREENS = ("#4db88c", "#a8dc9c", "#6fd6c6", "#86bb5c", "#cbe08a")
PALE_GREEN, GRAY = "#d5efdc", "#c3c8d2"
HUES = ("#f5a843", "#ad8fe3", "#ec7a73", "#72b0ef", "#f3d95c", "#ee9fd0", "#bf9473", "#8391dc",
        "#ffc9ae", "#cf6fa6", "#bcdcfa", "#dcc8f5", "#d9803f", "#5fa8bf",
        "#c2ac4e", "#fbeab5")  # fmt: skip
CALM_HUES = (HUES[3], HUES[1], HUES[10], HUES[7], HUES[13], HUES[11])  # the blues and violets
DARK = "#11141b"
SURE = 0.99


def group_of(target: Target, value: float, comparable: bool) -> str:
    if not comparable:
        return target.gauge.unfit
    excess = target.excess(value)
    return "near" if excess <= NEARLY else "close" if excess <= POOR else "bad"


def marks_for(outcomes: Iterable[tuple[int, str]]) -> dict[int, LetterAndColor]:
    """A letter and a color for each (partition, group) in turn, until either runs out."""
    greens, colors = cycle(GREENS), dict[int, str]()
    for key, group in dict(outcomes).items():
        hues = (*CALM_HUES, *HUES) if group == "close" else HUES
        unused = (hue for hue in hues if hue not in colors.values())
        colors[key] = next(greens if group == "near" else unused, "")
    colored = [key for key, color in colors.items() if color]
    lettered = zip(colored, ascii_uppercase, strict=False)
    return {key: (letter, colors[key]) for key, letter in lettered}


def groups_of(shown: ShownOutcomes) -> list[tuple[int, str]]:
    target = shown.target
    return [(o.partition, group_of(target, o.value, o.comparable)) for o in shown.outcomes]


def share_text(share: float) -> str:
    """With enough digits that only 0 reads as 0%, and only 1 as 100%."""
    if share in (0, 1):
        return percent(share, 0)
    return percent(share, max(1, -math.floor(math.log10(100.001 * min(share, 1 - share)))))


def value_text(value: float, others: Iterable[float]) -> str:
    """With enough digits to tell it from the others."""
    return number(value, max((digits_apart((value, other), SAME) for other in others), default=4))


def cards(dataset: Dataset, shown: ShownOutcomes, symbol: str, t: Words) -> list[Card]:
    target, groups = shown.target, groups_of(shown)
    marks, values = marks_for(groups), [outcome.value for outcome in shown.outcomes]
    total = len(shown.found.ends)

    def card(outcome: Outcome, group: str) -> Card:
        count = shown.found.tally.count_of(outcome.partition)
        often = t("starts.card.often", share=share_text(count / total), hits=count)
        lines = [often if count else t("starts.card.never")]
        if (classes := known_classes(dataset)) is not None:
            lines.append(t("starts.card.purity", value=accuracy_text(outcome, classes)))
        if not outcome.comparable and target.gauge.row.changes_k:
            lines.insert(0, t("starts.card.clusters", count=len(outcome.centers)))
        if outcome.merged:
            lines.append(t("starts.card.merged"))
        if isinstance(outcome.source, str):
            lines.append(t(f"starts.card.from_{outcome.source}"))
        return Card(
            outcome.source,
            outcome.labels,
            outcome.centers,
            shown.places(outcome),
            title=f"{symbol} {value_text(outcome.value, values)}",
            lines=lines,
            badge=distance_text(target, outcome.value, outcome.comparable, t),
            highlight=outcome.partition == shown.own,
            group=t(f"starts.group.{group}"),
            tone={"near": "good", "bad": "bad"}.get(group, "plain"),
            share=count / total,
            mark=marks[outcome.partition],
        )

    return [card(o, group) for o, (_, group) in zip(shown.outcomes, groups, strict=True)]


def accuracy_text(outcome: Outcome, classes: np.ndarray) -> str:
    return percent(scores.purity(outcome.labels, classes), 2)


def chip(letter: str, color: str) -> Html:
    return tag("span", letter, class_="cm-mark", style=f"--mark:{color}")


def interval_text(rate: Rate) -> str:
    low, high = rate.interval
    return f"{share_text(low).removesuffix('%')}–{share_text(high)}"


def sampling_note(dataset: Dataset, t: Words) -> list[str]:
    return [t("player.sampled", shown=MOST_DOTS, n=dataset.n)] * (dataset.n > MOST_DOTS)


def picture_notes(dataset: Dataset, projection: Projection, t: Words) -> list[str]:
    """What the thumbnails show of the data."""
    if dataset.photo is not None:
        return [*map(t.show, projection.notes)]
    notes = sampling_note(dataset, t)
    notes += map(t.show, dataset.sample_note)
    if dataset.d > 2:
        notes.append(t("starts.thumbnails", axes=list(projection.titles)))
    elif dataset.d == 1:
        notes.append(t("starts.strip"))
    return notes


def remarks(shown: ShownOutcomes, symbol: str, notes: list[str], t: Words) -> list[str]:
    """The outcomes that are not drawn, the `notes`, and other things to know."""
    sentences = [*_not_drawn(shown, symbol, t), *notes]
    if cut := int((~shown.found.ends.converged).sum()):
        sentences.append(t("starts.cut_short", count=cut))
    if any(outcome.merged for outcome in shown.outcomes):
        has_m = "m" in shown.target.gauge.row.settings
        sentences.append(t("starts.merged" if has_m else "starts.merged_components"))
    if not shown.found.tally.comparable.all():
        sentences.append(t(f"starts.unfit.{shown.target.gauge.unfit}"))
    return sentences


def footnotes(
    dataset: Dataset, shown: ShownOutcomes, symbol: str, notes: list[str], t: Words
) -> Html:
    """The remarks, and what the scores mean."""
    sentences = remarks(shown, symbol, notes, t)
    names = [symbol, *(("purity",) if dataset.classes is not None else ())]
    terms = [explained(t(f"starts.term.{n}"), "", t(f"player.glossary.{n}")) for n in names]
    is_per_sample = shown.target.gauge.is_per_sample
    meaning = t("starts.meaning.difference" if is_per_sample else "starts.meaning.excess")
    terms.insert(1, explained(t("starts.term.excess"), "", meaning))
    glossary = tag("div", *terms, class_="cm-figures cm-terms")
    return tag("div", tag("p", t("common.space").join(sentences)), glossary, class_="cm-footnotes")


def _not_drawn(shown: ShownOutcomes, symbol: str, t: Words) -> list[str]:
    tally, total = shown.found.tally, len(shown.found.ends)
    drawn = np.array([outcome.partition for outcome in shown.outcomes], np.uint64)
    rest = ~np.isin(tally.partition, drawn)
    near = tally.comparable & (shown.target.excess(tally.value) <= NEARLY)
    groups = {"near": near, "bad": tally.comparable & ~near}
    groups[tally.gauge.unfit] = ~tally.comparable
    sentences = []
    for group, members in groups.items():
        if len(values := tally.value[rest & members]):
            share = share_text(tally.count[rest & members].sum() / total)
            dash = " – " if values.min() < 0 else "–"  # apart from a minus sign
            span = dash.join(dict.fromkeys([number(values.min()), number(values.max())]))
            facts = {"count": len(values), "share": share, "symbol": symbol, "range": span}
            sentences.append(t(f"starts.tail.{group}", **facts))
    return sentences

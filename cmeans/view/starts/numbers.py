"""The figures behind the Starts page's sentence, and each card's scores."""

from __future__ import annotations

import math

from cmeans.analysis import scores
from cmeans.analysis.starts.accuracy import known_classes
from cmeans.analysis.starts.outcomes import Outcome, ShownOutcomes
from cmeans.analysis.starts.success import Rate, tries_for
from cmeans.data.dataset import Dataset
from cmeans.text import Words, number
from cmeans.view.markup import Html, explained, table, tag
from cmeans.view.starts.outcomes import (
    SURE,
    accuracy_text,
    chip,
    groups_of,
    interval_text,
    marks_for,
    share_text,
)

MOST_TRUE_CLUSTERS = 100


def figures(shown: ShownOutcomes, success: str, symbol: str, t: Words) -> Html:
    """The rate of success, the number of outcomes, the best found, and the restarts needed."""
    found, best = shown.found, shown.target.best
    rate = Rate.of(shown.target.met(found.ends, success))
    tries = tries_for(rate.share, SURE)
    counted = t("starts.meaning.rate", hits=rate.hits, total=rate.count, range=interval_text(rate))
    values = {
        "rate": (share_text(rate.share), counted),
        "outcomes": (f"{len(found.tally):,}", t("starts.meaning.outcomes")),
        "best": (number(best, 6) if best < math.inf else "—", t(f"starts.meaning.best.{symbol}")),
        "tries": (f"{tries:,}" if tries else "—", t("starts.meaning.tries")),
    }
    made = (explained(t(f"starts.figure.{n}", symbol=symbol), *f) for n, f in values.items())
    return tag("div", *made, class_="cm-figures cm-starts-figures")


def card_scores(dataset: Dataset, shown: ShownOutcomes, t: Words) -> Html:
    """How each card's clusters match the known classes, and what the scores mean."""
    if (classes := known_classes(dataset)) is None:
        return Html()
    truth, marks = scores.class_means(dataset.X, classes), marks_for(groups_of(shown))
    names = ("purity", "ari", "ci")

    def row(outcome: Outcome) -> list[object]:
        is_small = len(truth) <= MOST_TRUE_CLUSTERS
        return [
            chip(*marks[outcome.partition]),
            accuracy_text(outcome, classes),
            number(round(scores.adjusted_rand(outcome.labels, classes), 3), 3),
            scores.centroid_index(outcome.centers, truth) if is_small else "—",
        ]

    titles = {name: t(f"result.name.{name}") for name in names}
    body = table([t("starts.column.card"), *titles.values()], map(row, shown.outcomes))
    meanings = (tag("p", tag("b", titles[n]), " ", t(f"player.glossary.{n}")) for n in names)
    return tag("div", body, tag("div", *meanings), class_="cm-tables cm-card-scores")

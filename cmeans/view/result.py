"""The end of a run as HTML: why it stopped, the clusters, what is in them, and their scores."""

from __future__ import annotations

import numpy as np

from cmeans.analysis import scores
from cmeans.data.dataset import Dataset, Grouping
from cmeans.data.scaling import original_units
from cmeans.engine import ALGORITHMS, History
from cmeans.text import Words, number, percent
from cmeans.view.markup import Html, explained, swatch, table, tag
from cmeans.view.player.captions import settings_used, stop_sentence, symbol_of
from cmeans.view.projection import digits_needed

MOST_COLUMNS = 30


def result(dataset: Dataset, history: History, t: Words) -> Html:
    final = history[-1]
    names = [swatch(int(i), t("player.ui.cluster", number=i + 1)) for i in final.ids]
    figures = [_figure(t, "J_c", number(final.jc, 6))]
    if ALGORITHMS[final.algorithm].has_own_criterion:
        figures.insert(0, _figure(t, symbol_of(final.algorithm), number(final.criterion, 6)))
    tables, folded = [_centers(dataset, history, names, t)], []
    if (classes := dataset.classes) is not None and (final.labels >= 0).all():
        truth = scores.class_means(dataset.X, classes)
        figures.append(_figure(t, "purity", percent(scores.purity(final.labels, classes), 2)))
        rare = [_figure(t, "ari", number(scores.adjusted_rand(final.labels, classes), 3))]
        if len(truth) <= MOST_COLUMNS:
            rare.append(_figure(t, "ci", str(scores.centroid_index(final.centers, truth))))
            tables.append(_confusion(dataset, final.labels, classes, names, t))
        more = (tag("summary", t("result.more_scores")), tag("div", *rare, class_="cm-figures"))
        folded.append(tag("details", *more, class_="cm-more-scores"))
    if (final.labels >= 0).all():
        tables += [_mix(grouping, final.labels, names, t) for grouping in dataset.groupings]
    ended = [stop_sentence(history, t), *settings_used(history.stages[-1], t)]
    why = t("common.space").join([*ended, t(f"scaling.units.{dataset.scale}")])
    parts = [tag("div", *figures, class_="cm-figures"), tag("p", why)]
    return tag("div", *parts, tag("div", *tables, class_="cm-tables"), *folded, class_="cm-result")


def _figure(t: Words, name: str, value: str) -> Html:
    return explained(t(f"result.name.{name}"), value, t(f"player.glossary.{name}"))


def _centers(dataset: Dataset, history: History, names: list[Html], t: Words) -> Html:
    original = original_units(dataset, history.centers)
    centers, samples = (history.centers, dataset.X) if original is None else (original, dataset.raw)
    centers, samples = centers[:, :MOST_COLUMNS], samples[:, :MOST_COLUMNS]
    digits = digits_needed(samples)
    rows = (
        [name, f"{size:,}", *map(number, center.tolist(), digits.tolist())]
        for name, size, center in zip(names, history[-1].sizes, centers, strict=True)
    )
    header = ["", t("result.size"), *map(t.show, dataset.features[:MOST_COLUMNS])]
    title = t("result.directions" if original is None else "result.centers")
    rest = [tag("small", t("result.more_features"))] if dataset.d > MOST_COLUMNS else []
    return tag("section", tag("b", title), table(header, rows), *rest)


def _mix(grouping: Grouping, labels: np.ndarray, names: list[Html], t: Words) -> Html:
    """The share of each value in each cluster, and in all samples for comparison."""
    counts = scores.confusion(labels, grouping.codes, len(names), len(grouping.values))
    rows = (
        [name, *(percent(n / row.sum(), 0) if n else "–" for n in row)]
        for name, row in zip([*names, t("result.all")], [*counts, counts.sum(axis=0)], strict=True)
    )
    title = tag("b", t("result.mix", name=grouping.name))
    return tag("section", title, table(["", *grouping.values], rows))


def _confusion(
    dataset: Dataset, labels: np.ndarray, classes: np.ndarray, names: list[Html], t: Words
) -> Html:
    counts = scores.confusion(labels, classes, len(names), len(dataset.class_names))
    rows = (
        [name, *(tag("b", n) if n and c == row.argmax() else n for c, n in enumerate(row))]
        for name, row in zip(names, counts, strict=True)
    )
    header = ["", *map(t.show, dataset.class_names)]
    return tag("section", tag("b", t("result.confusion")), table(header, rows))

"""The tables of a finished run: its centers, and what its clusters hold."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from cmeans.analysis import scores
from cmeans.analysis.belonging import has_noise, kind_counts, largest_memberships
from cmeans.analysis.profiles import largest
from cmeans.data.dataset import Dataset, Grouping
from cmeans.data.scaling import original_covariances, original_units
from cmeans.engine import History
from cmeans.text import Words, number, percent
from cmeans.view.markup import Html, swatch, table, tag, text
from cmeans.view.names import Names, cluster_name
from cmeans.view.projection import digits_needed

MOST_COLUMNS = 30
MOST_LISTED = 100  # clusters; DBSCAN can find thousands
MOST_SQUARED = 6  # features, for a whole covariance matrix


def share_text(share: float) -> str:
    """In whole percents, but "0%" means none and "100%" all."""
    if 0 < share < 0.01 or 0.99 < share < 1 - 1e-12:
        return "<1%" if share < 0.5 else ">99%"
    return percent(share, 0)


@dataclass(frozen=True)
class Listed:
    """The clusters that get a row, and any noise, which gets the last."""

    places: np.ndarray
    heads: list[Html]
    labels: np.ndarray  # each sample's row, or one past the last for a cluster that has none
    noise: int | None  # how many samples, if the algorithm leaves noise
    note: list[Html]  # on the clusters that are left out

    @classmethod
    def of(cls, history: History, names: Names, t: Words) -> Listed:
        end = history[-1]
        places = largest(end.sizes, MOST_LISTED)
        heads = [swatch(i, cluster_name(names, i, t)) for i in end.ids[places].tolist()]
        noise = int(np.count_nonzero(end.labels < 0)) if has_noise(history) else None
        heads += [text(t("result.noise"))] * bool(noise)
        rows = np.full(history.k + 1, len(heads))
        rows[places], rows[-1] = np.arange(len(places)), len(places)
        said = t("result.some_clusters", most=MOST_LISTED, k=history.k)
        note = [tag("p", said)] * (len(places) < history.k)
        return cls(places, heads, rows[end.labels], noise, note)

    def counts(self, codes: np.ndarray, count: int) -> np.ndarray:
        """How many samples with each code each row holds, and then all others do."""
        return scores.confusion(self.labels, codes, len(self.heads) + 1, count)


def centers(dataset: Dataset, history: History, listed: Listed, t: Words) -> Html:
    original = original_units(dataset, history.centers[listed.places])
    points = history.centers[listed.places] if original is None else original
    samples = (dataset.X if original is None else dataset.raw)[:, :MOST_COLUMNS]
    digits, facts = digits_needed(samples).tolist(), _facts(history, t)
    header = ["", *facts, *map(t.show, dataset.features[:MOST_COLUMNS])]
    rows = [
        [name, *(column(j) for column in facts.values()), *map(number, point.tolist(), digits)]
        for name, j, point in zip(listed.heads, listed.places, points, strict=False)
    ]
    if listed.noise:
        rows.append([listed.heads[-1], f"{listed.noise:,}", *["–"] * (len(header) - 2)])
    title = t("result.directions" if original is None else "result.centers")
    rest = [tag("small", t("result.more_features"))] if dataset.d > MOST_COLUMNS else []
    return tag("section", tag("b", title), table(header, rows), *rest, *listed.note)


def _facts(history: History, t: Words) -> dict[str, Callable[[int], str]]:
    """The columns before the coordinates: each one's heading, and its entry for a cluster."""

    def whole(counts: np.ndarray) -> Callable[[int], str]:
        return lambda j: f"{counts[j]:,}"

    sizes, weights = history[-1].sizes, history.weights
    facts = {t("result.size"): whole(sizes)}
    facts |= {t(f"result.count.{kind}"): whole(n) for kind, n in kind_counts(history).items()}
    if weights is not None:
        sums = np.bincount(history.labels, largest_memberships(history), history.k)
        facts[t("result.weight")] = lambda j: number(float(weights[j]), 3)
        facts[t("result.membership")] = lambda j: f"{sums[j] / sizes[j]:.3f}" if sizes[j] else "–"
    return facts


def covariances(dataset: Dataset, history: History, listed: Listed, t: Words) -> Html:
    """Each component's matrix, or where that would fill pages, its diagonal."""
    if history.covariances is None:
        return Html("")
    matrices = history.covariances[listed.places, :MOST_COLUMNS, :MOST_COLUMNS]
    matrices, features = original_covariances(dataset, matrices), dataset.features[:MOST_COLUMNS]
    pairs, names = zip(listed.heads, matrices, strict=True), [*map(t.show, features)]
    if is_whole := dataset.d <= MOST_SQUARED and history.k * dataset.d <= MOST_COLUMNS:
        rows = [
            [tag("span", head, " · ", name), *map(number, row)]
            for head, matrix in pairs
            for name, row in zip(names, matrix.tolist(), strict=True)
        ]
    else:
        rows = [[head, *map(number, np.diag(matrix).tolist())] for head, matrix in pairs]
    title = t("result.covariances" if is_whole else "result.variances")
    rest = [tag("small", t("result.more_features"))] if dataset.d > MOST_COLUMNS else []
    return tag("section", tag("b", title), table(["", *names], rows), *rest)


def mix(grouping: Grouping, listed: Listed, t: Words) -> Html:
    """The share of each value in each cluster, and in all samples for comparison."""
    counts = listed.counts(grouping.codes, len(grouping.values))
    counts[-1] = counts.sum(axis=0)
    rows = (
        [name, *(share_text(n / row.sum()) if n else "–" for n in row)]
        for name, row in zip([*listed.heads, t("result.all")], counts, strict=True)
    )
    title = tag("b", t("result.mix", name=grouping.name))
    return tag("section", title, table(["", *grouping.values], rows), *listed.note)


def confusion(dataset: Dataset, classes: np.ndarray, listed: Listed, t: Words) -> Html:
    """What the accuracy counts as right is bold, which noise never is."""
    counts, rows = listed.counts(classes, len(dataset.class_names)), []
    for place, (name, row) in enumerate(zip(listed.heads, counts, strict=False)):
        right = row.argmax() if place < len(listed.places) else -1
        rows.append([name, *(tag("b", n) if n and c == right else n for c, n in enumerate(row))])
    header = ["", *map(t.show, dataset.class_names)]
    return tag("section", tag("b", t("result.confusion")), table(header, rows), *listed.note)

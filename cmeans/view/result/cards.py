"""A card for each cluster: its size, what sets it apart, its profile, and who is in it."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cmeans.analysis import scores
from cmeans.analysis.belonging import has_noise
from cmeans.analysis.profiles import Profile, largest
from cmeans.analysis.traits import by_difference
from cmeans.data.dataset import Dataset, Grouping
from cmeans.data.reading.decisions import excerpt
from cmeans.engine import ALGORITHMS, History, Step
from cmeans.text import Words, number
from cmeans.view.markup import Html, tag, text
from cmeans.view.names import Names, cluster_name
from cmeans.view.palette import css_color
from cmeans.view.projection import short_name
from cmeans.view.result.pictured import portrait
from cmeans.view.result.sentence import digits_of, overall_means, phrases, sentence
from cmeans.view.result.tables import MOST_LISTED, share_text

MOST_BARS = 8  # with more features, each card has its own choice of them
MOST_VALUES = 3  # of a text column
MARKEDLY = 0.15  # a value is bold if its share is so much larger than in all samples
LONGEST_BAR = 3  # standard deviations; one far cluster would otherwise flatten all the others


@dataclass(frozen=True)
class ClusterCard:
    id: int  # the cluster's
    name: str
    size: int
    body: Html

    @property
    def whole(self) -> Html:
        """With its heading. The app puts a field for the name there instead."""
        color = f"--cm-own:{css_color(self.id)}"
        return tag("section", tag("h3", self.name), self.body, class_="cm-cluster", style=color)


def arrangement(count: int) -> str:
    """Two or four cards stand in pairs, so that none is left alone in its row."""
    return "pairs" if count in (2, 4) else "rows"


def two_decimals(value: float) -> str:
    return f"{value:z.2f}".replace("-", "−")


def difference_text(difference: float, t: Words) -> str:
    return t(f"result.card.{'above' if difference > 0 else 'below'}", by=f"{abs(difference):.2f}")


def bar_reach(found: Profile) -> int:
    """The standard deviations from the middle of a profile to either edge."""
    return min(max(math.ceil(np.nanmax(np.abs(found.differences)) - 1e-9), 1), LONGEST_BAR)


def cards(
    dataset: Dataset, end: Step, found: Profile, names: Names, t: Words
) -> tuple[ClusterCard, ...]:
    columns = list(dataset.groupings)
    if dataset.classes is not None:
        columns.insert(0, Grouping(t("downloads.class"), dataset.classes, dataset.class_names))
    mixes = [scores.confusion(end.labels, c.codes, len(end.ids), len(c.values)) for c in columns]
    made = []
    for j in largest(found.sizes, MOST_LISTED).tolist():
        cluster = int(end.ids[j])
        parts = [_numbers(end, found, j, t), _sentence(dataset, found, j, t)]
        if found.sizes[j]:
            facts = [_mix(c, counts, j, t) for c, counts in zip(columns, mixes, strict=True)]
            facts += () if dataset.tile else _members(dataset, found, j, t)
            listed = (tag("div", tag("dt", name), tag("dd", said)) for name, said in facts)
            if dataset.tile:
                parts[1] = portrait(dataset, dataset.tile, end, found, j, t)
            else:
                parts.append(_bars(dataset, found, j, t))
            parts.append(tag("dl", *listed))
        body = tag("div", *parts, class_="cm-profile", style=f"--cm-own:{css_color(cluster)}")
        made.append(
            ClusterCard(cluster, cluster_name(names, cluster, t), int(found.sizes[j]), body)
        )
    return tuple(made)


def key_to_cards(dataset: Dataset, history: History, found: Profile, t: Words) -> Html:
    """How to read them, with whatever they leave out."""
    unplaced = dataset.n - int(found.sizes.sum())
    applies = {
        "bars": True,
        "cut": np.nanmax(np.abs(found.differences)) > LONGEST_BAR + 1e-9,
        "chosen": dataset.d > MOST_BARS,
        "members": True,
        "fuzzy": ALGORITHMS[history.algorithm].memberships is not None,
        "directions": dataset.scale in ("cosine", "correlation"),
        "sampled": found.sampled is not None and np.isfinite(found.silhouette),
        "unplaced": unplaced > 0 and not has_noise(history),
        "noise": unplaced > 0 and has_noise(history),
        "largest": history.k > MOST_LISTED,
    }
    facts = {"reach": bar_reach(found), "most": MOST_BARS, "d": dataset.d, "sampled": found.sampled}
    facts |= {"listed": MOST_LISTED, "k": history.k}
    said = [
        t(f"result.key.{key}", count=unplaced, **facts) for key, does in applies.items() if does
    ]
    return tag("p", t("common.space").join(said), class_="cm-clusters-key")


def _numbers(end: Step, found: Profile, j: int, t: Words) -> Html:
    size = int(found.sizes[j])
    parts = [t("result.card.size", count=size, share=share_text(size / len(end.labels)))]
    if size and np.isfinite(found.shares[j]) and ALGORITHMS[end.algorithm].has_centers:
        parts.append(t("result.card.share", share=share_text(found.shares[j])))
    if np.isfinite(found.silhouettes[j]):
        parts.append(t("result.card.silhouette", value=two_decimals(found.silhouettes[j])))
    return tag("div", *(tag("span", part) for part in parts), class_="cm-sizes")


def _sentence(dataset: Dataset, found: Profile, j: int, t: Words) -> Html:
    """With its traits in bold."""
    rest, parts = t.show(sentence(dataset, found, j)), []
    for phrase in phrases(dataset, found, j).values():
        before, trait, rest = rest.partition(t.show(phrase))
        parts += [before, tag("b", trait)]
    return tag("p", *parts, rest)


def _bars(dataset: Dataset, found: Profile, j: int, t: Words) -> Html:
    """A table, so that a screen reader gets the numbers behind the bars."""
    told, reach, digits = phrases(dataset, found, j), bar_reach(found), digits_of(found)
    features = list(dict.fromkeys([*told, *by_difference(found, j)[:MOST_BARS].tolist()]))
    rows, overall = [], overall_means(found)
    for feature in sorted(features) if dataset.d <= MOST_BARS else features[:MOST_BARS]:
        name, difference = t.show(short_name(dataset, feature)), found.differences[j, feature]
        means = (found.means[j, feature], overall[feature])
        values = (tag("td", number(mean, int(digits[feature]))) for mean in means)
        cells = tag("th", name, scope="row"), _bar(difference, reach, t), *values
        rows.append(tag("tr", *cells, class_="cm-trait" if feature in told else ""))
    head = [tag("th", t(f"result.card.{key}"), scope="col") for key in ("own", "overall")]
    ends = tag("th", tag("span", t("result.card.low")), tag("span", t("result.card.high")))
    return tag("table", tag("thead", tag("tr", tag("td"), ends, *head)), tag("tbody", *rows))


def _bar(difference: float, reach: int, t: Words) -> Html:
    width = 50 * min(abs(difference) / reach, 1)
    side = "cm-high" if difference > 0 else "cm-low"
    cut = " cm-cut" if abs(difference) > reach + 1e-9 else ""
    said = difference_text(difference, t)
    bar = tag("i", class_=side + cut, style=f"width:{width:.1f}%")
    return tag("td", tag("span", bar, role="img", title=said, **{"aria-label": said}))


def _mix(column: Grouping, table: np.ndarray, j: int, t: Words) -> tuple[str, str]:
    """The commonest values, as shares of the members that have one."""
    if not table[j].any():
        return excerpt(column.name), "–"
    shares, overall = table[j] / table[j].sum(), table.sum(axis=0) / table.sum()
    order = np.argsort(-shares, kind="stable")[: np.count_nonzero(shares)]
    shown = order if len(order) <= MOST_VALUES + 1 else order[:MOST_VALUES]
    parts = []
    for value in shown:
        name = excerpt(t.show(column.values[value]))
        said = t("result.card.value", value=name, share=share_text(shares[value]))
        parts.append(tag("b", said) if shares[value] >= overall[value] + MARKEDLY else text(said))
    if len(rest := order[len(shown) :]):
        share = share_text(shares[rest].sum())
        parts.append(text(t("result.card.others", count=len(rest), share=share)))
    return excerpt(column.name), Html(t.show(parts))


def _members(dataset: Dataset, found: Profile, j: int, t: Words) -> Iterator[tuple[str, str]]:
    def listed(samples: np.ndarray) -> str:
        return t.show([excerpt(dataset.name(sample)) for sample in samples.tolist()])

    if found.sizes[j] == 1:
        yield t("result.card.only"), listed(found.typical[j])
    elif not len(found.atypical[j]):
        yield t("result.card.typical"), t("result.card.alike", name=listed(found.typical[j][:1]))
    else:
        yield t("result.card.typical"), listed(found.typical[j])
        yield t("result.card.atypical"), listed(found.atypical[j])

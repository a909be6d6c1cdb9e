"""The table that courses ask for: a row for each start, and each algorithm's columns."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cmeans.analysis.starts.lineup import Duel, Entrant, Lineup
from cmeans.analysis.starts.success import Target, criterion_of
from cmeans.data.dataset import Dataset
from cmeans.text import Words, digits_apart, number, percent
from cmeans.view.markup import Html, tag
from cmeans.view.player.captions import symbol_of
from cmeans.view.starts.beginnings import is_abridged, start_text, start_title
from cmeans.view.starts.excess import margin_text
from cmeans.view.starts.outcomes import share_text

DIGITS, MOST_DIGITS = 6, 9


@dataclass(frozen=True, eq=False)
class LineupTable:
    dataset: Dataset
    lineup: Lineup
    own: Lineup | None  # the one run of each algorithm from the user's fixed start
    known: Mapping[str, float]  # the best found elsewhere, by criterion
    t: Words

    @cached_property
    def _targets(self) -> list[Target]:
        bests = dict(self.known)
        if self.own:
            names = (criterion_of(one.experiment) for one in self.own.entrants)
            bests |= {n: aim.best for n, aim in zip(names, self.own.targets(bests), strict=True)}
        return self.lineup.targets(bests)

    @cached_property
    def _parts(self) -> list[Lineup]:
        return [self.own, self.lineup] if self.own else [self.lineup]

    @cached_property
    def _digits(self) -> int:
        """Enough to tell apart the values in a row, and each from the best."""
        bests = [target.best for target in self._targets]
        rows = (
            [*bests, *(float(one.ends.criterion[i]) for one in part.entrants)]
            for part in self._parts
            for i in range(len(part.listed))
        )
        same = max(target.gauge.row.rounding for target in self._targets)
        return min(max(digits_apart(row, same, DIGITS) for row in rows), MOST_DIGITS)

    @property
    def width(self) -> int:
        """About how many digits one algorithm's columns take, side by side."""
        values = (v for one in self.lineup.entrants for v in np.sort(one.ends.criterion)[[0, -1]])
        longest = max(self._digits + 1, *(len(self._value(value)) for value in values))
        return longest + 10 * (len(self._titles(self.lineup.entrants[0])) - 1)

    def _name(self, one: Entrant) -> str:
        return self.t(f"settings.algorithm.{one.experiment.algorithm}")

    def table(self, places: Sequence[int] | None = None) -> Html:
        """With the entrants at these places, or all."""
        places = range(len(self.lineup.entrants)) if places is None else places
        rows = [
            tag(
                "tr",
                tag("th", self.t("starts.lineup.own") if part is self.own else i + 1, scope="row"),
                tag("td", start_text(start, self.dataset), class_="cm-words"),
                *(cell for p in places for cell in self._cells(part.entrants[p], p, i)),
            )
            for part in self._parts
            for i, start in enumerate(part.listed)
        ]
        # A browser would repeat a tfoot on every printed page.
        summary = tag("tbody", *self._summary(places), class_="cm-summary")
        whole = tag("table", self._head(places), tag("tbody", *rows), summary)
        return tag("div", whole, class_="cm-table cm-lineup", tabindex="0")

    def _titles(self, one: Entrant) -> list[str]:
        titles = [self.t("starts.column.iterations"), symbol_of(one.experiment.algorithm)]
        return titles + [self.t("starts.column.accuracy")] * (one.accuracy is not None)

    def _head(self, places: Sequence[int]) -> Html:
        entrants = [self.lineup.entrants[place] for place in places]
        starts = start_title((start for part in self._parts for start in part.listed), self.t)
        above = [
            tag("th", self.t("starts.column.number"), rowspan="2", scope="col"),
            tag("th", starts, rowspan="2", scope="col", class_="cm-words"),
        ]
        for one in entrants:
            span = str(len(self._titles(one)))
            above.append(tag("th", self._name(one), colspan=span, class_="cm-span"))
        below = (tag("th", title, scope="col") for one in entrants for title in self._titles(one))
        return tag("thead", tag("tr", *above), tag("tr", *below))

    def _value(self, value: float) -> str:
        return number(float(value), self._digits) if math.isfinite(value) else "—"

    def _cells(self, one: Entrant, place: int, i: int) -> list[Html]:
        ends, value = one.ends, self._value(one.ends.criterion[i])
        is_best = ends.comparable[i] and not self._targets[place].excess(ends.criterion[i])
        cells: list[object] = [
            f"{ends.n_iter[i]:,}" + "*" * (not ends.converged[i]),
            tag("b", value) if is_best else value + "†" * (not ends.comparable[i]),
        ]
        cells += [] if one.accuracy is None else [percent(one.accuracy[i], 2)]
        return [tag("td", cell) for cell in cells]

    def _summary(self, places: Sequence[int]) -> list[Html]:
        if len(self.lineup) == 1:
            return []
        t, rows = self.t, dict[str, list[Html]]()
        margin = margin_text((self._targets[place].gauge for place in places), t)
        for place in places:
            one, target = self.lineup.entrants[place], self._targets[place]
            values, span = one.ends.criterion[one.ends.comparable], str(len(self._titles(one)))
            for title, low, high in (
                (t("starts.lineup.best"), np.min, np.max),
                (t("starts.lineup.mean"), np.mean, np.mean),
                (t("starts.lineup.worst"), np.max, np.min),
            ):
                cells = [number(round(float(low(one.ends.n_iter)), 1), DIGITS)]
                cells.append(self._value(low(values)) if len(values) else "—")
                cells += [] if one.accuracy is None else [percent(high(one.accuracy), 2)]
                rows.setdefault(title, []).extend(tag("td", cell) for cell in cells)
            for title, success in (
                (t("starts.lineup.exact"), "exact"),
                (t("starts.lineup.near", limit=margin), "near"),
            ):
                met = target.met(one.ends, success)
                facts = {"hits": int(met.sum()), "count": len(met)}
                share = share_text(met.mean()).replace(".0%", "%")
                often = t("starts.lineup.often", share=share, **facts)
                rows.setdefault(title, []).append(tag("td", often, colspan=span, class_="cm-span"))
        return [
            tag("tr", tag("th", title, colspan="2", scope="row"), *cells)
            for title, cells in rows.items()
        ]

    def reading(self) -> str:
        """What the table shows, in sentences."""
        t, entrants, count = self.t, self.lineup.entrants, len(self.lineup)
        sentences, told = [], None
        for one, target in zip(entrants, self._targets, strict=True):
            symbol = symbol_of(one.experiment.algorithm)
            if math.isinf(target.best):  # no run counts, and the notes say why
                continue
            if symbol != told:
                told = symbol
                sentences.append(
                    t("starts.lineup.found", symbol=symbol, best=self._value(target.best))
                )
            hits = int(target.met(one.ends, "exact").sum())
            iterations = round(float(one.ends.n_iter.mean()), 1)
            facts = {"algorithm": self._name(one), "iterations": number(iterations, DIGITS)}
            if count == 1:
                sentences.append(t(f"starts.lineup.only.{'hit' if hits else 'miss'}", **facts))
            else:
                sentences.append(t("starts.lineup.reaches", hits=hits, total=count, **facts))
        for one in entrants[1:]:
            if duel := Duel.of(one, entrants[0]):
                sentences.append(self._told(duel, one, entrants[0]))
        return t("common.space").join(sentences)

    def _told(self, duel: Duel, one: Entrant, other: Entrant) -> str:
        facts = {"one": self._name(one), "other": self._name(other)}
        facts["symbol"] = symbol_of(one.experiment.algorithm)
        if not duel.lower and not duel.higher:
            return self.t("starts.lineup.level", **facts)
        return self.t(
            "starts.lineup.duel", **facts, count=duel.lower, level=duel.level, higher=duel.higher
        )

    def notes(self) -> str:
        """How to read the table, and what it leaves out."""
        t, lineup = self.t, self.lineup
        experiments = [one.experiment for one in lineup.entrants]
        listed = [start for part in self._parts for start in part.listed]
        ends = [one.ends for part in self._parts for one in part.entrants]
        sizes = [e.algorithm for e in experiments if e.start_size != lineup.leader.start_size]
        notes = [t("starts.lineup.bold")] + [t("starts.lineup.by_column")] * (len(lineup) > 1)
        if len(lineup.listed) < len(lineup):
            notes.append(t("starts.lineup.first", listed=len(lineup.listed), count=len(lineup)))
        if self.own:
            notes.append(t("starts.lineup.own_apart"))
        if any(start.samples for start in listed) and self.dataset.names is None:
            notes.append(t("starts.lineup.rows"))
        if self.dataset.scale != "none" and not all(start.samples for start in listed):
            notes.append(t("starts.lineup.scaled"))
        if any(map(is_abridged, listed)):
            notes.append(t("starts.lineup.abridged"))
        if sizes:
            names = [t(f"settings.algorithm.{name}") for name in sizes]
            notes.append(t("starts.lineup.other_size", algorithms=names))
        notes.append(t("starts.lineup.iterations"))
        if len({criterion_of(experiment) for experiment in experiments}) > 1:
            notes.append(t("starts.lineup.criteria"))
        if not all(one.converged.all() for one in ends):
            notes.append(t("starts.lineup.cut_short"))
        entrants = [one for part in self._parts for one in part.entrants]
        reasons = (one.gauge.unfit for one in entrants if not one.ends.comparable.all())
        notes += [t(f"starts.lineup.{reason}") for reason in dict.fromkeys(reasons)]
        return t("common.space").join(notes)


def other_names(algorithms: Sequence[str], t: Words) -> list[Html]:
    """What courses call each algorithm."""
    return [
        tag("p", tag("b", t(f"settings.algorithm.{name}")), " · ", t(f"settings.known_as.{name}"))
        for name in algorithms
    ]

"""`choose_k`: the Choose k page's suggestion and its scores."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import pandas as pd

from cmeans.analysis.choose_k.curves import MEASURES, curves_of
from cmeans.analysis.choose_k.suggestion import suggest
from cmeans.data.reading.decisions import KEYS
from cmeans.engine.settings import check_whole
from cmeans.notebook.inputs import GivenTable, on_scale
from cmeans.notebook.summary import as_html, as_lines
from cmeans.text import InputError, Message
from cmeans.view.choose_k.curves import scores_by_k
from cmeans.view.choose_k.suggestion import reasons, verdict_title


@dataclass(frozen=True, eq=False, repr=False)
class ChoiceOfK:
    k: int | None  # None if there is no clear k
    reason: str  # one word, such as "elbow" or "noise"
    scores: pd.DataFrame  # a row for each k, and a column for each measure
    choices: dict[str, int | None]  # each measure's own k
    notes: list[Message]  # the reasons in words, and what was decided about the table
    _title: Message

    def __repr__(self) -> str:
        return as_lines(self._title, self.scores, self.notes)

    def _repr_html_(self) -> str:
        return as_html(self._title, self.scores, self.notes)


def choose_k(
    data: Any,
    max_k: int | None = None,
    *,
    scale: str | None = None,
    features: Any = None,
    label: Any = ...,
    missing: str = "drop",
    **reading: Any,
) -> ChoiceOfK:
    """Find a good partition for each k up to `max_k`, score them, and suggest one k or none.

    `max_k` is by default 20, or a third of the samples. The rest is as for `cluster`, except that
    an array in unlike units is not refused: as by `fit`, it is taken as it is, but with a warning.
    """
    top = None if max_k is None else check_whole("max_k", max_k, 2)
    given = GivenTable.of(data, reading)
    for name in reading:
        choices = ["max_k", "scale", "features", "label", "missing", *KEYS]
        raise InputError("notebook.foreign_keyword", name=name, choices=choices)
    dataset = on_scale(given.samples(features, label, missing), scale, may_refuse=given.has_names)
    if dataset.n < 3:
        raise InputError("notebook.too_few", n=dataset.n)
    curves = curves_of(dataset, top)
    suggestion = suggest(curves)
    notes = reasons(suggestion, curves)
    if suggestion.reason == "edge" and curves.top == (top or curves.top):
        notes.append(Message("notebook.wider", top=2 * curves.top))
    for size in dict.fromkeys(curves.sampled.values()):
        names = [name for name, own in curves.sampled.items() if own == size]
        notes.append(Message("notebook.sampled_scores", names=names, size=size))
    notes += [note for note in given.notes(features, label) if note in given.table.remarks]
    scores = scores_by_k(curves).rename(columns={"elbow": "jc"})
    choices_made = {name: suggestion.choices[name] for name in MEASURES}
    title = verdict_title(suggestion, curves)
    return ChoiceOfK(
        suggestion.k, suggestion.reason, scores, choices_made, [*notes, *dataset.notes], title
    )

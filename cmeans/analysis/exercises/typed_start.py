"""The start that a lecturer types: names, row numbers, or centers such as (1, 1), (2, 1)."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from cmeans.analysis.exercises.typed import readings
from cmeans.data.dataset import Dataset
from cmeans.data.reading.decisions import excerpt
from cmeans.text import InputError

Entry = int | tuple[float, ...]  # a sample, from 0, or a center

# A center may have a label, as in z1 = (1, 1) or A(1, 1).
_CENTER = re.compile(r"(?:\w+ ?[=:] ?|\w+(?=[(\[{]))?[(\[{]([^()\[\]{}]*)[)\]}]")
_LIST = re.compile(r"[\[{](.*)[\]}]|\((\s*\(.*\)\s*)\)")
_WHOLE = re.compile(r"#?([-−]?\d{1,12})", re.ASCII)
_SEPARATORS = (";", "[,;]", r"[,;\s]")  # the first ones leave "Smith, J" and "New York" whole


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).replace("、", ",").split())


def _split(text: str, separator: str) -> list[str]:
    return [word for part in re.split(separator, text) if (word := part.strip())]


@dataclass(frozen=True)
class StartReader:
    dataset: Dataset
    rows: Sequence[int]  # where each sample stands in its table, from 0
    names: Sequence[str]  # of all the table's rows, with those that were left out

    def read(self, text: str) -> list[Entry]:
        entries = self._entries(_plain(text))
        for place, entry in enumerate(entries):
            if entry in entries[:place]:
                first = entries.index(entry) + 1
                raise InputError("exercises.refuse.twice", first=first, second=place + 1)
        return entries

    def _entries(self, text: str) -> list[Entry]:
        splits = [_split(text, separator) for separator in _SEPARATORS]
        # A number is a name only if every entry is one. Else "1, 3" might mix rows and names.
        for words in splits:
            if all(map(self._called, words)):
                return [*map(self._named, words)]
        if (listed := _LIST.fullmatch(text)) and not re.match(r"[^\[{]*[\]}]", text[1:-1]):
            return self._entries((listed[1] or listed[2] or "").strip())
        if len(splits[0]) > 1 and all(len(self._numbers(word)) > 1 for word in splits[0]):
            return [*map(self._center, splits[0])]  # 1, 1; 2, 1
        entries: list[Entry] = []
        for place, piece in enumerate(_CENTER.split(text)):
            entries += [self._center(piece)] if place % 2 else self._words(piece)
        return entries

    def _words(self, text: str) -> list[Entry]:
        words = []
        for part in _split(text, "[,;]"):
            pieces = part.split()
            known = all(self._called(piece) or readings(piece) for piece in pieces)
            words += pieces if known and not self._called(part) else [part]
        on_line = self.dataset.d == 1 and all(map(readings, words))
        if on_line and not all(map(_WHOLE.fullmatch, words)):
            return [*map(self._center, words)]  # 2.5 is no row number
        return [*map(self._word, words)]

    def _word(self, word: str) -> int:
        if whole := _WHOLE.fullmatch(word):
            row = int(whole[1].replace("−", "-"))
            if 1 <= row <= len(self.names):
                return self._sample(row - 1)
            if not self._called(word):
                key = "row_from_one" if row < 1 else "no_row"
                raise InputError(f"exercises.refuse.{key}", value=word, last=len(self.names))
        return self._named(word)

    def _called(self, word: str) -> list[int]:
        """The rows with this name; capitals count only where they tell names apart."""
        names = list(enumerate(map(_plain, self.names)))
        exact = [row for row, name in names if name == word]
        return exact or [row for row, name in names if name.casefold() == word.casefold()]

    def _named(self, word: str) -> int:
        rows = self._called(word)
        if not rows:
            raise InputError("exercises.refuse.start", value=excerpt(word), example=self._example)
        if len(rows) > 1:
            numbers = [row + 1 for row in rows]
            raise InputError("exercises.refuse.same_name", value=excerpt(word), rows=numbers)
        return self._sample(rows[0])

    def _sample(self, row: int) -> int:
        if row not in self.rows:
            raise InputError("exercises.refuse.left_out", row=row + 1)
        return self.rows.index(row)

    def _numbers(self, text: str) -> tuple[float, ...]:
        """The coordinates, or none if there is anything else. (1,5; 2) has a decimal comma."""
        found = [readings(word) for word in _split(text, ";" if ";" in text else r"[,\s]")]
        return tuple(one[0].value for one in found) if all(found) else ()

    def _center(self, text: str) -> tuple[float, ...]:
        if len(center := self._numbers(text)) != self.dataset.d:
            facts = {"value": excerpt(text), "count": self.dataset.d, "example": self._example}
            raise InputError("exercises.refuse.center", **facts)
        return center

    @property
    def _example(self) -> str:
        return f"({', '.join(f'{value:g}' for value in self.dataset.X[0])})"

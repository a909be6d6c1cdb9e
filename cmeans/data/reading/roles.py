"""Which columns are features, and which are ids, dates, names and classes."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from cmeans.data.reading import vocabulary as says
from cmeans.data.reading.numbers import Column

_MOST_CLASSES = 100
_MOST_UNCALLED_CLASSES = 30  # in a column whose name does not say that it holds classes
_PEEK = 2000  # rows that are enough to see that a column is a measurement
_WRITTEN_DATE = r"^\s*(?:\d{1,4}[-/.年]\d{1,2}(?:[-/.月]\d{1,4}|月|$)|\d{1,2}:\d\d|\d{4}年)"


@dataclass(frozen=True)
class Roles:
    # "feature", "id", "date", "category", "sparse", "mixed", "text" or "empty", for each column
    kinds: list[str]
    label: int | None
    name: int | None


class _Profile:
    """What one column looks like. Whatever takes a pass over all rows is worked out on demand."""

    def __init__(self, written_name: str, column: Column) -> None:
        self.name, self.column, self.n = says.spaced(written_name), column, len(column.values)
        self.numeric = column.numeric

    @cached_property
    def numbers(self) -> np.ndarray:
        return self.column.values[~np.isnan(self.column.values)]

    @cached_property
    def peek(self) -> np.ndarray:
        values = self.column.values[:: 1 + self.n // _PEEK]
        return values[~np.isnan(values)]

    @cached_property
    def whole(self) -> bool:
        return (
            self.numeric and not self.column.unit and bool((np.floor(self.peek) == self.peek).all())
        )

    @cached_property
    def distinct(self) -> int:
        if self.numeric and not self.long_digits:
            return len(np.unique(self.numbers))
        return int(pc.count_distinct(self.column.text.filter(~self.column.missing)).as_py())

    @cached_property
    def unique(self) -> bool:
        if (
            self.numeric
            and not self.long_digits
            and len(np.unique(self.peek)) < 0.9 * len(self.peek)
        ):
            return False
        return bool(self.distinct >= max(0.9 * self.n, 1))

    @cached_property
    def head(self) -> list[str]:
        return [cell.strip() for cell in self.column.text[:200].to_pylist() if cell.strip()]

    @cached_property
    def long_digits(self) -> bool:
        """Digit strings that a float cannot hold, such as identity card numbers."""
        return bool(self.head) and all(len(c) > 15 and c[:-1].isdigit() for c in self.head)

    @property
    def few_values(self) -> bool:
        return 2 <= self.distinct <= min(_MOST_CLASSES, max(2, self.n // 2), self.n - 1)

    def within(self, low: float, high: float) -> bool:
        return self.whole and bool(((self.peek >= low) & (self.peek <= high)).all())


def assign_roles(names: list[str], columns: list[Column], nominal: frozenset[int]) -> Roles:
    profiles = [_Profile(*pair) for pair in zip(names, columns, strict=True)]
    used = [j for j, column in enumerate(columns) if not column.missing.all()]
    kinds = ["empty"] * len(columns)
    for j in used:
        kinds[j] = _kind(profiles[j], first=j == used[0], named=any(names))
        if j in nominal and profiles[j].numeric:
            kinds[j] = "category"
    if not any(names) and len(used) > 3 and _dwarfs_the_rest([profiles[j] for j in used]):
        kinds[used[0]] = "id"
    if "feature" not in kinds:  # whatever the numbers look like, they are all there is
        spare = [j for j in used if profiles[j].numeric]
        for j in [j for j in spare if kinds[j] != "id"] or spare:
            kinds[j] = "feature"
    code = _unnamed_class(profiles, kinds)
    if code is not None:
        kinds[code] = "category"
    _spare_rows(columns, kinds)
    label = _label(profiles, kinds, code)
    return Roles(kinds, label, _name(profiles, kinds, label))


def _kind(profile: _Profile, first: bool, named: bool) -> str:
    name, column = profile.name, profile.column
    if not profile.numeric:
        dates = pc.match_substring_regex(column.text[:200], _WRITTEN_DATE)
        return "date" if 2 * pc.sum(dates).as_py() > len(profile.head) else "text"
    called_class = says.CLASS.fullmatch(name) and (name != "quality" or profile.within(0, 10))
    if (
        called_class
        and profile.whole
        and (profile.few_values or profile.within(0, min(9, profile.n)))
    ):
        return "category"
    if _is_date(profile):
        return "date"
    if _is_id(profile, first, named):
        return "id"
    if says.CATEGORY.fullmatch(name) and profile.whole and profile.few_values:
        return "category"
    words = column.words
    if len(words) > 0.2 * profile.n and pc.count_distinct(column.text.take(words)).as_py() > 5:
        return "mixed"
    return "feature"


def _is_date(profile: _Profile) -> bool:
    if says.DATE.fullmatch(profile.name):
        return True
    if says.CALENDAR.fullmatch(profile.name) and profile.within(0, 99):
        return True
    if says.CALENDAR.fullmatch(profile.name) or says.YEAR.fullmatch(profile.name):
        return profile.within(1000, 2200)
    if not profile.within(19_000_101, 21_001_231):
        return False
    months, days = profile.peek // 100 % 100, profile.peek % 100
    return bool(((months >= 1) & (months <= 12) & (days >= 1) & (days <= 31)).all())


def _is_id(profile: _Profile, first: bool, named: bool) -> bool:
    name, head = profile.name, profile.head
    if profile.long_digits:
        return True
    if says.ID.fullmatch(name) and (profile.whole or (name == "id" and first and profile.unique)):
        return True
    if says.RANK.fullmatch(name) and profile.within(1, profile.n):
        return True  # a rank within this table; a world ranking is a measurement
    if not profile.whole or says.AXIS.fullmatch(name):
        return False
    same_length = len(set(map(len, head))) == 1 and all(map(str.isdigit, head))
    if same_length and len(head[0]) > 2 and any(cell[0] == "0" for cell in head):
        return True
    numbers = profile.numbers
    if first and name == "#" and (np.diff(numbers) >= 0).all():
        return True
    if not profile.unique:
        return False
    if named and says.POSSIBLE_ID.fullmatch(name):
        return first or bool((np.diff(numbers) > 0).all())
    counts = np.ptp(numbers) == len(numbers) - 1 == profile.distinct - 1
    if counts and numbers.min() in (0, 1):
        return profile.n >= (20 if not first else 8 if named else 5) and (first or not named)
    if same_length and len(head[0]) >= 8 and len({cell[:3] for cell in head}) <= len(head) / 3:
        return first or not named  # student numbers share their first digits
    return bool(first and counts and numbers.min() >= 1000 and profile.n >= 8)


def _dwarfs_the_rest(profiles: list[_Profile]) -> bool:
    """Whether a first column is case numbers: all different, and far larger than the rest."""
    first = profiles[0]
    if first.n < 20 or not first.within(1000, np.inf) or not first.unique:
        return False
    sizes = [np.median(np.abs(one.numbers)) for one in profiles[1:] if one.numeric]
    return len(sizes) > 2 and bool(np.median(first.numbers) > max(1e5, 300 * max(sizes)))


def _unnamed_class(profiles: list[_Profile], kinds: list[str]) -> int | None:
    """A class code that no header gives away: last or first, with far fewer values than most."""
    features = [j for j, kind in enumerate(kinds) if kind == "feature"]
    has_class = any(
        kind == "category" or (kind == "text" and j > features[-1] and profiles[j].few_values)
        for j, kind in enumerate(kinds)
        if features
    )
    if len(features) < 3 or has_class:
        return None
    for j in (features[-1], features[0]):
        one = profiles[j]
        if not one.within(-1, _MOST_CLASSES) or not one.few_values:
            continue
        yes_or_no = j == len(kinds) - 1 and one.within(0, 1) and one.n >= 10
        if one.name not in ("", "y") and not yes_or_no:
            continue
        usual = np.median([len(np.unique(profiles[i].peek)) for i in features if i != j])
        codes = one.numbers.min() <= 1 and one.numbers.max() <= one.distinct + 2
        in_blocks = np.count_nonzero(np.diff(one.numbers)) == one.distinct - 1 <= one.n / 10
        fewer = 2 * one.distinct <= usual or (in_blocks and one.distinct < usual)
        among_flags = j == features[-1] and len(features) > 5 and usual == 2 < one.distinct
        if (codes or one.distinct == 2) and (fewer or among_flags):
            return j
    return None


def _spare_rows(columns: list[Column], kinds: list[str]) -> None:
    """Give up the emptiest features until at least half of the rows are complete."""
    gaps = {j: np.isnan(columns[j].values) for j, kind in enumerate(kinds) if kind == "feature"}
    n = len(columns[0].values)
    lost = np.zeros(n, dtype=bool)
    by_gaps = sorted(gaps, key=lambda j: np.count_nonzero(gaps[j]))
    for j in by_gaps:
        more = lost | gaps[j]
        # Gaps that are spread thinly over all columns are no reason to give one up.
        costly = 2 * np.count_nonzero(more) > n and 4 * np.count_nonzero(
            gaps[j] & ~lost
        ) > n - np.count_nonzero(lost)
        if costly and j != by_gaps[0] and np.count_nonzero(gaps[j]) > 1:
            kinds[j] = "sparse"
        else:
            lost = more


def _label(profiles: list[_Profile], kinds: list[str], code: int | None) -> int | None:
    groups = [j for j, kind in enumerate(kinds) if kind in ("text", "category")]
    called = [j for j in groups if says.CLASS.fullmatch(profiles[j].name)]
    for j in reversed(called):
        if 2 <= profiles[j].distinct <= min(_MOST_CLASSES, profiles[j].n - 1):
            return j
    if code is not None:
        return code
    fitting = [
        j
        for j in groups
        if profiles[j].few_values
        and profiles[j].distinct <= _MOST_UNCALLED_CLASSES
        and profiles[j].column.missing.mean() < 0.5
        and not says.NAME.fullmatch(profiles[j].name)
    ]
    used = [j for j, kind in enumerate(kinds) if kind != "empty"]
    return None if not fitting else fitting[-1] if fitting[-1] == used[-1] else fitting[0]


def _name(profiles: list[_Profile], kinds: list[str], label: int | None) -> int | None:
    texts = [j for j, kind in enumerate(kinds) if kind == "text" and j != label]
    for j in texts:
        if says.NAME.fullmatch(profiles[j].name) and 2 * profiles[j].distinct > profiles[j].n:
            return j
    others = [j for wanted in ("id", "date") for j, kind in enumerate(kinds) if kind == wanted]
    return next((j for j in texts + others if profiles[j].unique), None)

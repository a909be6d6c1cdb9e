"""Which columns are features, and which are ids, dates, totals, names and classes."""

from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from cmeans.data.reading import vocabulary
from cmeans.data.reading.derived import find_derived
from cmeans.data.reading.numbers import Column, matches

KINDS = ("id", "date", "category", "derived", "graded", "constant", "sparse", "mixed", "text")
_MOST_CLASSES, _MOST_GROUPS = 100, 12  # values of a class column, and of one that describes
PEEK, _HEAD = 2000, 100  # rows examined: for a column's values; for how they are written
_UNIQUE = 0.9  # the share of rows that an id tells apart
_WORDY = 0.2  # a column with this share of varied words (not only "absent") is no feature
_GAPPY = 0.25  # a column with this share of gaps may be left out, to keep half of the rows
_DWARFS = 300  # an unnamed first column this many times larger than the rest holds ids
_WRITTEN_DATE = r"^\s*(?:\d{1,4}[-/.年]\d{1,2}(?:[-/.月]\d{1,4}|月|$)|\d{1,2}:\d\d|\d{4}年)"

Roles = tuple[list[str], int | None, int | None, list[int]]


class _Profile:
    """What one column looks like. Whatever takes a pass over all rows is worked out on demand."""

    def __init__(self, written_name: str, column: Column) -> None:
        self.name, self.column, self.n = vocabulary.spaced(written_name), column, len(column.values)
        peek = column.values[:: 1 + self.n // PEEK]
        self.peek = peek[~np.isnan(peek)]
        self.whole = column.numeric and not column.unit and not (self.peek % 1).any()
        self.head = [cell.strip() for cell in column.text[:_HEAD].to_pylist() if cell.strip()]
        # The length of cells that are all digits, and all equally long. An id card may end in X.
        lengths = {len(cell) if cell.rstrip("Xx").isdigit() else 0 for cell in self.head}
        self.digits = lengths.pop() if len(lengths) == 1 else 0

    @cached_property
    def numbers(self) -> np.ndarray:
        return self.column.values[~np.isnan(self.column.values)]

    @cached_property
    def distinct(self) -> int:
        if self.column.numeric and not len(self.column.words) and self.digits <= 15:
            return len(np.unique(self.numbers))
        return int(pc.count_distinct(self.column.text.filter(~self.column.missing)).as_py())

    @property
    def unique(self) -> bool:
        varied = len(set(self.head)) >= _UNIQUE * len(self.head)
        return varied and self.distinct >= _UNIQUE * max(self.n / 2, (~self.column.missing).sum())

    def few(self, most: int = _MOST_CLASSES) -> bool:
        most = min(most, max(2, self.n // 2), self.n - 1)
        return len(set(self.head)) <= most and 2 <= self.distinct <= most

    def within(self, low: float, high: float) -> bool:
        return self.whole and bool(((self.peek >= low) & (self.peek <= high)).all())


def assign_roles(
    names: list[str],
    columns: list[Column],
    nominal: frozenset[int],
    codes: frozenset[int] = frozenset(),
) -> Roles:
    """Each column's kind; the columns of the classes and the names; and those of groups.

    The numbers in the columns `nominal` and `codes` only stand for categories. A file that declares
    its last column nominal means it as the class.
    """
    profiles = [_Profile(*pair) for pair in zip(names, columns, strict=True)]
    used = {j: one for j, one in enumerate(profiles) if not one.column.missing.all()}
    kinds = ["empty"] * len(columns)
    for j, one in used.items():
        coded = j in nominal | codes and one.column.numeric
        kinds[j] = "category" if coded else _kind(one, [*used.values()], any(names))

    def of(*wanted: str) -> list[int]:
        return [j for j in used if kinds[j] in wanted]

    if not of("feature"):  # whatever the numbers look like, they are all there is
        for j in of("category", "date", "constant", "mixed") or of("id") * (len(used) == 1):
            kinds[j] = "feature" if columns[j].numeric else kinds[j]
    classes = [j for j in of("text", "category") if vocabulary.CLASS.fullmatch(used[j].name)]
    classes = [j for j in classes if 2 <= used[j].distinct <= min(_MOST_CLASSES, used[j].n - 1)]
    if not classes and used and (not any(names) or max(used) in nominal):
        classes = [j for j in of("text", "category") if j == max(used) and used[j].few()]
    if not classes and (code := _code({j: used[j] for j in of("feature")})) is not None:
        kinds[code], classes = "category", [code] * (used[code].name in ("", "y"))
    heads = {j: columns[j].values[:_HEAD] for j in of("feature")}
    for j, kind in find_derived(heads, [one.name for one in profiles]).items():
        kinds[j] = "feature" if vocabulary.AXIS.fullmatch(used[j].name) else kind
    for j in _too_sparse({j: np.isnan(columns[j].values) for j in of("feature")}):
        kinds[j] = "sparse"
    label = classes[-1] if classes else None
    texts = [j for j in of("text") if j != label]
    called = [j for j in texts if vocabulary.NAME.fullmatch(used[j].name)]
    namers = [j for j in called if 2 * used[j].distinct > used[j].n]
    namers = namers or [j for j in texts + of("id") + of("date") if used[j].unique]
    groups = [j for j in of("text", "category") if j != label and used[j].few(_MOST_GROUPS)]
    groups = [j for j in groups if columns[j].missing.mean() < 0.5 and j not in namers]
    return kinds, label, namers[0] if namers else None, groups


def _kind(one: _Profile, table: list[_Profile], named: bool) -> str:
    name, column = one.name, one.column
    if not column.numeric:
        dates = matches(column.text[:_HEAD], _WRITTEN_DATE).sum()
        return "date" if 2 * dates > len(one.head) else "text"
    called_class = vocabulary.CLASS.fullmatch(name) and (name != "quality" or one.within(0, 10))
    coded = one.whole and (called_class or vocabulary.CATEGORY.fullmatch(name))
    if coded and (one.few() or one.distinct == 1 or one.within(0, min(9, one.n))):
        return "category"
    if _is_date(one):
        return "date"
    if _is_id(one, table, named):
        return "id"
    alike = len({*one.head}) == 1 == one.distinct and len(one.numbers) == one.n > 4
    if alike and named and not vocabulary.AXIS.fullmatch(name):
        return "constant"
    wordy = len(column.words) > _WORDY * one.n
    return "mixed" if wordy and len(column.text.take(column.words).unique()) > 5 else "feature"


def _is_date(one: _Profile) -> bool:
    calendar = vocabulary.CALENDAR.fullmatch(one.name)
    if vocabulary.DATE.fullmatch(one.name) or (calendar and one.within(0, 99)):
        return True
    if calendar or vocabulary.YEAR.fullmatch(one.name):
        return one.within(1000, 2200)
    stamp = r"^\s*(?:(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01]))?\s*$"
    return one.digits == 8 and bool(matches(one.column.text[:PEEK], stamp).all())


def _is_id(one: _Profile, table: list[_Profile], named: bool) -> bool:
    """By its name, by its spelling, or by the way in which it tells the rows apart."""
    name, first = one.name, one is table[0]
    called = vocabulary.ID.fullmatch(name) or vocabulary.NO_MEASURE.fullmatch(name)
    ranks = vocabulary.RANK.fullmatch(name) and one.within(1, one.n)  # not a world ranking
    if ranks or one.digits > 15 or (called and (one.whole or (first and one.unique))):
        return True
    if not one.whole or vocabulary.AXIS.fullmatch(name):
        return False
    if one.digits > 2 and any(cell[0] == "0" for cell in one.head):
        return True
    if not (one.unique or name == "#"):
        return False
    numbers, words = one.numbers, one.column.text.take(one.column.words)
    rising = bool((np.diff(numbers) >= 0).all())
    if named and vocabulary.ROW.fullmatch(name):
        return rising or (first and one.unique)
    if rising and len(words) and matches(words, r"^\s*\d+[-_.]?[A-Za-z]\s*$").all():
        return True  # 1, 2, 3a, 3b
    if np.ptp(numbers) == len(numbers) - 1 and (first or not named):
        # Ages may count up too, and so may the x of a few points.
        fewest = 20 if not first or (len(table) == 2 and not named) else 8 if named else 5
        if one.n >= fewest and not (1 < numbers.min() < 1000 and name.strip("0123456789")):
            return True
    if one.digits >= 7 and len({cell[:4] for cell in one.head}) <= len(one.head) / 3:
        return first or not named  # student numbers share their first digits
    sizes = [np.median(np.abs(other.peek)) for other in table[1:] if len(other.peek)]
    dwarfs = len(sizes) > 2 and np.median(numbers) > max(1e5, _DWARFS * max(sizes))
    return bool(first and not named and one.n >= 20 and dwarfs)


def _code(features: dict[int, _Profile]) -> int | None:
    """A column of classes that no header names: the last or first, with unusually few values."""
    for j in (max(features), min(features)) if len(features) > 2 else ():
        one, last = features[j], j == max(features)
        unnamed = one.name in ("", "y") or (last and one.within(0, 1) and one.n >= 10)
        if not (unnamed and one.within(-1, _MOST_CLASSES) and one.few()):
            continue
        usual = np.median([len(np.unique(other.peek)) for i, other in features.items() if i != j])
        codes = one.numbers.min() <= 1 and one.numbers.max() <= one.distinct + 2
        in_blocks = np.count_nonzero(np.diff(one.numbers)) == one.distinct - 1 <= one.n / 10
        fewer = 2 * one.distinct <= usual or (in_blocks and one.distinct < usual)
        among_flags = last and len(features) > 5 and usual == 2 < one.distinct
        if (codes or one.distinct == 2) and (fewer or among_flags):
            return j
    return None


def _too_sparse(gaps: dict[int, np.ndarray]) -> list[int]:
    """The emptiest features, as many as must go for half of the rows to be complete."""
    order, lost = sorted(gaps, key=lambda j: np.count_nonzero(gaps[j])), np.False_
    for at, j in enumerate(order):
        lost, count, n = lost | gaps[j], np.count_nonzero(gaps[j]), len(gaps[j])
        if at and count > max(1, _GAPPY * n) and 2 * np.count_nonzero(lost) > n:
            return order[at:]
    return []

"""Numbers as they are written: 1,234.5, 1.234,5, 58%, $12, (30), 175 cm and full-width digits."""

from __future__ import annotations

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cmeans.data.reading.decisions import Decisions
from cmeans.text import Message

MARKS = {".": "point", ",": "comma"}
MISSING = frozenset(
    ["", "na", "n/a", "n.a.", "n.a", "<na>", "nan", "-nan", "null", "none", "nil", "missing",
     "\\n", "n.d.", "nd", "?", "??", ".", "..", "...", "-", "--", "---", "–", "—", "——", "/", "\\",
     "*", ":", "_", "#n/a", "#na", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!",
     "无", "空", "缺", "缺失", "暂无", "未知"]
)  # fmt: skip

# These patterns are read by Python and by Arrow's RE2 alike.
_CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽]|USD|EUR|RMB|CNY|GBP)"
UNIT = rf"(?:{_CURRENCY}|[%‰°]|°[CF]|[kcm]?m|[km]?g|m[lLs]|万?元|分|岁|厘米|米|公斤|千克)"
_EXPONENT = r"(?:[eE][+-]?[0-9]+)?"
_GROUPED = "[1-9][0-9]{{0,2}}(?:(?:{0}[0-9]{{2}})*{0}[0-9]{{3}})+"  # the Indian 1,23,456 too
_DIGITS = {
    mark: rf"(?:(?:[0-9]+|{_GROUPED.format(group)})(?:[{mark}][0-9]*)?|[{mark}][0-9]+){_EXPONENT}"
    for mark, group in ((".", "[, '’]"), (",", "[. '’]"))
}
_SHAPE = (
    rf"^(?P<sign>[-+(]?) ?(?P<before>{_CURRENCY}?) ?(?P<inner>[-(]?)"
    rf"(?P<digits>[0-9.,](?:[0-9., '’]*[0-9.])?{_EXPONENT}) ?(?P<after>{UNIT}?)\)?$"
)
_NUMBER = re.compile(_SHAPE)
_EITHER = re.compile("|".join(_DIGITS.values()))


def plain(cell: str) -> str:
    """A cell without full-width forms, no-break spaces or a typographic minus."""
    return unicodedata.normalize("NFKC", cell).replace("−", "-").strip()


def is_missing(cell: str) -> bool:
    return plain(cell).lower() in MISSING


def is_number(cell: str) -> bool:
    shape = _NUMBER.match(plain(cell)) if len(cell) < 100 else None
    return bool(shape and _EITHER.fullmatch(shape["digits"].removesuffix(",")))


@dataclass
class Column:
    text: pa.Array
    values: np.ndarray  # NaN where the cell is no number
    missing: np.ndarray
    unit: str = ""
    # Cells such as 1,234 are read both ways, until the decimal mark is settled.
    twofold: np.ndarray = field(default_factory=lambda: np.empty(0, dtype=int))
    readings: dict[str, np.ndarray] = field(default_factory=dict)
    votes: dict[str, int] = field(default_factory=dict)  # cells that only this mark can read

    @property
    def words(self) -> np.ndarray:
        return np.flatnonzero(np.isnan(self.values) & ~self.missing)

    @property
    def numeric(self) -> bool:
        numbers = len(self.values) - np.count_nonzero(np.isnan(self.values))
        return bool(numbers and 2 * numbers >= len(self.values) - np.count_nonzero(self.missing))

    @property
    def mark(self) -> str | None:
        """The decimal mark that the column's own cells prove."""
        return max(self.votes, key=self.votes.__getitem__) if any(self.votes.values()) else None


def parse_columns(
    texts: list[pa.Array], separator: str | None, decisions: Decisions
) -> list[Column]:
    """Each column under its own decimal mark; a column that proves none follows the others."""
    given = decisions.given("decimal", tuple(MARKS))
    columns = [_parse(text, given) for text in texts]
    numeric = [column for column in columns if column.numeric]
    proven = {column.mark for column in numeric} - {None}
    open_columns = [column for column in numeric if len(column.twofold) and not column.mark]
    usual = given or (proven.pop() if len(proven) == 1 else None)
    question = None
    if usual is None and open_columns:
        cell = open_columns[0].text[open_columns[0].twofold[0]].as_py().strip()
        usual = "," if separator == ";" and "," in cell else "."
        if separator == ";" or "," in cell or "," in proven:
            question = Message("reading.unclear.decimal", value=cell)
    usual = usual or "."
    for column in columns:
        if len(column.twofold):
            column.values[column.twofold] = column.readings[given or column.mark or usual]
    message = Message(f"reading.decimal.{MARKS[usual]}")
    decisions.record("decimal", usual, tuple(MARKS), message, question)
    return columns


def _parse(text: pa.Array, given: str | None) -> Column:
    column = None if given == "," else _parse_plain(text)
    if column is not None:
        return column
    # Each distinct spelling is parsed once, which makes a column of classes nearly free.
    encoded = pc.utf8_trim_whitespace(text).dictionary_encode()
    cells, index = _plain(encoded.dictionary), encoded.indices.to_numpy()
    missing = _mask(pc.is_in(pc.ascii_lower(cells), pa.array(MISSING)))[index]
    shaped = _mask(pc.match_substring_regex(cells, _SHAPE))
    readings = {mark: np.full(len(cells), np.nan) for mark in MARKS}
    unit = ""
    if shaped.any():
        counts = np.bincount(index)[shaped]
        unit, readings["."][shaped], readings[","][shaped] = _read(cells.filter(shaped), counts)
    point, comma = readings["."][index], readings[","][index]
    twofold = np.flatnonzero((point < comma) | (point > comma))
    by_point, by_comma = np.isfinite(point), np.isfinite(comma)
    votes = {".": int((by_point & ~by_comma).sum()), ",": int((by_comma & ~by_point).sum())}
    both = {".": point[twofold], ",": comma[twofold]}
    return Column(text, np.where(by_point, point, comma), missing, unit, twofold, both, votes)


def _parse_plain(text: pa.Array) -> Column | None:
    """The quick way, for a column of nothing but plain numbers and marks of missing values."""
    if _floats(text[:50]) is None and _floats(_without_missing(text[:50])) is None:
        return None
    values = _floats(text) if _floats(text[:50]) is not None else None
    if values is None:
        values = _floats(_without_missing(text))
    if values is None:
        return None
    column = Column(text, values, np.isnan(values))
    head = [cell.strip() for cell in text[:200].to_pylist() if "." in cell.strip(" .")]
    if any(not re.fullmatch(r"[-+]?[1-9]\d{0,2}\.\d{3}", cell) for cell in head):
        column.votes = {".": 1}
    elif head or (values != np.floor(values))[~column.missing].any():
        return None  # 1.234 may be a thousand and more
    return column


def _without_missing(text: pa.Array) -> pa.Array:
    text = pc.ascii_trim_whitespace(text)
    return pc.if_else(pc.is_in(pc.ascii_lower(text), pa.array(MISSING)), None, text)


def _floats(text: pa.Array) -> np.ndarray | None:
    with suppress(pa.ArrowInvalid):
        values = pc.cast(text, pa.float64()).to_numpy(zero_copy_only=False)
        if not np.isinf(values).any():
            return values
    return None


def _read(cells: pa.Array, counts: np.ndarray) -> tuple[str, np.ndarray, np.ndarray]:
    """The usual unit, and the values with a decimal point and with a decimal comma."""
    sign, before, inner, digits, after = pc.extract_regex(cells, _SHAPE).flatten()
    signs = pc.binary_join_element_wise(sign, inner, "")
    factor = np.where(_mask(pc.match_substring_regex(signs, "[-(]")), -1.0, 1.0)
    opened, closed = _mask(pc.match_substring(signs, "(")), _mask(pc.ends_with(cells, ")"))
    factor[opened != closed] = np.nan
    unit, other_unit = _usual_unit(pc.binary_join_element_wise(before, after, ""), counts)
    factor[other_unit & _mask(pc.match_substring_regex(digits, "[1-9]"))] = np.nan
    return unit, factor * _under(digits, "."), factor * _under(digits, ",")


def _usual_unit(units: pa.Array, counts: np.ndarray) -> tuple[str, np.ndarray]:
    """A column has one unit: 1.8 m among centimeters, or 0.5 among percentages, is a stray."""
    encoded = units.dictionary_encode()
    names, index = np.array(encoded.dictionary.to_pylist()), encoded.indices.to_numpy()
    weights = np.bincount(index, counts)
    if "%" in names:
        return str(names[weights.argmax()]), index != weights.argmax()
    usual = np.where(names == "", 0, weights).argmax()
    return str(names[usual]), (index != usual) & (names != "")[index]


def _under(digits: pa.Array, mark: str) -> np.ndarray:
    valid = _mask(pc.match_substring_regex(digits, f"^{_DIGITS[mark]}$"))
    bare = digits.filter(valid)
    for group in ",. '’".replace(mark, ""):
        bare = pc.replace_substring(bare, group, "")
    values = np.full(len(digits), np.nan)
    values[valid] = pc.cast(pc.replace_substring(bare, ",", "."), pa.float64()).to_numpy()
    return np.where(np.isinf(values), np.nan, values)


def _plain(cells: pa.Array) -> pa.Array:
    if pc.all(pc.string_is_ascii(cells)).as_py():
        return cells
    return pc.replace_substring(pc.utf8_normalize(cells, "NFKC"), "−", "-")


def _mask(flags: pa.Array) -> np.ndarray:
    return flags.to_numpy(zero_copy_only=False)

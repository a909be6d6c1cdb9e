"""Numbers as they are written: 1,234.5, 1.234,5, 58%, $12, (30), 175 cm and full-width digits."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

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
    rf"^(?P<sign>[-+]?) ?(?P<before>{_CURRENCY}?) ?(?P<inner>-?)"
    rf"(?P<digits>[0-9.,](?:[0-9., '’]*[0-9.])?{_EXPONENT}) ?(?P<after>{UNIT}?)$"
)
# An accountant's negative number. (1,9) is a point, and (1,234) may be an amount.
_DEBIT = rf"^({_CURRENCY}?) ?\(([^(),]+(?:,[0-9]{{3}})*(?:\.[0-9]+)?)\)$"
_NUMBER, _SIMPLE = re.compile(_SHAPE), re.compile(r"-?[0-9]+(?:[.,][0-9]+)?")
_PLACES = 10.0 ** np.arange(7)
_EITHER = re.compile("|".join(_DIGITS.values()))


def plain(cell: str) -> str:
    """A cell without full-width forms, no-break spaces or a typographic minus."""
    return unicodedata.normalize("NFKC", cell).replace("−", "-").strip()


def is_missing(cell: str) -> bool:
    return (cell if cell.isascii() else plain(cell)).strip().lower() in MISSING


def is_number(cell: str) -> bool:
    if _SIMPLE.fullmatch(cell):
        return True
    cell = plain(cell[:100])
    shape = _NUMBER.match(re.sub(_DEBIT, r"-\1\2", cell) if cell.endswith(")") else cell)
    return bool(shape and _EITHER.fullmatch(shape["digits"].removesuffix(",")))


def matches(cells: pa.Array, pattern: str) -> np.ndarray:
    return np.asarray(pc.match_substring_regex(cells, pattern))


def rounding(values: np.ndarray) -> np.ndarray:
    """How far each number may be from the one that it was rounded from."""
    scaled = values[..., None] * _PLACES
    return 0.501 / _PLACES[(np.abs(scaled - scaled.round()) > 1e-5)[..., :-1].sum(axis=-1)]


@dataclass
class Column:
    text: pa.Array
    values: np.ndarray  # NaN where the cell is no number
    missing: np.ndarray
    unit: str
    mark: str | None  # the decimal mark, if the column's own cells leave no doubt
    two_way: np.ndarray  # cells such as 1,234, which are read both ways until the mark is settled
    readings: dict[str, np.ndarray]  # the values of those cells, under each mark

    @cached_property
    def words(self) -> np.ndarray:
        return np.flatnonzero(np.isnan(self.values) & ~self.missing)

    @cached_property
    def numeric(self) -> bool:
        numbers = len(self.values) - np.count_nonzero(self.missing) - len(self.words)
        return bool(numbers >= max(1, len(self.words)))


def parse_columns(
    texts: list[pa.Array], separator: str | None, decisions: Decisions
) -> list[Column]:
    """Read each column with its own decimal mark, or where that is unclear, with the others'."""
    given = decisions.given("decimal", tuple(MARKS))
    columns = [_parse(text) for text in texts]
    numeric = [column for column in columns if column.numeric]
    proven = {column.mark for column in numeric} - {None}
    unproven = [column for column in numeric if len(column.two_way) and not column.mark]
    usual = given or (proven.pop() if len(proven) == 1 else None)
    usual, doubt = (usual or ".", "") if usual or not unproven else _guess_mark(unproven, separator)
    for column in columns:
        if len(column.two_way):
            column.values[column.two_way] = column.readings[given or column.mark or usual]
    decisions.record("decimal", usual, tuple(MARKS), Message(f"reading.decimal.{MARKS[usual]}"))
    if doubt:
        decisions.ask("decimal", doubt, tuple(MARKS))
    return columns


def _guess_mark(columns: list[Column], separator: str | None) -> tuple[str, str]:
    """The likelier decimal mark where all marked numbers look like 1.234, and a cell in doubt."""
    cell = plain(columns[0].text[columns[0].two_way[0]].as_py())
    marked = sum(len(column.two_way) for column in columns)
    bare = sum(np.count_nonzero(np.delete(one.values, one.two_way) >= 10) for one in columns)
    # Whoever writes 214 for 214.000 also writes 1.2 for 1.200, so these are thousands.
    thousands, european = marked >= 5 and 10 * bare >= marked, separator == ";"
    if "," in cell:
        return "," if european and not thousands else ".", cell if european or not thousands else ""
    return "," if thousands else ".", cell if european or thousands else ""


def _parse(text: pa.Array) -> Column:
    if column := _parse_plain(text):
        return column
    # Each distinct spelling is parsed once, which makes a column of classes nearly free.
    encoded = pc.utf8_trim_whitespace(text).dictionary_encode()
    cells = pc.replace_substring(pc.utf8_normalize(encoded.dictionary, "NFKC"), "−", "-")
    cells, index = pc.replace_substring_regex(cells, _DEBIT, r"-\1\2"), encoded.indices.to_numpy()
    missing = np.asarray(pc.is_in(pc.ascii_lower(cells), pa.array(MISSING)))[index]
    shaped = matches(cells, _SHAPE)
    unit, readings = "", np.full((2, len(cells)), np.nan)
    if shaped.any():
        unit, readings[:, shaped] = _read(cells.filter(shaped), np.bincount(index)[shaped])
    point, comma = readings[0, index], readings[1, index]
    two_way = np.flatnonzero((point < comma) | (point > comma))
    lead = int(np.sign(np.isfinite(point).sum() - np.isfinite(comma).sum()))
    values, mark = np.where(np.isfinite(point), point, comma), {1: ".", -1: ","}.get(lead)
    both = {".": point[two_way], ",": comma[two_way]}
    return Column(text, values, missing, unit, mark, two_way, both)


def _parse_plain(text: pa.Array) -> Column | None:
    """The quick way, for a column of nothing but numbers with one mark, and missing values."""
    mark, digits = "," if "," in "".join(text[:100].to_pylist()) else ".", text
    if mark == ",":  # a point must not pass for the decimal mark
        digits = pc.replace_substring(pc.replace_substring(text, ".", "'"), ",", ".")
    if (values := _floats(digits)) is None:
        gaps = pc.is_in(pc.ascii_lower(pc.ascii_trim_whitespace(text)), pa.array(MISSING))
        values = _floats(digits := pc.if_else(gaps, "nan", pc.ascii_trim_whitespace(digits)))
    if values is None:
        return None
    at = pc.find_substring(digits, ".").to_numpy()
    decimals = pc.binary_length(digits).to_numpy() - at - 1
    sure = (decimals != 3) | (np.abs(values) < 1) | (np.abs(values) >= 1000)
    proven = mark if sure[at >= 0].any() else None
    two_way = np.flatnonzero((at >= 0) & (not proven))
    both = dict.fromkeys(MARKS, np.round(1000 * values[two_way])) | {mark: values[two_way]}
    return Column(text, values.copy(), np.isnan(values), "", proven, two_way, both)


def _floats(text: pa.Array) -> np.ndarray | None:
    with suppress(pa.ArrowInvalid):
        pc.cast(text[:50], pa.float64())  # a long cast that fails is slow
        values = pc.cast(text, pa.float64()).to_numpy(zero_copy_only=False)
        return None if np.isinf(values).any() else values
    return None


def _read(cells: pa.Array, counts: np.ndarray) -> tuple[str, np.ndarray]:
    """The usual unit, and the values with a decimal point and with a decimal comma."""
    sign, before, inner, digits, after = pc.extract_regex(cells, _SHAPE).flatten()
    factor = np.where(matches(sign, "-") | matches(inner, "-"), -1.0, 1.0)
    encoded = pc.binary_join_element_wise(before, after, "").dictionary_encode()
    units, index = np.array(encoded.dictionary.to_pylist()), encoded.indices.to_numpy()
    # A column has one unit: 1.8 m among centimeters, or 0.5 among percentages, is a stray.
    telling = (units != "") | ("%" in units)
    usual = (np.bincount(index, counts) * telling).argmax()
    factor[(index != usual) & telling[index] & matches(digits, "[1-9]")] = np.nan
    return str(units[usual]), factor * [_under(digits, mark) for mark in MARKS]


def _under(digits: pa.Array, mark: str) -> np.ndarray:
    valid = matches(digits, f"^{_DIGITS[mark]}$")
    bare = digits.filter(valid)
    for group in ",. '’".replace(mark, ""):
        bare = pc.replace_substring(bare, group, "")
    values = np.full(len(digits), np.nan)
    values[valid] = pc.cast(pc.replace_substring(bare, ",", "."), pa.float64()).to_numpy()
    return np.where(np.isinf(values), np.nan, values)
